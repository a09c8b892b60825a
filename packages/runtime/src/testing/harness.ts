import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import { assertAllClose, ndarray, Rng, unbounded } from '@rl/tensor';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { compile, toArrays, toTensors, useRuntime, type RuntimeName } from '../index.js';

export const COMPILED = ['native', 'wasm', 'cuda'] as const;
export const EVERY = [...COMPILED, 'tfjs-cpu', 'tfjs-wasm', 'tfjs-node'] as const;

export const ints = (values) => ndarray(values, { dtype: 'int32' });
export const bools = (values) => ndarray(values, { dtype: 'bool' });
export const sample = (shape, seed = 1) => unbounded({ shape }).sample(new Rng(seed).split(shape.join()));

/** The same suite with each runtime in use. Beside a compiled runtime, eager code runs on the cpu backend. */
export function usingRuntimes(names: readonly RuntimeName[], body: (name: RuntimeName) => void) {
  onRuntimes(names, (name) => {
    const select = async () => {
      await useRuntime('tfjs-cpu');
      await useRuntime(name);
    };
    beforeAll(select);
    beforeEach(select);
    body(name);
  });
}

export function runOnce(fn, input?) {
  using compiled = compile(fn);
  return compiled(input) as any; // eslint-disable-line @typescript-eslint/no-explicit-any
}

export function eagerly(fn, input) {
  let result;
  tf.tidy(() => void (result = toArrays(fn(toTensors(input)))));
  return result;
}

/** A function's value, and the gradients of a weighted sum of it for each of its arguments. */
export function differentiated(fn, ...xs) {
  const value = fn(...xs);
  const weights = tf.tensor(sample(value.shape, 99).data, value.shape);
  const loss = (...ys) => tf.addN([tf.sum(tf.mul(fn(...ys), weights)), ...ys.map((y) => tf.sum(y))]);
  return { value, gradients: { ...tf.grads(loss)(xs) } };
}

const dtypesOf = (x) => x.dtype ?? Object.fromEntries(Object.entries(x).map(([key, entry]) => [key, dtypesOf(entry)]));

/** One test for each case, against a literal or else eager tfjs. All the cases are compiled as one function. */
export function testCases(input, cases, tolerance = { rtol: 1e-5, atol: 2e-6 }) {
  const entries = Object.entries(cases).map(([name, entry]) => [name, ...[entry].flat()]);
  let results;
  beforeAll(() => {
    results = runOnce((x) => Object.fromEntries(entries.map(([name, fn]) => [name, fn(x)])), input);
  });
  test.each(entries.map(([name, fn, expected]) => [name, fn, expected]))('%s', (name, fn, expected) => {
    const wanted = expected ?? eagerly(fn, input);
    assertAllClose(results[name], wanted, tolerance);
    expect(dtypesOf(results[name])).toEqual(dtypesOf(wanted));
  });
}
