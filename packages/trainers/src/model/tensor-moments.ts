import * as tf from '@tensorflow/tfjs-core';
import { RunningMoments } from '@rl/envs';
import { newVariable } from '@rl/nn';
import { preciseDifference, toArrays } from '@rl/runtime';
import { ndarray, type Shape, type State, type Stateful } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';
import { addPrecisely, SumVariable, type PreciseSum } from './precise-sum.js';

/** The statistics of each element of a flat value. */
export interface MomentValues {
  /** A scalar. */
  readonly count: PreciseSum;
  readonly mean: PreciseSum;
  /** That of `gain` × x, since the square of a very large or small value does not fit in float32. */
  readonly variance: PreciseSum;
  /** A power of two, so that its choice changes no bit of what is computed. */
  readonly gain: tf.Tensor;
}

/** Values for the statistics. */
export interface MeasuredRows {
  /** With at least one batch axis. */
  readonly values: tf.Tensor;
  /** bool `[...batch, 1]`: the rows that count. Default: all. */
  readonly valid?: tf.Tensor;
}

const LARGEST_EXPONENT = 120;
const GAINS = Array.from({ length: 2 * LARGEST_EXPONENT + 1 }, (_, i) => 2 ** (LARGEST_EXPONENT - i));

/** The power of two that brings each size near to 1. */
function gainFor(size: tf.Tensor): tf.Tensor {
  const exponent = tf.round(tf.div(tf.log(tf.clipByValue(size, GAINS.at(-1)!, GAINS[0])), Math.LN2));
  return tf.gather(GAINS, tf.cast(tf.add(exponent, LARGEST_EXPONENT), 'int32'));
}

/** Reduces all axes but the last. It takes one at a time, since a long float32 sum loses digits. */
function overRows(reduce: (x: tf.Tensor, axis: number) => tf.Tensor, x: tf.Tensor): tf.Tensor {
  return x.rank === 1 ? x : overRows(reduce, reduce(x, x.rank - 2));
}

/** The standard deviation of each element. */
export const deviationOf = ({ variance, gain }: MomentValues): tf.Tensor => tf.div(tf.sqrt(variance.high), gain);

/** {@link RunningMoments} in variables, so that compiled code can add to them. Either restores what the other saved. */
export class TensorMoments implements MomentValues, Stateful {
  readonly count = new SumVariable([]);
  readonly mean: SumVariable;
  readonly variance: SumVariable;
  readonly gain: tf.Variable;

  constructor(readonly shape: Shape) {
    const flat = [sizeOf(shape)];
    this.mean = new SumVariable(flat);
    this.variance = new SumVariable(flat);
    this.gain = newVariable(() => tf.ones(flat), false);
  }

  /** A scalar bool. */
  isEmpty(): tf.Tensor {
    return tf.equal(this.count.high, 0);
  }

  /** What the statistics would be with these rows added. It assigns nothing. */
  merged({ values, valid }: MeasuredRows): MomentValues {
    const batch = values.shape.slice(0, values.rank - this.shape.length);
    const x = tf.reshape(values, [...batch, this.gain.size]);
    const counted = (y: tf.Tensor, otherwise = 0): tf.Tensor => (valid ? tf.where(valid, y, otherwise) : y);
    const rows = valid ? tf.sum(tf.cast(valid, 'float32')) : tf.scalar(sizeOf(batch));
    const average = (y: tf.Tensor): tf.Tensor => tf.div(overRows(tf.sum, counted(y)), tf.maximum(rows, 1));

    // The first batch is measured from one of its own values, so that a constant has a variance of exactly 0.
    const largest = overRows(tf.max, counted(tf.cast(x, 'float32'), -Infinity));
    const isFirst = tf.logicalAnd(this.isEmpty(), tf.greater(rows, 0));
    const origin = { high: tf.where(isFirst, largest, this.mean.high), low: this.mean.low };
    const offsets = counted(preciseDifference(x, tf.stack([origin.high, origin.low, tf.zerosLike(origin.low)])));
    const gain = gainFor(tf.maximum(overRows(tf.max, tf.abs(offsets)), deviationOf(this)));
    const scaled = tf.mul(offsets, gain);
    const gap = average(scaled);
    const batchVariance = average(tf.square(tf.sub(scaled, gap)));

    // Chan's formula, as changes to the earlier values, which are small once many have been seen.
    const count = addPrecisely(this.count, rows);
    const [oldShare, newShare] = [this.count.high, rows].map((part) => tf.div(part, tf.maximum(count.high, 1)));
    const ratio = tf.div(gain, this.gain);
    const [high, low] = [this.variance.high, this.variance.low].map((part) => tf.mul(tf.mul(part, ratio), ratio));
    const excess = tf.sub(tf.add(batchVariance, tf.mul(oldShare, tf.square(gap))), high);
    return {
      count,
      mean: addPrecisely(origin, tf.div(tf.mul(newShare, gap), gain)),
      variance: addPrecisely({ high, low }, tf.mul(newShare, excess)),
      gain,
    };
  }

  assign({ count, mean, variance, gain }: MomentValues): void {
    this.count.assign(count);
    this.mean.assign(mean);
    this.variance.assign(variance);
    this.gain.assign(gain);
  }

  /** A copy of the present values. */
  read(): RunningMoments {
    const { shape } = this;
    const moments = new RunningMoments(shape);
    const [count] = this.count.read();
    if (count === 0) return moments;
    const { data: gain } = toArrays(this.gain);
    const variance = this.variance.read().map((scaled, i) => scaled / gain[i] ** 2);
    moments.restoreState({ count, mean: ndarray(this.mean.read(), { shape }), variance: ndarray(variance, { shape }) });
    return moments;
  }

  saveState(): State {
    return this.read().saveState();
  }

  restoreState(state: State): void {
    const moments = new RunningMoments(this.shape);
    moments.restoreState(state);
    const variance = moments.variance.data.map((value) => (moments.count === 0 ? 0 : value));
    const gain = Float32Array.from(
      variance,
      (value) => GAINS.find((other) => value * other ** 2 <= 1) ?? GAINS.at(-1)!,
    );
    this.count.write(Float64Array.of(moments.count));
    this.mean.write(moments.mean.data);
    this.variance.write(variance.map((value, i) => value * gain[i] ** 2));
    tf.tidy(() => this.gain.assign(tf.tensor1d(gain)));
  }

  close(): void {
    for (const sum of [this.count, this.mean, this.variance]) sum.close();
    tf.dispose(this.gain);
  }
}
