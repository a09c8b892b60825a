import * as tf from '@tensorflow/tfjs-core';
import { UsageError, type Rng, type Shape, type State, type Stateful } from '@rl/tensor';
import { describeArray, formatShape, sizeOf, startsWith, StateReader, threefry } from '@rl/tensor/internal';
import { offTape, peek } from '../internals.js';
import { toArrays, toTensors } from '../records.js';
import { tracing } from '../trace/recorder.js';

/** A source of random tensors that also works inside `compile`. Each call gives new, independent draws. */
export interface TensorRng {
  /** Standard normal. */
  normal(shape: Shape): tf.Tensor;
  /** Uniform, strictly between 0 and 1. */
  uniform(shape: Shape): tf.Tensor;
}

type Law = keyof TensorRng;

/** A generator counts through its two key words in this base, which no backend's addition overflows. */
const BASE = 2 ** 30;

const unitInterval = (bits: number): number => ((bits >>> 9) + 0.5) / 2 ** 23;

/** What the graph ops `uniform` and `normal` compute. */
function drawOnHost(law: Law, [first, second]: [number, number]): number {
  const u = unitInterval(first);
  return law === 'uniform' ? u : Math.sqrt(-2 * Math.log(u)) * Math.cos(2 * Math.PI * unitInterval(second));
}

/** Element `i` under a key is a hash of that key and the counter (i, stream). */
function draw(law: Law, keys: tf.Tensor, stream: number, shape: Shape): tf.Tensor {
  const batch = keys.shape.slice(0, -1);
  if (!startsWith(shape, batch)) {
    throw new UsageError(
      `A draw of ${formatShape(shape)} must start with the batch shape of its keys, ${formatShape(batch)}.`,
    );
  }
  const [rows, count] = [sizeOf(batch), sizeOf(shape.slice(batch.length))];
  const { recorder } = tracing;
  if (!recorder) {
    const words = peek(keys);
    const values = Float32Array.from({ length: rows * count }, (_, i) => {
      const row = Math.floor(i / count);
      return drawOnHost(law, threefry(words[2 * row], words[2 * row + 1], i % count, stream));
    });
    return tf.tensor(values, [...shape]);
  }
  recorder.frame.drawFrom(recorder.handleOf(keys));
  const { builder } = recorder;
  const pairs = builder.reshape(recorder.nodeOf(keys), [rows, 2]);
  const words = [0, 1].map((word) => builder.narrow(pairs, 1, word, 1));
  const values = builder.apply(law, ...words, builder.iota([count]), builder.fill(stream, [], 'int32'));
  return recorder.tensorOf(builder.reshape(values, shape));
}

/**
 * Draws that are a pure function of `keys`, int32 `[...batch, 2]`. Each draw's shape starts with that batch shape, and
 * a row's values depend on its own key alone, so they do not change with the batch that the row is in.
 */
export function keyedRng(keys: tf.Tensor): TensorRng {
  if (keys.dtype !== 'int32' || keys.shape.at(-1) !== 2) {
    throw new UsageError(`keyedRng: keys must be int32 [..., 2], but they are ${describeArray(keys)}.`);
  }
  let stream = 0;
  return {
    normal: (shape) => draw('normal', keys, stream++, shape),
    uniform: (shape) => draw('uniform', keys, stream++, shape),
  };
}

/** A generator whose state is a variable, so that a compiled step advances it. Make it outside the step. */
export function tensorRng(rng: Rng): TensorRng & Stateful & Disposable & { close(): void } {
  const key: tf.Variable = tf.tidy(() =>
    tf.variable(tf.tensor1d([rng.integer(BASE), rng.integer(BASE)], 'int32'), false),
  );
  const next = (law: Law, shape: Shape): tf.Tensor =>
    offTape(() =>
      tf.tidy(() => {
        const values = draw(law, key, 0, shape);
        const [low, high] = tf.unstack(key);
        const [zero, one] = [0, 1].map((value) => tf.scalar(value, 'int32'));
        const wraps = tf.equal(low, tf.scalar(BASE - 1, 'int32'));
        key.assign(tf.where(wraps, tf.stack([zero, tf.add(high, one)]), tf.stack([tf.add(low, one), high])));
        return values;
      }),
    );
  const close = (): void => {
    if (!key.isDisposed) key.dispose();
  };
  return {
    normal: (shape) => next('normal', shape),
    uniform: (shape) => next('uniform', shape),
    saveState: () => ({ key: toArrays(key) }),
    restoreState(state: State) {
      const saved = new StateReader('tensorRng', state, ['key']).array('key', 'int32', [2]);
      tf.tidy(() => key.assign(toTensors(saved)));
    },
    close,
    [Symbol.dispose]: close,
  };
}
