import * as tf from '@tensorflow/tfjs-core';
import { Categorical } from '@rl/nn';
import { clamp, withoutGradients } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { checkSameShape } from './shapes.js';

/*
 * A number as classes: logits `[...batch, bins]` over the values symexp(x), for evenly spaced x from −10 to 10. The
 * gradient then does not grow with the number's size. Hafner et al. 2023.
 */

/** The outer bins are ±(e¹⁰ − 1), about 22,000: enough for the returns of normalised rewards. */
const LIMIT = 10;

function binValues({ shape }: tf.Tensor): number[] {
  const bins = shape.at(-1)!;
  if (!(bins >= 2)) throw new UsageError(`Two-hot logits need two bins or more, but are [${shape.join(', ')}].`);
  return Array.from({ length: bins }, (_, i) => {
    const x = (LIMIT * (2 * i - (bins - 1))) / (bins - 1);
    return Math.sign(x) * Math.expm1(Math.abs(x));
  });
}

/** sign(x)·log(1 + |x|), which leaves small numbers as they are and shrinks large ones. */
export function symlog(x: tf.Tensor): tf.Tensor {
  return tf.tidy(() => {
    // Not tf.sign and tf.abs, whose product has no gradient at 0.
    const sign = withoutGradients(() => tf.sub(1, tf.mul(2, tf.cast(tf.less(x, 0), 'float32'))));
    return tf.mul(sign, tf.log1p(tf.mul(sign, x)));
  });
}

/** The number that logits `[...batch, bins]` stand for: the mean of their bins, `[...batch, 1]`. */
export function twoHotMean(logits: tf.Tensor): tf.Tensor {
  return tf.tidy(() => tf.sum(tf.mul(tf.softmax(logits), binValues(logits)), -1, true));
}

/**
 * The cross-entropy, `[...batch, 1]`, from logits to the weights on two neighbouring bins whose mean is `target`.
 *
 * @param targets - Each `[...batch, 1]`. Several give the sum of their cross-entropies. No gradient reaches them.
 */
export function twoHotError(logits: tf.Tensor, ...targets: tf.Tensor[]): tf.Tensor {
  const bins = binValues(logits);
  // A bin's weight rises from 0 at the bin below it to 1, and falls to 0 at the bin above it.
  const rise = bins.map((bin, i) => (i === 0 ? 0 : 1 / (bin - bins[i - 1])));
  const fall = rise.toReversed();
  return tf.tidy(() => {
    const logProbs = new Categorical(logits).logProbs;
    const weights = targets.map((target) =>
      withoutGradients(() => {
        checkSameShape({ 'the prediction': tf.zeros(logits.shape.with(-1, 1)), 'its target': target }, 'twoHotError');
        const above = tf.sub(clamp(target, bins[0], -bins[0]), bins);
        return tf.relu(tf.add(1, tf.minimum(tf.mul(above, rise), tf.neg(tf.mul(above, fall)))));
      }),
    );
    return tf.neg(tf.sum(tf.mul(tf.addN(weights), logProbs), -1, true));
  });
}
