import { afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { builtInEnv, defineEnv } from '@rl/envs';
import { tensorAt } from '@rl/nn';
import { useRuntime } from '@rl/runtime';
import { decodeState } from '@rl/tensor';
import { defineAlgorithm, dqn, NO_STEP_LIMIT, planRun, ppo, train } from '../../index.js';
import ladder from '../../testing/ladder.mjs';
import { memoryStore } from '../../testing/memory-store.js';
import { corridor, TINY } from '../../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));
afterEach(() => jest.restoreAllMocks());

/** ppo, whose metric `left` is a schedule from 1 to 0. */
const gauged = defineAlgorithm({
  ...ppo.definition,
  build(task, options) {
    const parts = ppo.definition.build(task, options);
    const schedule = task.updateSchedule({ from: 1, to: 0 });
    const loss = (batch, rng, step) => ({
      ...parts.loss(batch, rng, step),
      metrics: { left: tensorAt(schedule, step) },
    });
    return { ...parts, loss };
  },
});

async function logged(run) {
  const entries = [];
  const agent = await train({ episodes: 2, ...run, loggers: [{ log: (entry) => void entries.push(entry) }] });
  return { ...agent, entries, left: entries.map(({ metrics }) => metrics.left) };
}

test('a solved corridor cools down and ends far below its cap, and can then be started from or made longer', async () => {
  const tensors = tf.memory().numTensors;
  const algorithm = gauged({ hidden: [8], epochs: 4, learningRate: { from: 0.01, to: 0 } });
  const run = { algorithm, env: corridor, checkpoints: memoryStore().options };
  const first = await logged({ ...run, steps: 6_400_000, stopAtPlateau: true });
  const { summary, entries, left, curve } = first;
  expect(summary).toMatchObject({ ending: 'plateau', returnMean: -5 });
  expect(summary.steps).toBeLessThan(60_000);
  expect(Math.min(entries.length, curve.length)).toBeGreaterThan(25);
  expect(left[entries.findIndex(({ isCoolingDown }) => isCoolingDown)]).toBeGreaterThan(0.95);
  expect(left.at(-1)).toBeLessThan(0.25);
  expect(entries.at(-1).steps).toBe(summary.steps);

  const again = await train({ algorithm, env: corridor, from: first, steps: 20_000, stopAtPlateau: true, episodes: 2 });
  expect(again.summary).toMatchObject({ ending: 'plateau', returnMean: -5 });

  const steps = summary.steps + 2048;
  const longer = await logged({ ...run, steps });
  expect(longer.summary).toMatchObject({ ending: 'steps', steps, returnMean: -5 });
  expect([longer.config.stopAtPlateau, tf.memory().numTensors]).toEqual([undefined, tensors]);
});

test('a run with a curriculum, novelty and a class as its state resumes to the same weights in its cool-down', async () => {
  const learningRate = { from: 0.02, to: 0 };
  const algorithm = ppo({ hidden: [16], envs: 8, stepsPerEnv: 16, batchSize: 64, epochs: 4, learningRate, novelty: 1 });
  const run = { algorithm, env: ladder({}), steps: 30_000, stopAtPlateau: true, episodes: 1, actions: 'greedy' };
  const { store } = memoryStore().options;
  const saveOne = (state) => void (state.budget.plateauAt && !store.load() && store.save(state));
  const whole = await train({ ...run, checkpoints: { store: { load() {}, save: saveOne }, seconds: 0 } });
  expect([whole.summary.ending, store.load().steps < whole.summary.steps]).toEqual(['plateau', true]);
  const resumed = await train({ ...run, checkpoints: { store } });
  expect(resumed.summary.weightsSha256).toBe(whole.summary.weightsSha256);
});

test('minutes are the only limit, steer the schedules, and count across resumes', async () => {
  // On this clock a step takes one second.
  let now = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => 1000 * now);
  const { observation, action } = corridor;
  const step = () => (now++, { reward: 0, terminated: false });
  const env = defineEnv({ observation, action, maxSteps: 5, reset: () => ({}), observe: () => [0], step });
  const algorithm = gauged({ ...TINY.ppo, stepsPerEnv: 15 });
  const run = { algorithm, env, logEvery: 30, checkpoints: memoryStore().options };
  const first = await logged({ ...run, minutes: 2 });
  expect(first).toMatchObject({ config: { steps: NO_STEP_LIMIT }, summary: { ending: 'minutes', steps: 120 } });
  expect([first.left, first.entries[0].totalSteps]).toEqual([[1, 0.75, 0.5, 0.25], 120]);
  await expect(logged({ ...run, minutes: 1 })).rejects.toThrow('has trained for 2 minutes already');
  const longer = await logged({ ...run, minutes: 4 });
  expect([longer.summary.steps, longer.left]).toEqual([240, [0.5, 0.375, 0.25, 0.125]]);
});

test('a finished run with a replay buffer goes on with all its steps, in a larger buffer', async () => {
  const { options: checkpoints, saved } = memoryStore();
  const run = { algorithm: dqn({ ...TINY.sac, prioritized: {}, updatesPerStep: 1 }), env: corridor, checkpoints };
  const first = await logged({ ...run, steps: 48 });
  await expect(train({ ...run, steps: 40 })).rejects.toThrow('has taken 48 steps already, but steps is 40');
  // With a limit in minutes too, the priorities' β and ε move from their own counters to the clock.
  const longer = await logged({ ...run, steps: 96, minutes: 60 });
  expect(longer.summary).toMatchObject({ ending: 'steps', steps: 96, updates: 80 });
  expect(longer.entries[0].steps).toBeGreaterThan(48);
  expect(longer.curve[0]).toEqual(first.curve[0]);
  const { storage } = decodeState(saved.at(-1)).parts.buffer;
  expect([storage.capacity, storage.contents.table.written > 90]).toEqual([96, true]);
});

test('stopAtReturn ends a run at the first entry that reaches it', async () => {
  const { summary, entries } = await logged({
    algorithm: ppo(TINY.ppo),
    env: corridor,
    steps: 3200,
    stopAtReturn: -30,
  });
  expect(summary.ending).toBe('until');
  expect(entries.map(({ episodes }) => episodes >= 20).indexOf(true)).toBe(entries.length - 1);
});

test('returns below full difficulty neither end a run nor make a best policy, and curriculum: false skips them', async () => {
  const { observation, action } = corridor;
  const env = defineEnv({
    ...{ observation, action, maxSteps: 1, parameters: { prize: { easy: 9, hard: 1 } }, successReturn: 1 },
    reset: (_, { prize }) => ({ prize }),
    observe: () => [0],
    step: ({ prize }) => ({ reward: prize, terminated: true }),
  });
  const offered = [];
  const store = { load() {}, save() {}, offer: ({ recentReturn }) => void offered.push(recentReturn) };
  const run = { algorithm: ppo(TINY.ppo), env, steps: 1600, stopAtReturn: 1, logEvery: 16, actions: 'greedy' };
  const { summary, entries } = await logged({ ...run, checkpoints: { store, seconds: 0 } });
  expect(summary).toMatchObject({ ending: 'until', difficulty: 1, returnMean: 1 });
  expect([entries[0].difficulty < 1, entries.at(-1).recentReturn, new Set(offered)]).toEqual([true, 1, new Set([1])]);
  const direct = await logged({ ...run, curriculum: false });
  expect([direct.summary.steps, direct.summary.difficulty, direct.entries[0].recentReturn]).toEqual([32, undefined, 1]);
});

test.each([
  [{ curriculum: false }, 'has no successReturn'],
  [{ minutes: 0 }, 'minutes must be'],
  [{ stopAtReturn: NaN }, 'stopAtReturn must be'],
  [{ stopAtPlateau: true, env: builtInEnv('TicTacToe-v0') }, 'does not suit self-play'],
])('a setting that makes no sense is refused (%#)', (change, message) =>
  expect(() => planRun({ algorithm: ppo(), env: corridor, ...change })).toThrow(message),
);
