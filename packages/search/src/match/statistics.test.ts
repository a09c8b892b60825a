import { describe, expect, it } from '@jest/globals';
import { estimateElo, estimateShare, type Round } from './statistics.js';

const repeated = (count: number, points: number, finished = 2): Round[] => Array(count).fill({ points, finished });

/** The exact chance that the interval holds the true share, if a pair of games gives 0, 1 or 2 points with these chances. */
function coverage(pairs: number, chances: readonly number[]): number {
  const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
  const truth = chances[1] / 2 + chances[2];
  let covered = 0;
  for (let lost = 0; lost <= pairs; lost++) {
    for (let split = 0; lost + split <= pairs; split++) {
      const counts = [lost, split, pairs - lost - split];
      const { low, high } = estimateShare(
        counts.flatMap((count, points) => repeated(count, points)),
        2,
      );
      if (low > truth || high < truth) continue;
      covered += counts.reduce(
        (chance, count, i) => (chance * chances[i] ** count) / factorial(count),
        factorial(pairs),
      );
    }
  }
  return covered;
}

describe('the share of the points', () => {
  it('has the interval of Agresti and Coull if each round is won or lost', () => {
    // (15 + z²/2) / (20 + z²) = 0.70972, and z √(0.70972 · 0.29028 / 23.8415) = 0.18219.
    const { value, low, high } = estimateShare([...repeated(15, 2), ...repeated(5, 0)], 2);
    expect(value).toBe(0.75);
    expect(low).toBeCloseTo(0.52753, 4);
    expect(high).toBeCloseTo(0.89191, 4);
  });

  it('has a width when all rounds end alike', () => {
    // The exact bound for 100 wins in 100 is 0.025^(1/100) = 0.9638.
    expect(estimateShare(repeated(100, 2), 2)).toEqual({ value: 1, low: expect.closeTo(0.9556, 4), high: 1 });
    expect(estimateShare(repeated(100, 0), 2)).toEqual({ value: 0, low: 0, high: expect.closeTo(0.0444, 4) });
    expect(estimateShare(repeated(100, 1), 2).high).toBeCloseTo(0.5185, 4);
  });

  it.each([[[0.5, 0, 0.5]], [[0.25, 0.5, 0.25]], [[0.02, 0.9, 0.08]], [[0.01, 0.09, 0.9]], [[0.03, 0, 0.97]]])(
    'holds the truth about 95 times in 100 or more, with pairs of %j',
    (chances) => {
      expect(coverage(40, chances)).toBeGreaterThan(0.945);
    },
  );

  it('leaves out the games that did not end', () => {
    const played = [...repeated(3, 2), ...repeated(2, 0, 1)];
    expect(estimateShare(played, 2).value).toBe(0.75);
    expect(estimateShare([...played, ...repeated(50, 0, 0)], 2)).toEqual(estimateShare(played, 2));
    expect(estimateShare(repeated(5, 0, 0), 2)).toEqual({ value: NaN, low: 0, high: expect.closeTo(1, 9) });
  });
});

it('gives the lead in Elo points over one rival or several', () => {
  expect(estimateElo({ value: 10 / 11, low: 0.5, high: 1 }, 1)).toEqual({
    value: expect.closeTo(400),
    low: 0,
    high: Infinity,
  });
  expect(estimateElo({ value: 0.25, low: 0, high: 10 / 13 }, 3)).toEqual({
    value: 0,
    low: -Infinity,
    high: expect.closeTo(400),
  });
});
