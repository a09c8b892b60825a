import { expect, test } from '@jest/globals';
import { formatRanking, rank } from './ranking.js';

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
    'Rank  Config  hidden  activation  Return (IQM)  Range           Trials',
    '1     4       [3]     relu        100.0         100.0 to 100.0  2 finished',
    '2     2       [1]     relu        20.0          10.0 to 30.0    2 finished',
    '3     1       [0]     relu        500.0         -               1 finished, 1 diverged',
    '4     3       [2]     relu        -             -               1 diverged, 1 failed',
    'The range is from the worst seed to the best. An interval needs 5 seeds or more.',
    '',
    '1-1 diverged: Why.',
    '3-0 failed: Why.',
    '3-1 diverged: Why.',
  ]);
});
