import * as tf from '@tensorflow/tfjs-core';
import { newVariable } from '@rl/nn';
import { toArrays } from '@rl/runtime';
import { ndarray, type State, type Stateful } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';

/**
 * A number of about 45 bits, as the sum of two float32. A plain float32 total stops growing once it is 2²⁴ times what is
 * added to it.
 */
export type PreciseSum = { readonly high: tf.Tensor; readonly low: tf.Tensor };

/** a + b, and what rounding it has lost. Knuth's TwoSum. */
function twoSum(a: tf.Tensor, b: tf.Tensor): PreciseSum {
  const high = tf.add(a, b);
  const taken = tf.sub(high, a);
  return { high, low: tf.add(tf.sub(a, tf.sub(high, taken)), tf.sub(b, taken)) };
}

/** Adds to a sum. `high` is then the nearest float32, and a float64 holds `high + low` exactly. */
export function addPrecisely(sum: PreciseSum, x: tf.Tensor): PreciseSum {
  const { high, low: lost } = twoSum(sum.high, x);
  // Four times the last bit of `high`. Adding it and taking it away drops the bits that a float64 would not keep.
  const coarse = tf.mul(tf.sub(high, tf.mul(high, 1 - 2 ** -24)), 4);
  return twoSum(high, tf.sub(tf.add(tf.add(sum.low, lost), coarse), coarse));
}

/** A {@link PreciseSum} that lasts from one compiled call to the next. It starts at 0. */
export class SumVariable implements PreciseSum, Stateful {
  readonly high: tf.Variable;
  readonly low: tf.Variable;

  constructor(shape: number[]) {
    this.high = newVariable(() => tf.zeros(shape), false);
    this.low = newVariable(() => tf.zeros(shape), false);
  }

  assign({ high, low }: PreciseSum): void {
    this.high.assign(high);
    this.low.assign(low);
  }

  read(): Float64Array {
    const { high, low } = toArrays({ high: this.high, low: this.low });
    return Float64Array.from(high.data, (x, i) => x + low.data[i]);
  }

  write(values: Float64Array): void {
    const high = Float32Array.from(values);
    const low = Float32Array.from(values, (x, i) => x - high[i]);
    const { shape } = this.high;
    tf.tidy(() => this.assign({ high: tf.tensor(high, shape), low: tf.tensor(low, shape) }));
  }

  saveState(): State {
    return { sum: ndarray(this.read()) };
  }

  restoreState(state: State): void {
    this.write(new StateReader('a sum', state, ['sum']).array('sum', 'float64', [this.high.size]).data);
  }

  close(): void {
    tf.dispose([this.high, this.low]);
  }
}
