import * as tf from '@tensorflow/tfjs-core';
import type { TensorRng } from '@rl/runtime';
import { checkShapeIs, sameKind, type Distribution, type Draw } from './distribution.js';

const LOG_ROOT_TWO_PI = Math.log(2 * Math.PI) / 2;

/** Independent normal variables along the last axis. */
export class Normal implements Distribution {
  /** @param scale - The standard deviations: of the shape of `loc`, or `[event]` for the whole batch. */
  constructor(
    readonly loc: tf.Tensor,
    readonly scale: tf.Tensor,
  ) {
    checkShapeIs('Normal', 'scale', scale, scale.rank === 1 ? loc.shape.slice(-1) : loc.shape);
  }

  sample(rng: TensorRng): Draw {
    const noise = rng.normal(this.loc.shape);
    return { value: tf.add(this.loc, tf.mul(this.scale, noise)), logProb: this.logDensity(noise) };
  }

  logProb(value: tf.Tensor): tf.Tensor {
    checkShapeIs('Normal.logProb', 'the value', value, this.loc.shape);
    return this.logDensity(tf.div(tf.sub(value, this.loc), this.scale));
  }

  entropy(): tf.Tensor {
    return tf.add(tf.zeros(this.loc.shape.slice(0, -1)), tf.sum(tf.add(tf.log(this.scale), LOG_ROOT_TWO_PI + 0.5), -1));
  }

  deterministicSample(): tf.Tensor {
    return tf.clone(this.loc);
  }

  kl(other: Distribution): tf.Tensor {
    const { loc, scale } = sameKind(Normal, other);
    checkShapeIs('Normal.kl', 'the other loc', loc, this.loc.shape);
    const ratio = tf.div(this.scale, scale);
    const shift = tf.div(tf.sub(this.loc, loc), scale);
    return tf.sum(tf.sub(tf.mul(tf.sub(tf.add(tf.square(ratio), tf.square(shift)), 1), 0.5), tf.log(ratio)), -1);
  }

  parameters(): Record<string, tf.Tensor> {
    return { loc: this.loc, scale: tf.broadcastTo(this.scale, this.loc.shape) };
  }

  withParameters({ loc, scale }: Readonly<Record<string, tf.Tensor>>): Normal {
    return new Normal(loc, scale);
  }

  /** At the value that lies `z` standard deviations from the mean. */
  private logDensity(z: tf.Tensor): tf.Tensor {
    return tf.sum(tf.sub(tf.mul(tf.square(z), -0.5), tf.add(tf.log(this.scale), LOG_ROOT_TWO_PI)), -1);
  }
}
