import { beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { nStepWindow } from '@rl/buffers';
import { collector, programPolicy, randomPolicy } from '@rl/collectors';
import { withNStepReturns } from '@rl/objectives';
import { tensorRng, toArrays, toTensors, useRuntime, withGradients } from '@rl/runtime';
import { assertAllClose, assertEqual, ndarray, Rng, TensorDict } from '@rl/tensor';
import { algorithmNamed, bc, dqn, ppo, train } from '../index.js';
import { StoredSequences } from '../loops/stored-sequences.js';
import cue from '../testing/cue.mjs';
import mixed from '../testing/mixed.mjs';
import { smallRun } from '../testing/small-runs.js';
import { groupSteps, lossRows } from '../agents/rows.js';
import { GroupTask } from '../loops/group-task.js';
import { agentsFor } from '../testing/internals.js';

beforeAll(() => useRuntime('wasm'));

const scoreOf = async (algorithm, steps) =>
  (await train({ algorithm, env: cue, steps, episodes: 400 })).summary.returnMean;
const randomSteps = (env, stepsPerEnv) => {
  using source = collector({ env, policy: randomPolicy(env.action), envs: 2, stepsPerEnv, rng: new Rng(0) });
  return source.collect();
};

describe('on a task that needs memory', () => {
  const hidden = [16];

  test.each(['gru', 'lstm', 'transformer'])('ppo with %s scores 90%%', async (cell) => {
    expect(await scoreOf(ppo({ hidden, memory: { cell, size: 16 } }), 20_000)).toBeGreaterThanOrEqual(0.9);
  });

  test('so does dqn, with burn-in', async () => {
    expect(await scoreOf(dqn({ hidden, memory: { size: 16 } }), 8000)).toBeGreaterThanOrEqual(0.9);
  });

  test('so does bc, from the play of one who knows the sign', async () => {
    const { observation, action } = cue;
    const batch = randomSteps(cue, 300).reshape([-1]);
    let sign = 0;
    for (const [i, isFirst] of batch.fields.isFirst.data.entries()) {
      if (isFirst) sign = Number(batch.fields.observation.data[2 * i] > 0);
      batch.fields.action.data[i] = sign;
    }
    const dataset = {
      observation,
      action,
      steps: batch.size,
      [Symbol.asyncIterator]: async function* () {
        yield batch;
      },
    };
    const algorithm = bc({ hidden, batchSize: 64, learningRate: 0.01, memory: { size: 8 } });
    expect((await train({ algorithm, env: cue, dataset, steps: 200 })).summary.returnMean).toBeGreaterThanOrEqual(0.9);
  });

  test('ppo without memory stays at chance', async () => {
    expect(Math.abs((await scoreOf(ppo({ hidden }), 20_000)) - 0.5)).toBeLessThan(0.08);
  });
});

describe.each([
  ['gru', {}, {}],
  ['lstm', { groups: { a: 2, b: 3 }, action: 'composite', mask: true }, { sharedWeights: false }],
  ['transformer', { groups: { a: 2 } }, {}],
])('with %s and %j', (cell, task, more) => {
  const run = (changes) =>
    smallRun('ppo', mixed(task), { stepsPerEnv: 8, memory: { cell, size: 5, sequenceLength: 4 }, ...more, ...changes });

  test('sequences give the probabilities that the collector got step by step', async () => {
    const changes = [];
    const onProgress = ({ metrics }) =>
      void changes.push(...Object.entries(metrics).filter(([key]) => /klApprox/.test(key)));
    await train({ ...run({ learningRate: 0, batchSize: 24 }), onProgress });
    expect(changes.length).toBeGreaterThan(0);
    for (const [, change] of changes) expect(change).toBeCloseTo(0, 6);
  });

  test('workers learn the same weights as one thread', async () => {
    const [alone, shared] = [await train(run()), await train({ ...run(), workers: 2 })];
    expect(shared.summary.weightsSha256).toBe(alone.summary.weightsSha256);
  });
});

test('an agent remembers until it is reset, and acts as it does in a collector', async () => {
  const env = mixed({ action: 'bounded' });
  const agent = await train({ ...smallRun('ppo', env, { memory: 'lstm' }), actions: 'greedy' });
  using policy = programPolicy(agent.policy.program, { action: env.action });
  using source = collector({ env, policy, stepsPerEnv: 20, rng: new Rng(0) });
  const { observation, isFirst, action } = source.collect().fields;
  const replayed = (resets) =>
    [...observation.number.data].flatMap((number, i) => {
      if (resets && isFirst.data[i]) agent.reset();
      return [...agent.act({ number: [number] })];
    });
  expect(replayed(true)).toEqual([...action.data]);
  expect(replayed(false)).not.toEqual([...action.data]);
});

describe('sequences from replay', () => {
  beforeAll(() => useRuntime('tfjs-cpu'));
  const env = mixed({ action: 'bounded' });

  test.each([2, 4])("have the buffers' %i-step returns", (steps) => {
    const batch = randomSteps(env, 12);
    const { observation, reward, terminated } = batch.fields.next;
    const ours = withNStepReturns(toTensors({ observation, reward, terminated }), toTensors(batch.fields.isFirst), {
      steps,
      gamma: 0.5,
    });
    const window = nStepWindow({ steps, gamma: 0.5 });
    const rows = TensorDict.concatenate([window.push(batch), window.flush()]).fields;
    const place = (i) => 1000 * rows.streamId.data[i] + 10 * rows.episodeId.data[i] + rows.stepCount.data[i];
    const order = [...rows.streamId.data.keys()].sort((a, b) => place(a) - place(b));
    const expectSame = (tensor, { data }) =>
      assertAllClose(
        [...tensor.dataSync()],
        order.map((i) => data[i]),
      );
    expectSame(ours.stepsToNextObs, rows.stepsToNextObs);
    expectSame(ours.next.reward, rows.next.reward);
    expectSame(ours.next.terminated, rows.next.terminated);
    expectSame(ours.next.observation.number, rows.next.observation.number);
  });

  function remembering(time) {
    const { agents } = agentsFor(env, dqn({ memory: { size: 3 } }));
    const { observation, action, next, isFirst } = toTensors(randomSteps(env, time));
    return {
      group: agents.groups[0],
      stored: { observation, action, next, isFirst, recurrentState: tf.ones([2, time, 3]) },
    };
  }

  test('a burn-in changes no value, and takes no gradient', () => {
    const { group, stored } = remembering(3);
    const lastOf = (burnIn) => (number) => {
      const { features } = groupSteps(group, { ...stored, observation: { number } }, { burnIn }).observation;
      return tf.sum(tf.slice(features, [0, 2 - burnIn, 0]));
    };
    const { number } = stored.observation;
    assertEqual(toArrays(lastOf(2)(number)), toArrays(lastOf(0)(number)));
    const reached = (burnIn) => [...tf.grad(lastOf(burnIn))(number).dataSync()].slice(0, 3).map((x) => x !== 0);
    expect([reached(0), reached(2)]).toEqual([
      [true, true, true],
      [false, false, true],
    ]);
  });

  test("a next observation is seen with its own episode's memory, and a target's with the target's", () => {
    const { group, stored } = remembering(12);
    const task = new GroupTask(group, { agents: { env: {} }, definition: dqn.definition });
    task.target('critic', task.network('critic', { outputs: 1 }));
    const targetMemory = group.parts.find('memoryTarget');
    const before = groupSteps(group, stored, { targetMemory }).next.observation.features;
    group.memory.variables['layer.bias'].assign(tf.fill([9], 0.5));
    const { observation, next } = groupSteps(group, stored, { targetMemory });
    assertEqual(toArrays(next.observation.targetFeatures), toArrays(before));
    const [now, then] = [observation, next.observation].map(({ features }) => features.arraySync()[0]);
    const carriesOn = stored.isFirst
      .arraySync()[0]
      .slice(1)
      .map(([isFirst]) => !isFirst);
    expect(carriesOn).toContain(false);
    expect(carriesOn.map((_, t) => String(then[t]) === String(now[t + 1]))).toEqual(carriesOn);
  });

  function built(algorithm) {
    const { agents, options } = agentsFor(env, algorithm);
    const [group] = agents.groups;
    const { definition } = algorithm.factory;
    return { group, parts: definition.build(new GroupTask(group, { agents, definition, updates: 9 }), options) };
  }

  const ACTOR_CRITICS = ['sac', 'td3', 'ddpg', 'redq', 'crossq', 'tqc', 'cql', 'iql', 'td3-bc'];

  test.each(ACTOR_CRITICS)("in %s the critic's term trains the memory, and the actor's does not", (name) => {
    const { group, parts } = built(algorithmNamed(name, { hidden: [8], memory: { size: 3 } }));
    const { observation, action, next, isFirst } = toTensors(randomSteps(env, 3));
    using rng = tensorRng(new Rng(0));
    const bias = group.memory.variables['layer.bias'];
    const trained = Object.values(group.parts.variables).filter(({ trainable }) => trainable);
    const reaches = (term) => {
      const loss = () => parts.loss(lossRows(group, { observation, action, next, isFirst }, {}), rng);
      const { gradients } = withGradients(loss, ({ losses }) => losses[term], trained);
      return Boolean(gradients[bias.name]?.dataSync().some((x) => x !== 0));
    };
    expect([reaches('critic'), reaches('actor')]).toEqual([true, false]);
  });

  test.each(ACTOR_CRITICS.filter((name) => name !== 'crossq'))("%s moves the memory's target once", (name) => {
    const { group, parts } = built(algorithmNamed(name, { tau: 0.25, hidden: [2], memory: { size: 3 } }));
    const [online, target] = [group.memory, group.parts.find('memoryTarget')].map(
      ({ variables }) => variables['layer.recurrentBias'],
    );
    online.assign(tf.ones([9]));
    for (const part of Object.values({ ...parts.after, ...parts.delayed?.after })) part.update();
    expect(target.arraySync()).toEqual(Array(9).fill(0.25));
  });

  test('a step after lost ones counts as a first', () => {
    const column = (values, dtype) =>
      ndarray(
        values.map((row) => row.map((x) => [x])),
        { dtype },
      );
    const steps = {
      stepCount: column(
        [
          [3, 4, 9],
          [7, 8, 0],
        ],
        'float64',
      ),
      isFirst: column(
        [
          [0, 0, 0],
          [0, 0, 1],
        ],
        'bool',
      ),
    };
    const { isFirst } = new StoredSequences({ burnIn: 1, length: 2 }).toSteps({ steps });
    expect([...isFirst.data]).toEqual([0, 0, 1, 0, 0, 1]);
  });
});

describe('the options', () => {
  beforeAll(() => useRuntime('wasm'));
  const memory = { size: 3, sequenceLength: 2 };

  test.each([
    ['ppo', [{ cell: 'lstm' }, { size: 4 }, { sequenceLength: 4 }], []],
    [
      'dqn',
      [{ sequenceLength: 3 }, { burnIn: 0 }],
      [{ nSteps: 2 }, { prioritized: { alpha: 1 } }, { targetPeriod: 1 }],
    ],
  ])('of %s each change the weights', async (name, inside, beside) => {
    const hashes = new Set();
    const variants = [{}, ...inside.map((change) => ({ memory: { ...memory, ...change } })), ...beside];
    for (const more of variants)
      hashes.add((await train(smallRun(name, cue, { memory, ...more }))).summary.weightsSha256);
    expect(hashes.size).toBe(variants.length);
  });

  test('a dataset must hold a whole sequence, and say which steps follow which', async () => {
    const run = smallRun('bc', cue, { memory: { sequenceLength: 40 } });
    await expect(train(run)).rejects.toThrow('44 steps in a row');
    const bare = async function* () {
      for await (const batch of run.dataset) yield batch.exclude('stepCount');
    };
    const dataset = { ...run.dataset, [Symbol.asyncIterator]: bare };
    await expect(train({ ...run, algorithm: bc({ memory }), dataset })).rejects.toThrow('rows need stepCount');
  });

  test("a transformer's size, window, heads and layers each reach its layer", () => {
    const memoryWith = (more) =>
      agentsFor(cue, ppo({ memory: { cell: 'transformer', ...more } })).agents.groups[0].memory;
    const { size, stateSize, variables } = memoryWith({ size: 6, window: 5, heads: 3, layers: 2 });
    expect([size, stateSize, variables['layer.block1.distanceBias'].size]).toEqual([6, 1 + 2 * 4 * 2 * 6, 3 * 5]);
    expect(memoryWith({}).stateSize).toBe(1 + 31 * 2 * 32);
  });

  test.each([
    ['ppo', { memory: 'rnn' }, 'gru'],
    ['ppo', { memory: { burnIn: 2 } }, 'burnIn'],
    ['ppo', { memory: { window: 8 } }, 'memory.window is only for a transformer'],
    ['ppo', { memory: { cell: 'transformer', heads: 5 } }, '5 does not divide 32'],
    ['ppo', { memory: { sequenceLength: 48 } }, 'does not divide stepsPerEnv, 128'],
    ['dqn', { memory: 'gru', bufferSize: 19 }, 'Raise bufferSize and steps to 20'],
    ['maddpg', { memory: 'gru' }, 'cannot train a policy with memory'],
  ])('%s refuses %j', async (name, options, message) => {
    await expect(async () => train({ algorithm: algorithmNamed(name, options), env: cue })).rejects.toThrow(message);
  });
});
