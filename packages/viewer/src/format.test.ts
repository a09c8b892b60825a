import { expect, test } from '@jest/globals';
import { formatNumber, formatPercent, formatTicks } from './format.js';

test('a number takes a few characters at any size', () => {
  const values = [0, -0, 0.03125, -12.54, 4210.4, 2_340_000, 3e-5, -1.26e20, NaN, Infinity];
  expect(values.map(formatNumber).join(' ')).toBe('0 0 0.0313 −12.5 4,210 2.34M 3e−5 −1.3e20 – –');
});

test('only what is certain is 0% or 100%', () => {
  expect([0, 0.001, 0.624, 0.999, 1].map(formatPercent)).toEqual(['0%', '<1%', '62%', '>99%', '100%']);
});

test('the labels of an axis share a notation, and differ', () => {
  expect(formatTicks([0, 5000, 10_000])).toEqual(['0', '5K', '10K']);
  expect(formatTicks([1000.1, 1000.2])).toEqual(['1,000.1', '1,000.2']);
  expect(formatTicks([-5e-5, 0, 1.5e-4])).toEqual(['−5e−5', '0', '1.5e−4']);
});
