import { expect, test } from '@jest/globals';
import { Rng, unbounded } from '@rl/tensor';
import { namedValues, withDigits } from './named-values.js';

test('a rounded fraction of any size is written with just its digits', () => {
  const rng = new Rng(0);
  const values = Array.from({ length: 500 }, (_, i) => rng.normal() * 10 ** ((i % 40) - 30));
  expect(values.map((value) => withDigits(value, 6))).toEqual(values.map((value) => Number(value.toPrecision(6))));
});

test('a large array is cut, and a screen is left out', () => {
  const kept = (size) => namedValues(unbounded({ shape: [size] }), new Float32Array(size))[0].values.length;
  expect([1024, 4096, 4097].map(kept)).toEqual([1024, 1024, 0]);
});

test('values survive JSON, and whole numbers keep all their digits', () => {
  const given = [Math.fround(0.1), -0, 16_777_217, NaN, -Infinity];
  expect(namedValues(unbounded({ shape: [5] }), given)[0].values).toEqual([0.1, 0, 16_777_217, 0, -Number.MAX_VALUE]);
});
