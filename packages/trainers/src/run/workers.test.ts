import { beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { layers, sequential } from '@tensorflow/tfjs-layers';
import { builtInEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { decodeState, encodeState } from '@rl/tensor';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { algorithmNamed, ALGORITHMS, bc, impala, planRun, ppo, sac, train } from '../index.js';
import drift from '../testing/drift.mjs';
import mixed from '../testing/mixed.mjs';
import sticks from '../testing/sticks.mjs';
import { corridor, echo } from '../testing/tasks.js';
import { openRun } from '../testing/internals.js';

const SMALL = { hidden: [4], envs: 3, stepsPerEnv: 4, batchSize: 6, epochs: 1, warmupSteps: 20, updatesPerStep: 0.5 };
const DRIFTING = { exploration: 'ornstein-uhlenbeck', sigma: { from: 0.5, to: 0 } };

function request(name, more = {}, slow = false) {
  const { defaults, actions, needsAgents, searches } = ALGORITHMS.find((listing) => listing.name === name);
  const small = Object.entries({ ...SMALL, critics: 2, simulations: 4, normalizeObservation: true }).filter(
    ([key]) => key in defaults,
  );
  const algorithm = algorithmNamed(name, { ...Object.fromEntries(small), ...more });
  const discrete = !actions.includes('bounded');
  const env = needsAgents
    ? mixed({ groups: { a: 2 }, ...(!discrete && { action: 'bounded' }) })
    : drift({ discrete, slow });
  return { algorithm, env: searches ? sticks() : env, steps: 120, episodes: 2 };
}
const hashOf = async (run, workers) => (await train({ ...run, workers })).summary.weightsSha256;

async function expectSameWeights(name, more) {
  const run = request(name, more);
  expect(await hashOf(run, 2)).toBe(await hashOf(run, 0));
}

onRuntimes(['native'], (runtime) => {
  beforeAll(() => useRuntime(runtime));
  test('ppo gives the same weights on 0 and 2 workers', () => expectSameWeights('ppo'));
});

describe('on wasm', () => {
  beforeAll(() => useRuntime('wasm'));

  const IN_STEP = ALGORITHMS.filter(({ name, needsDataset }) => !needsDataset && name !== 'impala').map(({ name }) => [
    name,
    {},
  ]);
  test.each([...IN_STEP, ['td3', DRIFTING]])('%s %j gives the same weights on 0 and 2 workers', expectSameWeights);

  test("so does a user's own network", async () => {
    const network = ({ inputs, outputs }) =>
      sequential({ layers: [layers.dense({ units: outputs, inputShape: [inputs], kernelInitializer: 'ones' })] });
    await expectSameWeights('ppo', { network, hidden: undefined });
  });

  test.each(['ppo', 'sac'])('%s learns the same from an environment that returns promises', async (name) => {
    const [quick, slow] = [await train(request(name)), await train(request(name, {}, true))];
    expect(slow.summary).toMatchObject({
      weightsSha256: quick.summary.weightsSha256,
      returnMean: quick.summary.returnMean,
    });
  });

  test('a run on workers continues exactly from saved state, noise and schedule included', async () => {
    const run = request('ddpg', DRIFTING);
    const [whole, resumed] = [0, 1].map(() => openRun({ ...run, steps: 120, workers: 2 }));
    await resumed.restore(decodeState(encodeState(await whole.runTo(48))));
    expect(encodeState(await resumed.runTo(120))).toEqual(encodeState(await whole.runTo(120)));
    await Promise.all([whole.close(), resumed.close()]);
  });

  test.each([0, 2])('a signal stops a run whose environment never answers, on %i workers', async (workers) => {
    const tensors = tf.memory().numTensors;
    const run = { ...request('ppo'), env: drift({ hangs: true }), workers, signal: AbortSignal.timeout(500) };
    await expect(train(run)).rejects.toMatchObject({ name: 'TimeoutError' });
    expect(tf.memory().numTensors).toBe(tensors);
  });

  test('impala learns CartPole on workers that run free', async () => {
    const agent = await train({ algorithm: impala(), env: builtInEnv('CartPole-v1'), steps: 200_000, episodes: 10 });
    expect([agent.config.workers, agent.summary.updates]).toEqual([2, 1250]);
    // Timing decides the order of the batches, so the bar is well below the usual score. Random play gives 22.
    expect(agent.summary.returnMean).toBeGreaterThan(100);
  });

  test.each([
    [corridor, -5, {}],
    [echo, -0.25, { gamma: 0.5, learningRate: { from: 5e-3, to: 0 } }],
  ])('impala learns an inline environment on this thread (%#)', async (env, bar, options) => {
    const agent = await train({ algorithm: impala({ hidden: [32], ...options }), env, steps: 100_000 });
    expect(agent.summary.returnMean).toBeGreaterThanOrEqual(bar);
  });

  test('each limit of V-trace alone changes the weights', async () => {
    const hashes = [];
    for (const more of [{}, { maxRho: 0.5 }, { maxTrace: 0.5 }]) hashes.push(await hashOf(request('impala', more), 0));
    expect(new Set(hashes).size).toBe(3);
  });
});

test('workers are limited to the environments, and refused where they cannot help', async () => {
  const env = builtInEnv('Pendulum-v1');
  expect([ppo(), sac(), impala()].map((algorithm) => planRun({ algorithm, env, workers: 9 }).workers)).toEqual([
    8, 1, 9,
  ]);
  expect(() => planRun({ algorithm: ppo(), env: echo, workers: 2 })).toThrow(
    'train: workers cannot load this environment',
  );
  expect(() => planRun({ algorithm: ppo(), env, workers: -1 })).toThrow('workers must be');
  expect(() => planRun({ algorithm: ppo(), env, workerTimeout: 5 })).toThrow('no effect without workers');
  const dataset = { ...env, steps: 1, async *[Symbol.asyncIterator]() {} };
  expect(() => planRun({ algorithm: bc(), env, dataset, workers: 1 })).toThrow('no use for workers');
  await useRuntime('tfjs-cpu');
  await expect(train({ algorithm: ppo(), env, workers: 1 })).rejects.toThrow('cannot be used on tfjs-cpu');
});
