import * as tf from '@tensorflow/tfjs-core';
import { defineModule, newVariable, type Module } from '@rl/nn';
import { withoutGradients } from '@rl/runtime';
import type { LossResult } from './blocks/loss.js';

/** The ends of a range of returns, as scalars. */
export type ReturnEnds = { readonly returnLow: tf.Tensor; readonly returnHigh: tf.Tensor };

/** A running estimate of the 5th and the 95th percentile of returns. */
export interface ReturnRange extends Module {
  /** The estimate with these returns taken in, without a gradient. It changes nothing. */
  including(returns: tf.Tensor): ReturnEnds;
  /** Keeps the ends that a loss has among its metrics. Call it after each optimizer step. */
  update(result: LossResult): void;
}

const TAIL = 0.05;
/** How far the estimate moves towards each batch's percentile. */
const RATE = 0.01;

const mix = (from: tf.Tensor, to: tf.Tensor, share: number): tf.Tensor => tf.add(from, tf.mul(tf.sub(to, from), share));

/** The 95th percentile of a vector, interpolated between its two nearest elements. */
function upperPercentile(x: tf.Tensor): tf.Tensor {
  const place = TAIL * (x.size - 1);
  const [above, below] = [Math.floor(place), Math.ceil(place)];
  const { values } = tf.topk(x, below + 1);
  const at = (i: number): tf.Tensor => tf.reshape(tf.slice(values, i, 1), []);
  return mix(at(above), at(below), place - above);
}

/** What DreamerV3 divides its advantages by, so that one entropy bonus suits every task. It starts at 0. */
export function returnRange(): ReturnRange {
  const [low, high] = [0, 1].map(() => newVariable(() => tf.scalar(0), false));
  return {
    ...defineModule('a range of returns', { low, high }),
    including: (returns) =>
      tf.tidy(() =>
        withoutGradients(() => {
          const flat = tf.reshape(returns, [-1]);
          return {
            returnLow: mix(low, tf.neg(upperPercentile(tf.neg(flat))), RATE),
            returnHigh: mix(high, upperPercentile(flat), RATE),
          };
        }),
      ),
    update({ metrics }) {
      low.assign(metrics.returnLow);
      high.assign(metrics.returnHigh);
    },
  };
}
