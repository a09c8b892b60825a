import { describe, expect, test } from '@jest/globals';
import { assertAllClose, ndarray, Rng, type TensorDict } from '@rl/tensor';
import { inMemory, keepBest, nStepReturns, prioritized, replayBuffer, slices, uniform } from '../index.js';
import { withoutReplacement, type ReplayBuffer, type Sampler, type Writer } from '../index.js';
import { rowsOf, valuesOf } from '../testing/steps.js';

function make(capacity: number, sampler: Sampler, rows?: TensorDict, writer?: Writer): ReplayBuffer {
  const buffer = replayBuffer({ storage: inMemory({ capacity }), sampler, writer, batchSize: 4, rng: new Rng(0) });
  if (rows) buffer.extend(rows);
  return buffer;
}
const counting = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

describe('frequencies', () => {
  const DRAWS = 100_000;
  const priorities = counting(70).map((i) => (i % 9 === 0 ? 0 : 1 + (i % 13) ** 2));
  // Seven episodes of ten steps, so a slice of three can start at the first eight steps of each.
  const rows = rowsOf({ episodeId: counting(70).map((i) => Math.floor(i / 10)) });
  const fits = (i: number): number => Number(i % 10 < 8);
  const starts = prioritized({ alpha: 0.5, epsilon: 0 });

  test.each<[string, Sampler, number, (i: number) => number]>([
    ['uniform', uniform(), 1, () => 1],
    ['prioritized', starts, 1, (i) => Math.sqrt(priorities[i])],
    ['slices', slices({ length: 3 }), 3, fits],
    ['prioritized slices', slices({ length: 3, starts }), 3, (i) => fits(i) * Math.sqrt(priorities[i])],
  ])('%s: they match the probabilities', (name, sampler, length, massOf) => {
    const buffer = make(100, sampler, rows);
    if (name.startsWith('prioritized')) buffer.updatePriorities(buffer.ids(), priorities);
    const counts = new Array<number>(70).fill(0);
    buffer.sample({ batchSize: DRAWS }).ids.forEach((id, row) => row % length === 0 && counts[id]++);
    const total = counting(70).reduce((sum, i) => sum + massOf(i), 0);
    const expected = counting(70).map((i) => (DRAWS * massOf(i)) / total);
    expect(counts.filter((count, i) => expected[i] === 0 && count > 0)).toEqual([]);
    const chiSquare = counts.reduce(
      (sum, count, i) => sum + (expected[i] && (count - expected[i]) ** 2 / expected[i]),
      0,
    );
    const freedom = expected.filter(Boolean).length - 1;
    expect(chiSquare).toBeLessThan(freedom + 4 * Math.sqrt(2 * freedom));
  });

  test('withoutReplacement: every order is as likely as any other', () => {
    const buffer = make(3, withoutReplacement(), rowsOf({ x: [0, 1, 2] }));
    const counts = new Map<string, number>();
    for (let pass = 0; pass < 1800; pass++) {
      const order = buffer.sample().ids.join('');
      counts.set(order, (counts.get(order) ?? 0) + 1);
    }
    assertAllClose([...counts.values()], new Array(6).fill(300), { atol: 64 });
  });
});

describe('withoutReplacement', () => {
  const rows = rowsOf({ x: counting(10) });

  test('iteration is one pass, with a short last batch', () => {
    const buffer = make(10, withoutReplacement(), rows);
    const passes = [0, 1].map(() => [...buffer].map(({ ids }) => Array.from(ids)));
    expect(passes.map((pass) => pass.map((ids) => ids.length))).toEqual([
      [4, 4, 2],
      [4, 4, 2],
    ]);
    expect(passes.map((pass) => pass.flat().sort())).toEqual([counting(10), counting(10)]);
    expect(passes[0]).not.toEqual(passes[1]);
  });

  test('dropLast skips the short batch', () => {
    const buffer = make(10, withoutReplacement({ dropLast: true }), rows);
    expect([...buffer].map(({ ids }) => ids.length)).toEqual([4, 4]);
    expect(() => buffer.sample({ batchSize: 11 })).toThrow(/needs 11 items, but the buffer has 10/);
  });

  test('memory is reused again after a short batch', () => {
    const buffer = make(10, withoutReplacement(), rows);
    const first = buffer.sample();
    const short = buffer.sample({ into: buffer.sample({ into: first }) });
    expect(short.batch.batchShape).toEqual([2]);
    expect(buffer.sample({ into: short })).toBe(first);
  });
});

describe('prioritized', () => {
  const two = (options: Parameters<typeof prioritized>[0]): ReplayBuffer => {
    const buffer = make(4, prioritized(options));
    buffer.extend(rowsOf({ x: [0, 1] }), { priorities: [1, 4] });
    return buffer;
  };

  test('empty slots do not count as the least priority', () => {
    const { probability, weight } = two({ alpha: 1, beta: 1, epsilon: 0 }).priorities([0, 1]);
    expect([...probability, ...weight]).toEqual([0.2, 0.8, 1, 0.25]);
  });

  test.each([NaN, -1, Infinity, 1e308, '2', undefined])('the priority %s fails whole', (bad) => {
    const buffer = two({ alpha: 1 });
    const before = [buffer.saveState(), buffer.priorities([0, 1])];
    const priorities = [7, bad as number];
    expect(() => buffer.updatePriorities([0, 1], priorities)).toThrow(`priority 1 is ${bad}`);
    expect(() => buffer.extend(rowsOf({ x: [2, 3] }), { priorities })).toThrow(`priority 1 is ${bad}`);
    expect([buffer.saveState(), buffer.priorities([0, 1])]).toEqual(before);
  });

  test('wrong ids fail whole', () => {
    const buffer = two({});
    for (const id of [2, 4, -1, 0.5, NaN])
      expect(() => buffer.updatePriorities([0, id], [9, 9])).toThrow(/ever had the id/);
    expect(() => buffer.updatePriorities([0, 1], [9])).toThrow(/2 ids but 1 priorities/);
    expect(Array.from(buffer.priorities([0, 1]).priority)).toEqual([1, 4]);
  });

  test('a priority of 0 counts as ε, once', () => {
    const buffer = two({ alpha: 1, beta: 1, epsilon: 0.5 });
    buffer.updatePriorities([0], ndarray([[0]]));
    buffer.restoreState(buffer.saveState());
    const { priority, probability, weight } = buffer.priorities([0, 1]);
    expect([...priority, ...probability, ...weight]).toEqual([0, 4, 0.1, 0.9, 1, 1 / 9]);
  });

  test('with every priority 0 and no ε, sampling says so', () => {
    const buffer = two({ epsilon: 0 });
    buffer.updatePriorities([0, 1], [0, 0]);
    expect(() => buffer.sample()).toThrow(/every priority is 0/);
  });

  test('the last duplicate wins, and a new item gets the highest so far unless it brings its own', () => {
    const buffer = two({});
    buffer.updatePriorities([1, 1], [3, 2]);
    buffer.add(rowsOf({ x: [2] }).index(0));
    buffer.add(rowsOf({ x: [3] }).index(0), { priority: 0.5 });
    expect(Array.from(buffer.priorities(buffer.ids()).priority)).toEqual([1, 2, 4, 0.5]);
  });

  test('an update for an item that has been replaced is dropped and counted', () => {
    const buffer = make(2, prioritized(), rowsOf({ x: [0, 1] }));
    buffer.extend(rowsOf({ x: [2] }));
    expect([buffer.updatePriorities([0], [0.01]), buffer.droppedUpdates]).toEqual([1, 1]);
    expect(buffer.priorities([2]).priority[0]).toBe(1);
  });

  test('β follows its schedule by samples, across a restore', () => {
    const options = { alpha: 1, epsilon: 0, beta: { from: 0, to: 1, steps: 2 } };
    const leastWeight = (buffer: ReplayBuffer): number => Math.min(...buffer.sample({ batchSize: 50 }).weights!);
    const [buffer, copy] = [two(options), two(options)];
    expect(leastWeight(buffer)).toBe(1);
    copy.restoreState(buffer.saveState());
    expect([0, 1, 2].map(() => leastWeight(copy))).toEqual([0.5, 0.25, 0.25]);
  });

  test('options are checked, and can be read back', () => {
    expect(prioritized().options).toEqual({ alpha: 0.6, beta: 0.4, epsilon: 1e-6 });
    expect(() => prioritized({ alpha: -1 })).toThrow(/alpha/);
    expect(() => prioritized({ beta: { from: 0.4, to: 2, steps: 9 } })).toThrow(/beta\.to/);
    expect(() => prioritized({ eps: 0 } as never)).toThrow(/Did you mean "epsilon"/);
  });
});

describe('slices', () => {
  /** Every slice that can be drawn, as its values of `x`. */
  function allSlices(buffer: ReplayBuffer): string[] {
    const { batch } = buffer.sample({ batchSize: 200 });
    const [count, length] = batch.batchShape;
    const values = valuesOf(batch, 'x');
    return [...new Set(counting(count).map((i) => values.slice(i * length, (i + 1) * length).join(' ')))].sort();
  }
  const pairs = slices({ length: 2 });

  test.each<[string, Record<string, number[]>]>([
    ['episodeId', { episodeId: [0, 0, 0, 0, 1, 1, 1, 1] }],
    ['next.done', { streamId: new Array(8).fill(0), done: [0, 0, 0, 1, 0, 0, 0, 0] }],
    ['isFirst', { streamId: new Array(8).fill(0), isFirst: [1, 0, 0, 0, 1, 0, 0, 0] }],
    ['stepCount', { streamId: new Array(8).fill(0), stepCount: [0, 1, 2, 3, 0, 1, 2, 3] }],
  ])('going by %s, a slice may wrap but never joins the newest step to the oldest', (_, keys) => {
    const buffer = make(6, pairs, rowsOf({ x: [10, 11, 12, 13, 20, 21, 22, 23], ...keys }));
    expect(valuesOf(buffer.get(buffer.ids()), 'x')).toEqual([22, 23, 12, 13, 20, 21]);
    expect(allSlices(buffer)).toEqual(['12 13', '20 21', '21 22', '22 23']);
  });

  test.each(['streamId', 'episodeId'])('environments that are added a step at a time are told apart by %s', (key) => {
    const buffer = make(8, pairs, rowsOf({ x: [10, 20], [key]: [0, 1] }));
    buffer.extend(rowsOf({ x: [11, 21], [key]: [0, 1] }));
    expect(allSlices(buffer)).toEqual(['10 11', '20 21']);
  });

  test("n-step rows stay linked up to their episode's real end", () => {
    const rows = rowsOf({ x: [1, 2, 3, 4], streamId: [0, 0, 0, 0], done: [0, 0, 1, 0], 'next.reward': [0, 0, 0, 0] });
    expect(allSlices(make(8, pairs, nStepReturns(rows, { gamma: 1, steps: 3 })))).toEqual(['1 2', '2 3']);
  });

  test('what cannot work is refused', () => {
    const short = make(8, slices({ length: 4 }), rowsOf({ episodeId: [0, 0, 0, 1, 1] }));
    expect(() => short.sample()).toThrow(/slices of 4 steps are longer than any stored trajectory; the longest has 3/);
    expect(() => short.extend(rowsOf({ episodeId: [1, NaN] }))).toThrow(/episodeId is NaN in row 1/);
    expect(short.size).toBe(5);
    expect(() => make(3, slices({ length: 4 }))).toThrow(/never fit/);
    expect(() => make(8, pairs, rowsOf({ x: [1] }))).toThrow(/need a streamId or an episodeId/);
    expect(() => make(8, pairs, rowsOf({ episodeId: [1] }), keepBest({ key: 'episodeId' }))).toThrow(
      /need a stepCount/,
    );
    expect(() => slices({ length: 2, starts: withoutReplacement() })).toThrow(/uniform\(\) or prioritized\(\)/);
  });
});

test("a user's own sampler works like a built-in one", () => {
  const newest: Sampler = {
    name: 'newest',
    options: {},
    attach: (contents) => ({
      draw: (batchSize) => ({
        slots: new Int32Array(batchSize).fill((contents.written - 1) % contents.capacity),
        batchShape: [batchSize],
      }),
      saveState: () => ({}),
      restoreState: () => undefined,
    }),
  };
  expect(valuesOf(make(3, newest, rowsOf({ x: counting(5) })).sample().batch, 'x')).toEqual([4, 4, 4, 4]);
});
