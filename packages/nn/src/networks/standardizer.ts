import * as tf from '@tensorflow/tfjs-core';
import { clamp, preciseDifference, splitFloat64 } from '@rl/runtime';
import type { LeafSpec, NdArray } from '@rl/tensor';
import { newVariable } from '../variables.js';

/** The mean and the variance of each element of an array. */
export interface Moments {
  readonly mean: NdArray;
  readonly variance: NdArray;
}

/** `Moments` as flat float32 tensors, which compiled code can set. */
export interface MomentTensors {
  readonly mean: tf.Tensor;
  /** What rounding the mean to float32 has lost. */
  readonly meanRemainder: tf.Tensor;
  /** That of `gain` × x. */
  readonly variance: tf.Tensor;
  /** A factor that keeps the variance within the range of float32. */
  readonly gain: tf.Tensor;
}

/** Up to here float32 holds every integer. */
const EXACT_INTEGERS = 2 ** 24;
/** A deviation below this share of the mean is that of two neighbouring float64, such as 0.1 + 0.2 and 0.3. */
const ROUNDING = 2 ** -53;
/** Variances that float32 holds with room to spare. */
const VARIANCES = { least: 1e-30, most: 1e30 };

/** Whether some values of a spec change when they are rounded to float32. */
function isWide(spec: LeafSpec): boolean {
  if (spec.dtype !== 'int32') return spec.dtype === 'float64';
  return spec.kind !== 'bounded' || [...spec.low, ...spec.high].some((bound) => Math.abs(bound) > EXACT_INTEGERS);
}

/** 0 for an element that has never varied. Otherwise 1, unless the variance needs another unit to fit in float32. */
function gainFor(mean: number, variance: number): number {
  const deviation = Math.sqrt(variance);
  if (deviation <= ROUNDING * Math.abs(mean)) return 0;
  if (variance >= VARIANCES.least && variance <= VARIANCES.most) return 1;
  return 2 ** Math.min(-Math.round(Math.log2(deviation)), 127);
}

/**
 * (x − mean) / deviation for each element of one array, clipped, whatever its unit and its origin. There is no ε under
 * the root, which would assume a unit: an element that has never varied gives 0 instead, for any input.
 */
export class Standardizer {
  /** `variance` is that of `gain` × x. `meanRemainder` is `[2, size]`: what the float32 `mean` lacks, for the dtypes that need it. */
  readonly variables: Record<'mean' | 'variance' | 'gain', tf.Variable> & { readonly meanRemainder?: tf.Variable };

  constructor(
    private readonly spec: LeafSpec,
    private readonly clip: number,
  ) {
    const filled = (value: number): tf.Variable => newVariable(() => tf.fill([spec.size], value), false);
    this.variables = {
      mean: filled(0),
      variance: filled(1),
      gain: filled(1),
      ...(isWide(spec) && { meanRemainder: newVariable(() => tf.zeros([2, spec.size]), false) }),
    };
  }

  /** From `[...batch, size]` in the spec's dtype to float32. */
  apply(x: tf.Tensor): tf.Tensor {
    const { mean, meanRemainder, variance, gain } = this.variables;
    const centred = meanRemainder
      ? preciseDifference(x, tf.concat([tf.expandDims(mean), meanRemainder]))
      : tf.sub(tf.cast(x, 'float32'), mean);
    return clamp(tf.div(tf.mul(centred, gain), tf.sqrt(variance)), -this.clip, this.clip);
  }

  assign({ mean, meanRemainder, variance, gain }: MomentTensors): void {
    const { variables } = this;
    tf.tidy(() => {
      variables.mean.assign(mean);
      variables.meanRemainder?.assign(tf.stack([meanRemainder, tf.zerosLike(meanRemainder)]));
      variables.variance.assign(tf.maximum(variance, VARIANCES.least));
      variables.gain.assign(tf.where(tf.greater(variance, 0), gain, 0));
    });
  }

  set(moments: Moments): void {
    const { size } = this.spec;
    const { data: parts } = splitFloat64(moments.mean);
    const variance = new Float32Array(size);
    const gain = new Float32Array(size);
    for (let i = 0; i < size; i++) {
      gain[i] = gainFor(moments.mean.data[i], moments.variance.data[i]);
      variance[i] = Math.max(moments.variance.data[i] * gain[i] ** 2, VARIANCES.least);
    }
    const values = { mean: parts.slice(0, size), meanRemainder: parts.slice(size), variance, gain };
    for (const [name, variable] of Object.entries(this.variables)) {
      const value = tf.tensor(values[name as keyof typeof values], variable.shape);
      variable.assign(value);
      value.dispose();
    }
  }
}
