import { runInNewContext } from 'node:vm';
import { expect, test } from '@jest/globals';
import { cast, isNdArray, ndarray, zeros } from './index.js';

test('takes its shape from the nesting, and its dtype from a typed array', () => {
  expect(ndarray([[1, 2, 3]])).toEqual({ shape: [1, 3], dtype: 'float32', data: Float32Array.of(1, 2, 3) });
  expect(ndarray(5).shape).toEqual([]);
  expect(ndarray(Int32Array.of(1, 2), { shape: [2, 1] })).toMatchObject({ dtype: 'int32', shape: [2, 1] });
  expect(ndarray(runInNewContext('Float64Array.of(0.1)') as Float64Array).data[0]).toBe(0.1);
});

test('copies its input', () => {
  const source = Float32Array.of(1);
  const array = ndarray(source);
  source[0] = 2;
  expect(array.data[0]).toBe(1);
});

test('refuses ragged lists, wrong sizes and values that the dtype cannot hold', () => {
  expect(() => ndarray([[1], [2, 3]])).toThrow('must have 1 entries');
  expect(() => ndarray([1, 2, 3], { shape: [2, 2] })).toThrow('3 values do not fill the shape [2, 2]');
  expect(() => ndarray([0, 256], { dtype: 'uint8' })).toThrow('uint8 cannot hold 256 (element 1)');
  expect(() => ndarray(0.5, { dtype: 'int32' })).toThrow('cannot hold');
  expect(() => ndarray(2, { dtype: 'bool' })).toThrow('cannot hold');
  expect(() => ndarray(1e39)).toThrow('cannot hold');
  expect(() => zeros([-1])).toThrow('whole numbers');
  expect(() => zeros([1], 'flaot32' as 'float32')).toThrow('Did you mean "float32"?');
});

test('an integer is kept exactly or refused', () => {
  expect(ndarray(16_777_217n, { dtype: 'int32' }).data[0]).toBe(16_777_217);
  expect(() => ndarray(16_777_217n)).toThrow('cannot hold');
  expect(() => ndarray(2n ** 63n - 1n, { dtype: 'float64' })).toThrow('cannot hold');
  expect(() => cast(ndarray(Int32Array.of(16_777_217)), 'float32')).toThrow('cannot hold 16777217');
});

test('cast rounds floats and never truncates them', () => {
  expect(cast(ndarray(Float64Array.of(0.1)), 'float32').data[0]).toBe(Math.fround(0.1));
  expect(() => cast(ndarray([0.9, -0.5, 1.7]), 'int32')).toThrow('int32 cannot hold');
});

test('an array is still one after crossing a thread', () => {
  expect(isNdArray(structuredClone(zeros([2])))).toBe(true);
  expect([null, [1], Float32Array.of(1), { shape: [1], dtype: 'float32', data: [1] }].some(isNdArray)).toBe(false);
});
