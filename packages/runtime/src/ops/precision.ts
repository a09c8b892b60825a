import * as tf from '@tensorflow/tfjs-core';
import { beyondFloat32, writeRemainders } from '@rl/compiler/internal';
import { isNdArray, UsageError, zeros, type NdArray } from '@rl/tensor';
import { describeArray } from '@rl/tensor/internal';
import { remaindersOf } from '../remainders.js';
import { tracing } from '../trace/recorder.js';
import { traceRemainder } from '../trace/remainders.js';

/** The largest float32 that is also an int32. */
const LARGEST_INTEGER = 2 ** 31 - 128;

/** An array as three float32 parts, `[3, ...shape]`, whose sum has all the bits of a float64. */
export function splitFloat64(array: NdArray): NdArray<'float32'> {
  if (!isNdArray(array)) throw new UsageError('splitFloat64: give an NdArray.');
  const parts = zeros([3, ...array.shape], 'float32');
  const { length } = array.data;
  parts.data.set(array.data);
  const tooLarge = writeRemainders(array.data, [parts.data.subarray(length), parts.data.subarray(2 * length)]);
  if (tooLarge !== undefined) throw beyondFloat32([], tooLarge);
  return parts;
}

/** In a compiled function: the parts of {@link splitFloat64} as the tensor that the float64 array would be as an input. */
export function joinFloat64(high: tf.Tensor, middle: tf.Tensor, low: tf.Tensor): tf.Tensor {
  const recorder = tracing.recorder!;
  const node = recorder.builder.identity(recorder.nodeOf(high));
  recorder.frame.remainders.set(node, [recorder.nodeOf(middle), recorder.nodeOf(low)]);
  return recorder.tensorOf(node);
}

/** Three float32 tensors that add up to what `x` was given as. */
function partsOf(x: tf.Tensor): tf.Tensor[] {
  if (x.dtype !== 'float32') {
    const high = tf.minimum(tf.cast(x, 'float32'), LARGEST_INTEGER);
    return [high, tf.cast(tf.sub(tf.cast(x, 'int32'), tf.cast(high, 'int32')), 'float32'), tf.scalar(0)];
  }
  const { recorder } = tracing;
  if (recorder) {
    const handle = recorder.handleOf(x);
    return [x, ...([0, 1] as const).map((part) => recorder.tensorOf(traceRemainder(recorder, handle, part)))];
  }
  const known = remaindersOf(x);
  if (known?.refusal) throw known.refusal;
  return [x, ...[0, 1].map((part) => (known ? tf.tensor(known.values[part], x.shape) : tf.scalar(0)))];
}

/**
 * `x − origin` as float32, computed before either is rounded to float32. It keeps 1.7e9 and 1.7e9 + 30 apart.
 *
 * @param x - int32, or float32. If it came from a float64 array, through `compile`, `traceProgram` or `toTensors`, all
 *   of that array's bits count, also after its elements were reshaped, sliced, gathered, joined or selected. The result
 *   of arithmetic, a variable and a scan's carries and results are plain float32. An array with a finite value beyond
 *   the range of float32 is refused.
 * @param origin - `[3, ...shape]` from {@link splitFloat64}, where `shape` broadcasts with that of `x`.
 * @example
 * const start = tf.variable(toTensors(splitFloat64(ndarray(Float64Array.of(1.7e9)))), false);
 * const elapsed = compile((now: tf.Tensor) => preciseDifference(now, start));
 * elapsed(ndarray(Float64Array.of(1.7e9 + 30))).data[0]; // 30
 */
export function preciseDifference(x: tf.Tensor, origin: tf.Tensor): tf.Tensor {
  if (!(x instanceof tf.Tensor)) throw new UsageError('preciseDifference: x must be a tensor.');
  if (!(origin instanceof tf.Tensor) || origin.dtype !== 'float32' || origin.shape[0] !== 3) {
    const got = origin instanceof tf.Tensor ? describeArray(origin) : 'no tensor';
    throw new UsageError(`preciseDifference: origin must be float32 [3, ...], from splitFloat64, but it is ${got}.`);
  }
  return tf.tidy(() => {
    const [high, middle, low] = partsOf(x);
    const [originHigh, originMiddle, originLow] = tf.unstack(origin);
    // Close values can round to neighbouring float32. Each side's remainder then cancels its half of the gap exactly.
    const halfGap = tf.sub(tf.mul(high, 0.5), tf.mul(originHigh, 0.5));
    const upper = tf.add(tf.add(halfGap, middle), tf.sub(halfGap, originMiddle));
    return tf.add(upper, tf.sub(low, originLow));
  });
}
