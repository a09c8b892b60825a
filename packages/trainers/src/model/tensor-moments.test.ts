import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { RunningMoments } from '@rl/envs';
import { compile, useRuntime } from '@rl/runtime';
import { ndarray, Rng } from '@rl/tensor';
import { TensorMoments } from './tensor-moments.js';

beforeAll(() => useRuntime('wasm'));

/** Statistics in variables, and a function that adds a batch to them. */
function opened(shape) {
  const moments = new TensorMoments(shape);
  const add = compile((rows) => moments.assign(moments.merged(rows)));
  return { moments, add, [Symbol.dispose]: () => [add, moments].forEach((part) => part.close()) };
}

/** The means may differ by this share of the deviation, and the variances by this share of themselves. */
function expectClose(actual, expected, share) {
  expect(actual.count).toBe(expected.count);
  expected.variance.data.forEach((variance, i) => {
    expect(Math.abs(actual.mean.data[i] - expected.mean.data[i])).toBeLessThanOrEqual(share * Math.sqrt(variance));
    expect(Math.abs(actual.variance.data[i] - variance)).toBeLessThanOrEqual(share * variance);
  });
}

const COLUMNS = [(z) => z, (z) => 1e6 + z, (z) => 1e-25 * z, (z) => 1e30 * z, () => 0.1, (z) => Number(z > 3)];

function batchOf(rng, [envs, time], shift = 0) {
  const size = COLUMNS.length;
  const values = Float32Array.from({ length: envs * time * size }, (_, at) => COLUMNS[at % size](rng.normal() + shift));
  return ndarray(values, { shape: [envs, time, size] });
}

test('it gives what float64 does, for any unit and origin, and exactly 0 for a constant', () => {
  const rng = new Rng(0);
  const expected = new RunningMoments([COLUMNS.length]);
  using tensors = opened([COLUMNS.length]);
  for (const shift of [0, 0.5, -2, 40]) {
    const values = batchOf(rng, [512, 8], shift);
    expected.update(values);
    tensors.add({ values });
    expectClose(tensors.moments.read(), expected, 1e-5);
  }
});

test('after a billion values, small batches still move it', () => {
  const start = { mean: ndarray(Float64Array.of(100)), variance: ndarray(Float64Array.of(1)), count: 1e9 + 1 };
  const expected = new RunningMoments([1]);
  using tensors = opened([1]);
  for (const moments of [expected, tensors.moments]) moments.restoreState(start);
  const values = ndarray(Float32Array.of(101, 102, 104), { shape: [3, 1] });
  for (let i = 0; i < 10_000; i++) {
    expected.update(values);
    tensors.add({ values });
  }
  // Each batch adds less than a float32 would keep.
  expect(expected.mean.data[0] - 100).toBeGreaterThan(6e-5);
  expectClose(tensors.moments.read(), expected, 1e-7);
});

test('it tells apart integers that float32 would merge', () => {
  const values = ndarray(Int32Array.of(2e9 + 1, 2e9 + 2, 2e9 + 6));
  const expected = new RunningMoments([]);
  expected.update(values);
  using tensors = opened([]);
  tensors.add({ values });
  expectClose(tensors.moments.read(), expected, 1e-4);
});

test('only valid rows count, and there may be none', () => {
  using tensors = opened([]);
  const values = ndarray(Float32Array.of(1, 1e30, 5));
  const valid = (...flags) => ndarray(Uint8Array.from(flags), { shape: [3, 1], dtype: 'bool' });
  tensors.add({ values, valid: valid(0, 0, 0) });
  expect(tensors.moments.saveState()).toEqual(new RunningMoments([]).saveState());
  tensors.add({ values, valid: valid(1, 0, 1) });
  tensors.add({ values, valid: valid(0, 0, 0) });
  const { count, mean, variance } = tensors.moments.read();
  expect([count, mean.data[0], variance.data[0]]).toEqual([2, 3, 4]);
});

test('saving and restoring changes no later bit, and closing leaves no tensor', () => {
  const before = tf.memory().numTensors;
  {
    const rng = new Rng(1);
    using unbroken = opened([COLUMNS.length]);
    using restored = opened([COLUMNS.length]);
    for (let i = 0; i < 500; i++) {
      const values = batchOf(rng, [3, 2]);
      restored.moments.restoreState(restored.moments.saveState());
      for (const { add } of [unbroken, restored]) add({ values });
    }
    expect(restored.moments.saveState()).toEqual(unbroken.moments.saveState());
  }
  expect(tf.memory().numTensors).toBe(before);
});
