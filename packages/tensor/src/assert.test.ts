import { expect, test } from '@jest/globals';
import { assertAllClose, assertEqual, ndarray, TensorDict, zeros } from './index.js';

test('the default tolerance is one part in ten million, and a failure names the worst element', () => {
  expect(() => assertAllClose(ndarray([23.65799]), ndarray([23.657989]))).not.toThrow();
  expect(() => assertAllClose(ndarray([1, 23.6579]), ndarray([1, 23.65789]))).toThrow(
    /^Not equal to tolerance.*1 of 2 elements.*index \[1\]: 23\.6578998/,
  );
});

test('the absolute tolerance is inclusive', () => {
  expect(() => assertAllClose([0, 0, 0], [-1, 0, 1], { atol: 1, rtol: 0 })).not.toThrow();
  expect(() => assertAllClose([0], [-1.001], { atol: 1, rtol: 0 })).toThrow('Not equal to tolerance');
});

test('NaN and the infinities match only themselves', () => {
  expect(() => assertEqual([NaN, Infinity], [NaN, Infinity])).not.toThrow();
  expect(() => assertAllClose(NaN, 0, { atol: 1e9 })).toThrow();
  expect(() => assertAllClose(1, Infinity, { rtol: 1 })).toThrow();
});

test('nothing is broadcast, and keys, dtypes and batch shapes count', () => {
  expect(() => assertAllClose([[1], [2]], [1, 2])).toThrow('Shapes differ: [2, 1], expected [2]');
  expect(() => assertEqual({ a: { b: 1 } }, { a: { c: 1 } })).toThrow('Keys differ at a');
  expect(() => assertEqual(zeros([1]), zeros([1], 'int32'))).toThrow('Dtypes differ');
  const fields = { a: zeros([2]) };
  expect(() => assertEqual(new TensorDict(fields, [2]), new TensorDict(fields, []))).toThrow('Batch shapes differ');
});

test('a plain number equals the float32 that holds it', () => {
  expect(() => assertEqual(ndarray([0.1]), [0.1])).not.toThrow();
  expect(() => assertEqual(ndarray([0.1]), [0.1000001])).toThrow('Not equal');
});
