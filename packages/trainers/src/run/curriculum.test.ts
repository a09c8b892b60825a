import { beforeAll, expect, test } from '@jest/globals';
import { useRuntime } from '@rl/runtime';
import { decodeState, encodeState } from '@rl/tensor';
import { impala, ppo, train } from '../index.js';
import ladder from '../testing/ladder.mjs';
import { Curriculum } from './curriculum.js';

beforeAll(() => useRuntime('wasm'));

/** One episode of each of `count` streams. */
const episodes = (count, value, difficulty = 0) =>
  Array.from({ length: count }, (_, streamId) => ({ return: value, length: 1, endStep: 1, streamId, difficulty }));

test('the difficulty rises once 70% of the environments have succeeded, however often a few of them do', () => {
  const curriculum = new Curriculum(0.7);
  for (let i = 0; i < 9; i++) curriculum.add(episodes(27, 1), 40);
  expect(curriculum.difficulty).toBe(0);
  curriculum.add(episodes(28, Math.fround(0.7)), 40);
  expect(curriculum.difficulty).toBe(0.1);
});

test('only episodes that began at the present difficulty count, against its own successReturn', () => {
  const curriculum = new Curriculum({ easy: 0, hard: -100 });
  curriculum.add(episodes(20, 0), 20);
  curriculum.add(episodes(20, 0), 20);
  curriculum.add(episodes(20, -11, 0.1), 20);
  expect(curriculum.difficulty).toBe(0.1);
  curriculum.add(episodes(20, -10, 0.1), 20);
  expect(curriculum.difficulty).toBe(0.2);
  for (let i = 0; i < 20; i++) curriculum.add(episodes(20, 0, curriculum.difficulty), 20);
  expect([curriculum.difficulty, curriculum.isComplete]).toEqual([1, true]);
});

test('a single environment needs 14 successes in its latest 20 episodes, also across a restore', () => {
  const [first, second] = [new Curriculum(1), new Curriculum(1)];
  for (const value of [1, ...Array(7).fill(0), ...Array(13).fill(1)]) first.add(episodes(1, value), 1);
  second.restoreState(decodeState(encodeState(first.saveState())));
  expect(second.difficulty).toBe(0);
  second.add(episodes(1, 1), 1);
  expect(second.difficulty).toBe(0.1);
});

const algorithm = ppo({ hidden: [4], envs: 8, stepsPerEnv: 16, batchSize: 128, epochs: 2, learningRate: 0.03 });
const RUN = { algorithm, env: ladder({}), steps: 6144, episodes: 2, actions: 'greedy' };

/** A store that keeps every checkpoint. */
function storeOf(saved, events = []) {
  const store = {
    load: () => saved.at(-1) && decodeState(saved.at(-1)),
    save: (state) => saved.push(encodeState(state)),
  };
  return { store, seconds: 0, onEvent: (event) => events.push(event) };
}
const risesIn = (checkpoint) => decodeState(checkpoint).parts.curriculum.rises;

test('a task that random play never solves is learned, to the same weights on workers and after a resume', async () => {
  const saved = [];
  const whole = await train({ ...RUN, checkpoints: storeOf(saved) });
  expect([whole.summary.returnMean, whole.summary.randomReturnMean, risesIn(saved.at(-1))]).toEqual([1, 0, 10]);
  expect((await train({ ...RUN, workers: 2 })).policy.program).toEqual(whole.policy.program);

  const events = [];
  const midway = saved.find((checkpoint) => risesIn(checkpoint) === 4);
  const resumed = await train({ ...RUN, checkpoints: storeOf([midway], events) });
  expect(resumed.policy.program).toEqual(whole.policy.program);
  expect(events.filter(({ kind }) => kind === 'warning')).toEqual([]);
});

test('workers that run free follow the difficulty', async () => {
  const saved = [];
  const free = impala({ hidden: [4], envs: 2, stepsPerEnv: 16 });
  const env = ladder({ successReturn: 0 });
  await train({ ...RUN, env, algorithm: free, workers: 1, steps: 2048, checkpoints: storeOf(saved) });
  expect(risesIn(saved.at(-1))).toBe(10);
});

test('actors on other machines are refused', async () => {
  await expect(train({ ...RUN, algorithm: impala(), remote: () => {} })).rejects.toThrow(
    'cannot follow a rising difficulty',
  );
});
