import { expect, test } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { meanCurve } from './curves.js';
import { confidenceInterval, estimate, interquartileMean } from './statistics.js';

// As scipy.stats.trim_mean(values, 0.25).
test.each([
  [[7], 7],
  [[1, 2, 9], 4],
  [[100, 2, 4, -50], 3],
  [[10, 9, 1000, 2, 5], 8],
  [[8, 1, 2, 3, 100, 20, 5, -4, 13], 6.2],
])('the interquartile mean of %j is %d', (values, wanted) => expect(interquartileMean(values)).toBeCloseTo(wanted, 12));

test('the interval is that of all resamples, where those can be counted', () => {
  // Four or more of five resampled values are 0 with a chance of 8.7%, and 1 with 33.7%.
  expect(confidenceInterval([[0, 1, 1, 0, 1]])).toEqual([0, 1]);
  // Three or more of eight are 8 with a chance of 6.7%, and four or more with 1.1%.
  expect(confidenceInterval([[0, 0, 0, 8, 0, 0, 0, 0]])).toEqual([0, 2]);
});

test('the interval holds the true value about 95 times in 100', () => {
  const rng = new Rng(0);
  const intervals = Array.from({ length: 200 }, () =>
    confidenceInterval([Array.from({ length: 20 }, () => rng.normal())]),
  );
  const share = intervals.filter(([low, high]) => low < 0 && 0 < high).length / intervals.length;
  expect(share).toBeGreaterThan(0.9);
  expect(share).toBeLessThan(0.99);
});

test('three seeds have a range, and no interval', () => {
  expect(estimate([[4, 1, 10]])).toEqual({ interquartileMean: 5, interval: null, range: [1, 10] });
});

test('each task is resampled by itself, so the gap between tasks does not widen the interval', () => {
  expect(confidenceInterval([Array(5).fill(0), Array(5).fill(1)])).toEqual([0.5, 0.5]);
});

test('a mean curve starts when every run has a return, interpolates, and keeps a run that has ended', () => {
  const run = (...points) => ({
    curve: points.map(([steps, returnMean]) => ({ steps, returnMean })),
    steps: points.at(-1)[0],
  });
  expect(meanCurve([run([1, 0], [5, 8]), run([2, 10], [3, 20])])).toEqual([
    { steps: 2, returnMean: 6, range: [2, 10], interval: null, running: 2 },
    { steps: 3, returnMean: 12, range: [4, 20], interval: null, running: 2 },
    { steps: 4, returnMean: 13, range: [6, 20], interval: null, running: 1 },
    { steps: 5, returnMean: 14, range: [8, 20], interval: null, running: 1 },
  ]);
});
