import { beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { GuardError, useRuntime } from '@rl/runtime';
import { binary, bounded, categorical, composite, isNdArray, unbounded, UsageError } from '@rl/tensor';
import { builtInTensorEnv, defineTensorEnv } from '@rl/tensor-envs';
import { onRuntimes } from '../../../../../testing/runtimes.js';
import { a2c, defineAlgorithm, impala, planRun, ppo, pqn, tensorEnvReason, train } from '../../index.js';
import { checkRoom } from '../../run/limits.js';
import { openRun } from '../../testing/internals.js';
import { memoryStore } from '../../testing/memory-store.js';

const SMALL = { hidden: [4], envs: 3, stepsPerEnv: 8, epochs: 2, batchSize: 24 };
const cartPole = builtInTensorEnv('TensorCartPole-v1');

/** The same rules, behind a wrapper. */
const asOrdinary = (env) => ({ ...env, create: (rng) => env.create(rng) });

/** Every kind of observation. The rules draw, and a seed gives both ways the same draws. */
const rich = defineTensorEnv({
  observation: composite({
    far: unbounded({ shape: [2] }),
    kind: categorical(4),
    board: unbounded({ shape: [2, 2] }),
    things: unbounded({ shape: [3, 2] }),
    actionMask: binary({ shape: [3] }),
  }),
  action: categorical(3),
  maxSteps: 5,
  reset: (rng, count) => ({ x: rng.normal([count, 6]) }),
  observe({ x }) {
    const column = (i, length = 1) => tf.slice(x, [0, i], [-1, length]);
    const isUp = tf.greater(column(0), 0);
    const things = tf.reshape(x, [-1, 3, 2]);
    return {
      far: tf.add(tf.mul(column(0, 2), 30), 500),
      kind: tf.cast(tf.squeeze(isUp, [1]), 'int32'),
      board: tf.reshape(column(2, 4), [-1, 2, 2]),
      things: tf.where(tf.greater(tf.sum(things, 2, true), 0), things, 0),
      actionMask: tf.concat([isUp, tf.logicalNot(isUp), tf.logicalOr(isUp, tf.logicalNot(isUp))], 1),
    };
  },
  step({ x }, action, rng, count) {
    const push = tf.cast(action, 'float32');
    const next = tf.add(x, tf.sub(rng.normal([count, 6]), tf.expandDims(tf.mul(push, 0.1), 1)));
    const total = tf.sum(next, 1);
    const info = { push, rare: tf.where(tf.greater(total, 2), total, NaN) };
    return { state: { x: next }, reward: tf.mul(tf.add(total, push), 50), terminated: tf.greater(total, 3), info };
  },
});

/** It observes its last action. */
const echo = (reward = (action) => action) =>
  defineTensorEnv({
    observation: unbounded({ shape: [1] }),
    action: bounded({ shape: [1], low: 20, high: 24 }),
    maxSteps: 6,
    reset: (_, count) => ({ last: tf.fill([count, 1], 22), time: tf.zeros([count, 1]) }),
    observe: ({ last }) => last,
    step: ({ time }, action) => ({
      state: { last: action, time: tf.add(time, 1) },
      reward: reward(action, time),
      terminated: tf.less(action, 0),
    }),
  });

/** Each number of a state or a log, by its path. */
function numbersOf(value, path = '') {
  if (isNdArray(value)) return numbersOf([...value.data], path);
  if (typeof value !== 'object' || value === null) return [[path, value]];
  return Object.entries(value).flatMap(([key, entry]) => numbersOf(entry, `${path}/${key}`));
}

function expectAlike(actual, expected, tolerance) {
  const [given, wanted] = [actual, expected].map((value) => new Map(numbersOf(value)));
  expect([...given.keys()].sort()).toEqual([...wanted.keys()].sort());
  const isNear = (a, b) => a === b || Math.abs(a - b) <= tolerance * Math.max(Math.abs(b), 1);
  expect([...wanted].flatMap(([path, x]) => (isNear(given.get(path), x) ? [] : [[path, given.get(path), x]]))).toEqual(
    [],
  );
}

/** A run's log, and its last checkpoint. */
async function logged(run) {
  const memory = memoryStore();
  const entries = [];
  const log = ({ seconds: _, ...entry }) => void entries.push(entry);
  const agent = await train({
    episodes: 1,
    actions: 'greedy',
    ...run,
    loggers: [{ log }],
    checkpoints: memory.options,
  });
  return { agent, entries, checkpoint: memory.options.store.load(), memory };
}

describe('on wasm', () => {
  beforeEach(() => useRuntime('wasm'));

  test('where no action is drawn, it learns and logs what the ordinary loop does', async () => {
    const inputs = {
      'observation.board': { as: 'board', codes: [[]] },
      'observation.things': { as: 'list', padding: 0 },
    };
    const memory = { cell: 'gru', size: 4, sequenceLength: 4 };
    const run = { algorithm: pqn({ ...SMALL, epsilon: 0, memory, inputs }), steps: 120 };
    const tensors = tf.memory().numTensors;
    const fused = await logged({ ...run, env: rich });
    expect(tf.memory().numTensors).toBe(tensors);
    const ordinary = await logged({ ...run, env: asOrdinary(rich) });
    expect(fused.agent.choices).toEqual([{ settings: ['env'], message: expect.stringContaining('one call') }]);
    expect(ordinary.agent.choices).toEqual([]);
    expect(Object.keys(fused.entries.at(-1).info)).toEqual(['push.last', 'push.sum', 'rare.last', 'rare.sum']);
    expectAlike(fused.entries, ordinary.entries, 1e-3);

    const learned = ({ checkpoint: { parts, curve, budget }, agent }) => {
      // An encoder may hold its variance in any unit.
      const isCompared = (name) => !['source', 'shuffling'].includes(name) && !name.endsWith('encoder');
      const { low, high } = Object.fromEntries(
        ['low', 'high'].map((key) => [key, parts.encoder[`observation.kind.${key}`]]),
      );
      const seen = {
        far: [510, 480],
        kind: 3,
        board: [1, 0, 2, -1],
        things: [1, 2, 0, 0, 0, 0],
        actionMask: [1, 0, 1],
      };
      const kept = Object.entries(parts).filter(([name]) => isCompared(name));
      return { parts: Object.fromEntries(kept), low, high, curve, budget, value: agent.value(seen) };
    };
    expectAlike(learned(fused), learned(ordinary), 1e-3);
  });

  test('actions are rescaled and clipped for the environment, and learned from as they were drawn', async () => {
    const algorithm = ppo({
      ...SMALL,
      envs: 64,
      batchSize: 512,
      epochs: 1,
      initialScale: 100,
      normalizeObservation: false,
    });
    const { entries } = await logged({ algorithm, env: echo((action) => tf.abs(tf.sub(action, 22))), steps: 512 });
    // Nearly every action lies on a bound.
    expect(entries[0].recentReturn).toBeGreaterThan(11.5);
    expect(entries[0].recentReturn).toBeLessThanOrEqual(12);
    expect(entries[0].metrics.klApprox).toBeCloseTo(0, 6);
  });

  test("exploration follows the run's steps, and each environment has its own draws", async () => {
    const env = defineTensorEnv({
      observation: unbounded({ shape: [1] }),
      action: categorical(2),
      maxSteps: 1,
      reset: (_, count) => ({ x: tf.zeros([count, 1]) }),
      observe: ({ x }) => x,
      step: (state, action) => ({ state, reward: tf.cast(action, 'float32'), terminated: tf.less(action, 0) }),
    });
    const algorithm = pqn({
      ...SMALL,
      envs: 1000,
      stepsPerEnv: 2,
      batchSize: 2000,
      learningRate: 1e-12,
      epsilon: { from: 1, to: 0 },
    });
    const { agent } = await logged({ algorithm, env, steps: 4000 });
    const greedy = agent.act([0]);
    const others = agent.curve.map(({ returnMean }) => Math.abs(returnMean - greedy));
    expectAlike(others, [0.5, 0.375, 0.25, 0.125], 0.05);
  });

  test('a stopped run resumes to the same bits, and also as an ordinary one', async () => {
    const algorithm = ppo({ ...SMALL, batchSize: 8, memory: { cell: 'gru', size: 4, sequenceLength: 4 }, inputs: {} });
    const run = { algorithm, env: rich, steps: 96 };
    const whole = openRun(run);
    const halfway = await whole.runTo(48);
    const resumed = openRun({ ...run, seed: 1 });
    await resumed.restore(halfway);
    expect(await resumed.runTo(96)).toEqual(await whole.runTo(96));

    const ordinary = openRun({ ...run, env: asOrdinary(rich) });
    await ordinary.restore(halfway);
    const { source, ...parts } = await ordinary.runTo(48);
    expect({ ...parts, source: halfway.source }).toEqual(halfway);
    await resumed.restore({ ...parts, source });
    expect((await resumed.runTo(72)).source.steps).toBe(72);
    await Promise.all([whole, resumed, ordinary].map((opened) => opened.close()));
  });

  test('a run from an earlier one takes over its statistics', async () => {
    const run = { algorithm: a2c({ hidden: [4], envs: 3, stepsPerEnv: 8 }), env: echo(), steps: 24 };
    const earlier = await logged(run);
    const { checkpoint } = await logged({ ...run, from: earlier.agent, seed: 1 });
    const [before, after] = [earlier.checkpoint, checkpoint].map(({ parts }) => parts['moments/observation']);
    expect(after.count).toBe(20_024);
    expectAlike([after.mean, after.variance], [before.mean, before.variance], 5e-3);
  });

  test('a loss that is not finite names its update', async () => {
    const { definition } = ppo;
    const fragile = defineAlgorithm({
      ...definition,
      name: 'fragile',
      build(task, options) {
        const parts = definition.build(task, options);
        const loss = (batch, rng, step) => {
          const { losses } = parts.loss(batch, rng, step);
          return { losses: { ...losses, broken: tf.where(tf.equal(step, tf.scalar(10, 'int32')), NaN, 0) } };
        };
        return { ...parts, loss };
      },
    });
    const failure = train({ algorithm: fragile({ ...SMALL, batchSize: 8 }), env: echo(), steps: 96 });
    await expect(failure).rejects.toThrow(GuardError);
    await expect(failure).rejects.toThrow(/update 11\. The loss is not finite/);
  });

  test("a reward that is not finite is the environment's fault, and the rounds before it are saved", async () => {
    const env = echo((action, time) => tf.div(action, tf.sub(time, 5)));
    const memory = memoryStore();
    const algorithm = ppo({ ...SMALL, stepsPerEnv: 2, batchSize: 6 });
    const failure = train({ algorithm, env, steps: 96, checkpoints: memory.options });
    await expect(failure).rejects.toThrow(UsageError);
    await expect(failure).rejects.toThrow('reward is NaN or infinite');
    expect(memory.events).toEqual([expect.objectContaining({ kind: 'saved', steps: 12 })]);
  });

  test('the run says what keeps it from one call', async () => {
    const told = (request) =>
      tensorEnvReason({ env: cartPole, ...request }, planRun({ env: cartPole, ...request }))?.message;
    expect(told({ algorithm: impala() })).toContain('one call');
    expect(told({ algorithm: ppo(), workers: 1 })).toContain('since it runs on workers');
    expect(told({ algorithm: ppo(), shards: 2 })).toContain('since shards');
    expect(told({ algorithm: ppo(), env: asOrdinary(cartPole) })).toBeUndefined();
    const { agent } = await logged({ algorithm: ppo({ ...SMALL, novelty: 1 }), env: cartPole, steps: 24 });
    expect(agent.choices.at(-1).message).toContain('since novelty');
    await useRuntime('tfjs-cpu');
    expect(told({ algorithm: ppo() })).toContain('since tfjs-cpu compiles nothing');
  });

  test('states that cannot fit in memory are refused', () => {
    const env = defineTensorEnv({
      observation: unbounded({ shape: [1] }),
      action: categorical(2),
      reset: (rng, count) => ({ map: rng.uniform([count, 2 ** 20]) }),
      observe: ({ map }) => tf.mean(map, 1, true),
      step: (state, action) => ({ state, reward: tf.cast(action, 'float32'), terminated: tf.less(action, 1) }),
    });
    const request = { algorithm: ppo({ envs: 2 ** 18, stepsPerEnv: 1 }), env };
    expect(() => checkRoom(planRun(request), request)).toThrow(/needs at least .* Lower envs\.$/);
  });
});

onRuntimes(['native', 'wasm'], (runtime) => {
  beforeAll(() => useRuntime(runtime, { threads: 1 }));

  test('ppo balances the tensor CartPole for all 500 steps', async () => {
    const learningRate = { from: 0.01, to: 0 };
    const algorithm = ppo({
      hidden: [16],
      envs: 32,
      epochs: 4,
      batchSize: 256,
      lambda: 0.95,
      clipEpsilon: 0.2,
      learningRate,
    });
    const { summary } = await train({ algorithm, env: cartPole, steps: 120_000, episodes: 5, actions: 'greedy' });
    expect(summary.returnMean).toBe(500);
  });
});

onRuntimes(['cuda'], () => {
  test('a few iterations give what they do on native', async () => {
    const after = async (runtime) => {
      await useRuntime(runtime);
      const run = openRun({ algorithm: ppo({ ...SMALL, batchSize: 12 }), env: cartPole });
      const state = await run.runTo(96);
      await run.close();
      return state;
    };
    expectAlike(await after('cuda'), await after('native'), 1e-4);
  });
});
