import * as tf from '@tensorflow/tfjs-core';
import { defineModule, newVariable } from '@rl/nn';
import type { PartRegistry } from '../../model/registry.js';

/** The share of the way to a batch's size that the scale goes at once. The critic has to follow it. */
const RATE = 0.1;

/** The unit of a critic's values in a game with a score: about the root mean square of its targets. */
export class ValueScale {
  /** 0 for as long as every target has been 0. The values are then 0 too, so that the first ones are in the game's units. */
  readonly size: tf.Variable;

  constructor(parts: PartRegistry) {
    this.size = newVariable(() => tf.scalar(0), false);
    parts.keep('valueScale', defineModule('the scale of the values', { size: this.size }));
  }

  get value(): number {
    return this.size.dataSync()[0];
  }

  /** Targets in this unit. */
  divide(targets: tf.Tensor): tf.Tensor {
    return tf.div(targets, tf.where<tf.Tensor>(tf.greater(this.size, 0), this.size, tf.scalar(1)));
  }

  observe(targets: Float32Array): void {
    const seen = Math.sqrt(targets.reduce((sum, target) => sum + target ** 2, 0) / targets.length);
    const size = this.value;
    tf.tidy(() => this.size.assign(tf.scalar(size === 0 ? seen : size + RATE * (seen - size))));
  }
}
