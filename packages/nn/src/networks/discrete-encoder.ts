import * as tf from '@tensorflow/tfjs-core';
import type { LeafSpec, NdArray } from '@rl/tensor';
import { elementCategoryCounts } from '@rl/tensor/internal';
import { newVariable } from '../variables.js';

/** From `[...batch, elements]` to float32 `[...batch, Σ counts]`. */
function oneHot(x: tf.Tensor, counts: readonly number[]): tf.Tensor {
  const flags = (categories: tf.Tensor, count: number): tf.Tensor =>
    tf.cast(tf.equal(categories, tf.range(0, count, 1, 'int32')), 'float32');
  // As one comparison, it lets the compiler look up the weights of a layer that follows.
  if (counts.length > 1 && counts.every((count) => count === counts[0])) {
    const all = flags(tf.reshape(x, [-1, counts.length, 1]), counts[0]);
    return tf.reshape(all, x.shape.with(-1, counts.length * counts[0]));
  }
  const element = (i: number): tf.Tensor => tf.slice(x, x.shape.map(() => 0).with(-1, i), x.shape.with(-1, 1));
  return tf.concat(
    counts.map((count, i) => flags(element(i), count)),
    -1,
  );
}

/**
 * Writes one discrete array as features that are 0 or 1: categories one-hot, and flags as they are. It can keep the range
 * that each feature has had. A feature that has had only one value then always has that value, since the weights that
 * read it were never trained for the other.
 */
export class DiscreteEncoder {
  /** The number of features. */
  readonly size: number;
  /** The range of each feature. It is empty, from 1 to 0, until something has been seen. */
  readonly variables?: Record<'low' | 'high', tf.Variable>;
  private readonly counts: readonly number[] | undefined;

  constructor(
    private readonly spec: LeafSpec,
    keepsRange: boolean,
  ) {
    this.counts = elementCategoryCounts(spec);
    this.size = this.counts?.reduce((sum, count) => sum + count, 0) ?? spec.size;
    const filled = (value: number): tf.Variable => newVariable(() => tf.fill([this.size], value), false);
    if (keepsRange) this.variables = { low: filled(1), high: filled(0) };
  }

  /** From `[...batch, elements]` to float32 `[...batch, size]`. */
  apply(x: tf.Tensor): tf.Tensor {
    const features = this.features(x);
    if (!this.variables) return features;
    const { low, high } = this.variables;
    return tf.where(tf.equal(low, high), low, features);
  }

  /** Widens the ranges to hold these values, which have the spec's shape after any batch axes. */
  widen(values: NdArray | tf.Tensor): void {
    const { counts, size, spec, variables } = this;
    if (!variables) return;
    if (values instanceof tf.Tensor) {
      return tf.tidy(() => {
        const features = this.features(tf.reshape(values, [-1, spec.size]));
        variables.low.assign(tf.minimum(variables.low, tf.min(features, 0)));
        variables.high.assign(tf.maximum(variables.high, tf.max(features, 0)));
      });
    }
    const { data } = values;
    if (data.length === 0) return;
    const ones = new Float64Array(size);
    for (let at = 0; at < data.length;) {
      for (let i = 0, first = 0; i < spec.size; i++) {
        const value = data[at++];
        if (!counts) ones[i] += value;
        else if (value >= 0 && value < counts[i]) ones[first + value]++;
        first += counts?.[i] ?? 1;
      }
    }
    const rows = data.length / spec.size;
    const widened = (variable: tf.Variable, value: (bound: number, i: number) => number): void => {
      const before = variable.dataSync();
      const after = Float32Array.from(before, value);
      if (after.some((bound, i) => bound !== before[i])) tf.tidy(() => variable.assign(tf.tensor1d(after)));
    };
    widened(variables.low, (low, i) => (ones[i] < rows ? 0 : low));
    widened(variables.high, (high, i) => (ones[i] > 0 ? 1 : high));
  }

  private features(x: tf.Tensor): tf.Tensor {
    return this.counts ? oneHot(x, this.counts) : tf.cast(x, 'float32');
  }
}
