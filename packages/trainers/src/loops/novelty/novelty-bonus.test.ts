import { beforeAll, describe, expect, test } from '@jest/globals';
import { defineEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { bounded, categorical, composite, decodeState, encodeState, ndarray, unbounded } from '@rl/tensor';
import { algorithmNamed, ppo, train } from '../../index.js';
import { PartRegistry } from '../../model/registry.js';
import { openRun } from '../../testing/internals.js';
import mixed from '../../testing/mixed.mjs';
import shifts from '../../testing/shifts.mjs';
import { smallRun } from '../../testing/small-runs.js';
import { NoveltyBonus } from './novelty-bonus.js';
import { ObservationHasher } from './observation-hasher.js';

beforeAll(() => useRuntime('wasm'));

describe('the bonus', () => {
  function bonus(novelty = 1) {
    const group = { count: 1, observation: categorical(9), parts: new PartRegistry(), pick: (own) => own };
    return NoveltyBonus.of(group, { novelty, gamma: 0.75, normalizeReward: true }, { size: 0.5, halfLife: 100 });
  }

  /** One episode through these states. With `last`, it terminates with that reward. */
  function episode(id, states, { usual = 0, last = undefined, stream = 0 } = {}) {
    const column = (value) => ndarray(states.map((_, i) => [value(i === states.length - 1 && last !== undefined)]));
    const next = {
      observation: ndarray(states),
      reward: column((ends) => (ends ? last : usual)),
      terminated: column(Number),
    };
    return { streamId: column(() => stream), episodeId: column(() => id), next };
  }

  test('is 1/√n on the first visit of each episode, where n counts the episodes that have been there', () => {
    const counter = bonus();
    expect([...counter.observe(episode(0, [1, 2, 1])).data]).toEqual([1, 1, 0]);
    expect([...counter.observe(episode(0, [2, 3])).data]).toEqual([0, 1]);
    counter.observe(episode(1, [1]));
    counter.observe(episode(2, [1]));
    expect([...counter.observe(episode(2, [1, 4], { stream: 1 })).data]).toEqual([0.5, 1]);
  });

  // The mean novelty is ½ and the horizon 4 steps, so going on is worth 2.
  test.each([
    ['a reward', { last: 1 }, 2],
    ['the end of a cost', { usual: -1, last: -1 }, 2],
    ['a death', { last: 0 }, 0],
    ['a trap among costs', { usual: -0.01, last: -1 }, 0],
    ['the end of a reward for staying alive', { usual: 1, last: 1 }, 0],
  ])('of an ending with %s follows what the game thinks of it', (_, rewards, wanted) => {
    expect([...bonus().observe(episode(0, [1, 1, 2], rewards)).data]).toEqual([1, 0, wanted]);
  });

  test('halves with each halfLife episodes that score, and slowly without any', () => {
    const counter = bonus({ weight: 8, halfLife: 2 });
    expect(counter.weight).toBe(4);
    for (const id of [0, 1]) counter.observe(episode(id, [1], { last: 1 }));
    expect(counter.weight).toBe(2);
    counter.observe(episode(2, Array(8000).fill(1)));
    expect(counter.weight).toBe(1);
  });
});

test('nearby numbers hash alike in any unit, and other codes or places do not', () => {
  for (const unit of [1e-6, 1, 1e6]) {
    const board = bounded({ shape: [2], low: 0, high: 5, dtype: 'int32' });
    const hasher = new ObservationHasher(composite({ x: unbounded(), board }));
    const x = ndarray([0, 1, 0.001, 0.3, 0, 0].map((value) => value * unit));
    const batch = { x, board: ndarray([0, 5, 0, 5, 0, 5, 0, 5, 5, 0, 0, 4]) };
    hasher.hash(batch, 6);
    const hashes = [...hasher.hash(batch, 6)];
    expect(hashes.map((hash) => hashes.indexOf(hash))).toEqual([0, 1, 0, 3, 4, 5]);
  }
});

/** One action of three leads on, and the others lead back to the start. Random play opens it once in 3¹⁸ tries. */
const lock = (reward = 1, length = 18) =>
  defineEnv({
    observation: categorical(length + 1),
    action: categorical(3),
    maxSteps: 30,
    reset: () => ({ at: 0 }),
    observe: ({ at }) => at,
    step(state, action) {
      state.at = action === state.at % 3 ? state.at + 1 : 0;
      return { reward: state.at === length ? reward : 0, terminated: state.at === length };
    },
  });

const weightsOf = async (run) => (await train({ ...run, episodes: 1 })).summary.weightsSha256;

describe('a run', () => {
  test.each([
    ['ppo', { hidden: [32], epochs: 4, stepsPerEnv: 32, learningRate: 3e-3, entropyWeight: 0.01 }, 30_000],
    ['dqn', { hidden: [32], batchSize: 32, updatesPerStep: 0.25, learningRate: 3e-3, gamma: 0.9 }, 15_000],
  ])(
    'of %s opens a lock only with the bonus, which it logs and leaves out of its returns',
    async (name, more, steps) => {
      const run = (novelty, loggers) =>
        train({ algorithm: algorithmNamed(name, { ...more, novelty }), env: lock(), steps, episodes: 5, loggers });
      const log = [];
      expect((await run(1, [{ log: (entry) => void log.push(entry) }])).summary.returnMean).toBe(1);
      const bonuses = log.map(({ metrics }) => metrics.novelty ?? 0);
      expect(bonuses.at(-1)).toBeLessThan(Math.max(...bonuses) / 2);
      expect(log[1].recentReturn).toBe(0);
      expect((await run(null)).summary.returnMean).toBe(0);
    },
  );

  test.each(['ppo', 'dqn'])('of %s learns the same in any unit of reward', async (name) => {
    const run = (reward, novelty = 1) => weightsOf(smallRun(name, lock(reward, 3), { novelty }));
    const plain = await run(1);
    expect(await run(2 ** 20)).toBe(plain);
    expect(await run(1, 2)).not.toBe(plain);
  });

  test.each([
    ['ppo', { pixels: true, mask: true }, { imageEncoder: null }],
    ['dqn', { groups: { a: 2, b: 1 } }, { nSteps: 2, hidden: [] }],
    ['vdn', { groups: { a: 2 } }, { memory: { size: 3, sequenceLength: 2 }, nSteps: 2, normalizeReward: false }],
  ])('of %s on %j continues exactly', async (name, kind, more) => {
    const request = smallRun(name, mixed(kind), { ...more, novelty: 1 });
    const [whole, resumed] = [openRun(request), openRun(request)];
    await resumed.restore(decodeState(encodeState(await whole.runTo(48))));
    const ends = [encodeState(await resumed.runTo(96)), encodeState(await whole.runTo(96))];
    expect(Buffer.compare(ends[0], ends[1])).toBe(0);
    await Promise.all([whole.close(), resumed.close()]);
  });

  test('counts nothing that absent agents see or earn', async () => {
    const run = (noise) => weightsOf(smallRun('ippo', shifts({ noise }), { novelty: 1 }));
    expect(await run(3)).toBe(await run(0));
  });

  test('refuses a weight of 0, and a bonus offline', () => {
    expect(() => ppo({ novelty: 0 })).toThrow('novelty');
    expect(() => algorithmNamed('bc', { novelty: 1 })).toThrow('novelty');
  });
});
