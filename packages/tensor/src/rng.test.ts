import { expect, test } from '@jest/globals';
import { ndarray, Rng, UsageError, zeros } from './index.js';

const draws = (rng: Rng, count = 4) => Array.from({ length: count }, () => rng.bits());
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

test('follows xoshiro128** from the position 1, 2, 3, 4', () => {
  const rng = new Rng(0);
  rng.restoreState({ words: ndarray([1, 2, 3, 4, 0, 0], { dtype: 'int32' }) });
  expect(draws(rng, 5)).toEqual([11520, 0, 5927040, 70819200, 2031721883]);
});

test('a seed fixes the stream, and its high bits count', () => {
  expect(draws(new Rng(7))).toEqual(draws(new Rng(7)));
  expect(new Set([0, 1, 2 ** 32, 2 ** 53 - 1].map((seed) => draws(new Rng(seed)).join())).size).toBe(4);
});

test('a split depends on its labels and not on what has been drawn', () => {
  const used = new Rng(1);
  draws(used);
  expect(draws(used.split('env', 2))).toEqual(draws(new Rng(1).split('env', 2)));
  const labels: [string | number, ...(string | number)[]][] = [['ab'], ['a', 'b'], ['ba'], [''], [0], ['0'], [0, 0]];
  const streams = [new Rng(1), ...labels.map((label) => used.split(...label))].map((rng) => draws(rng).join());
  expect(new Set(streams).size).toBe(labels.length + 1);
});

test('rekey forgets the past', () => {
  const [a, b] = [new Rng(1), new Rng(2)];
  for (const rng of [a, b]) rng.rekey(-5, 9);
  expect(draws(a)).toEqual(draws(b));
  expect(draws(a.split('x'))).toEqual(draws(b.split('x')));
});

test('a restored generator continues, and splits, as the saved one does', () => {
  const [rng, other] = [new Rng(3), new Rng(4)];
  draws(rng);
  const saved = rng.saveState();
  const expected = draws(rng);
  other.restoreState(saved);
  expect(draws(other)).toEqual(expected);
  expect(draws(other.split(1))).toEqual(draws(rng.split(1)));
});

test('draws have the moments of their distributions', () => {
  const rng = new Rng(0);
  const many = (draw: () => number) => Array.from({ length: 100_000 }, draw);
  const uniform = many(() => rng.uniform(2, 4));
  expect(uniform.every((value) => value >= 2 && value < 4)).toBe(true);
  expect(mean(uniform)).toBeCloseTo(3, 2);
  const normal = many(() => rng.normal(1, 2));
  expect(mean(normal)).toBeCloseTo(1, 1);
  expect(Math.sqrt(mean(normal.map((value) => (value - 1) ** 2)))).toBeCloseTo(2, 1);
});

test.each([3, 3 * 2 ** 30, 3 * 2 ** 51])('integer(%d) does not favour small results', (count) => {
  const rng = new Rng(0);
  expect(mean(Array.from({ length: 100_000 }, () => Number(rng.integer(count) < count / 3)))).toBeCloseTo(1 / 3, 2);
});

test('shuffle reaches every order equally often', () => {
  const rng = new Rng(0);
  const counts = new Map<string, number>();
  for (let i = 0; i < 60_000; i++) {
    const order = rng.shuffle([0, 1, 2]).join();
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  expect(counts.size).toBe(6);
  for (const count of counts.values()) expect(count / 60_000).toBeCloseTo(1 / 6, 2);
});

test('refuses bad seeds, counts, labels and snapshots', () => {
  for (const seed of [-1, 0.5, NaN, 2 ** 53, '1', 1n]) expect(() => new Rng(seed as number)).toThrow(UsageError);
  for (const count of [0, 1.5, NaN]) expect(() => new Rng(0).integer(count)).toThrow('whole number of at least 1');
  expect(() => new Rng(0).split(-1)).toThrow('a label');
  expect(() => new Rng(0).restoreState({ words: zeros([6], 'int32') })).toThrow('all zeros');
  expect(() => new Rng(0).restoreState({ words: zeros([4], 'int32') })).toThrow('int32 [6] is needed');
});
