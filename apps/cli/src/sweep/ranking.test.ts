import { expect, test } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { formatRanking, rank } from './ranking.js';
import { confidenceInterval, interquartileMean } from './statistics.js';

// As scipy.stats.trim_mean(values, 0.25).
test.each([
  [[7], 7],
  [[1, 2, 9], 4],
  [[100, 2, 4, -50], 3],
  [[10, 9, 1000, 2, 5], 8],
  [[8, 1, 2, 3, 100, 20, 5, -4, 13], 6.2],
])('the interquartile mean of %j is %d', (values, wanted) => expect(interquartileMean(values)).toBeCloseTo(wanted, 12));

test('the interval is that of all resamples, where those can be counted', () => {
  // Of the 27 resamples of three values, one has each extreme as its mean: 3.7% of them.
  expect(confidenceInterval([4, 1, 10])).toEqual([1, 10]);
  // Four or more of five resampled values are 0 with a chance of 8.7%, and 1 with 33.7%.
  expect(confidenceInterval([0, 1, 1, 0, 1])).toEqual([0, 1]);
  // Three or more of eight are 8 with a chance of 6.7%, and four or more with 1.1%.
  expect(confidenceInterval([0, 0, 0, 8, 0, 0, 0, 0])).toEqual([0, 2]);
});

test('the interval holds the true value about 95 times in 100', () => {
  const rng = new Rng(0);
  const intervals = Array.from({ length: 200 }, () =>
    confidenceInterval(Array.from({ length: 20 }, () => rng.normal())),
  );
  const share = intervals.filter(([low, high]) => low < 0 && 0 < high).length / intervals.length;
  expect(share).toBeGreaterThan(0.9);
  expect(share).toBeLessThan(0.99);
});

test('a configuration with a trial that has no score comes after all that have none, and the table says why', () => {
  const returns = [
    [500, 'diverged'],
    [10, 30],
    ['failed', 'diverged'],
    [100, 100],
  ];
  const configurations = returns.map((_, i) => ({ varied: { hidden: [i], activation: 'relu' } }));
  const results = returns.flatMap((each, i) =>
    each.map((end, seed) => ({
      ...{ name: `${i + 1}-${seed}`, configuration: i + 1 },
      ...(typeof end === 'number' ? { status: 'finished', returnMean: end } : { status: end, message: 'Why.' }),
    })),
  );
  expect(formatRanking(rank({ configurations }, results), results).split('\n')).toEqual([
    'Rank  Config  hidden  activation  Return (IQM)  95% interval    Trials',
    '1     4       [3]     relu        100.0         100.0 to 100.0  2 finished',
    '2     2       [1]     relu        20.0          10.0 to 30.0    2 finished',
    '3     1       [0]     relu        500.0         -               1 finished, 1 diverged',
    '4     3       [2]     relu        -             -               1 diverged, 1 failed',
    '',
    '1-1 diverged: Why.',
    '3-0 failed: Why.',
    '3-1 diverged: Why.',
  ]);
});
