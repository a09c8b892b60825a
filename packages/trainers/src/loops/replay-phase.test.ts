import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { replayBuffer } from '@rl/buffers';
import { collector, randomPolicy } from '@rl/collectors';
import { adam, greedyActor, hardUpdate } from '@rl/nn';
import { dqnLoss } from '@rl/objectives';
import { useRuntime } from '@rl/runtime';
import { assertAllClose, decodeState, encodeState, ndarray, Rng } from '@rl/tensor';
import { bc, defineAlgorithm, train } from '../index.js';
import { corridor } from '../testing/tasks.js';
import { cheapestLength, scanLengths } from './replay-phase.js';

beforeAll(() => useRuntime('wasm'));

/** Its first round has 3 updates, and each later one 8. The loss of the update `failing` is NaN. */
const qLearning = ({ buffer, failing = 0, traced = () => {} }) =>
  defineAlgorithm({
    name: 'mine',
    loop: 'off-policy',
    supports: { actions: ['discrete'] },
    steps: 40,
    defaults: { hidden: [4], envs: 2, stepsPerEnv: 4, batchSize: 5, warmupSteps: 13, bufferSize: 20 },
    build(task, { gamma }) {
      const critic = task.network('critic', { outputs: task.actionSize });
      const targetCritic = task.target('critic', critic);
      const usual = dqnLoss({ critic, targetCritic, gamma });
      return {
        actor: greedyActor(critic),
        loss(batch, rng, step) {
          traced(batch.action.shape[0]);
          const { losses } = usual(batch, rng, step);
          const number = tf.add(tf.cast(step, 'float32'), 1);
          const spoiled = tf.where(tf.equal(number, failing), NaN, 0);
          return { losses: { ...losses, spoiled }, metrics: { number } };
        },
        optimizers: { critic: adam({ critic }, { learningRate: 0.01 }) },
        after: { target: hardUpdate(critic, targetCritic, { period: 3 }) },
        buffer,
      };
    },
  })();

async function run(options) {
  let metrics;
  const onProgress = (progress) => void ({ metrics } = progress);
  const agent = await train({ algorithm: qLearning(options), env: corridor, episodes: 1, onProgress });
  return { metrics, updates: agent.summary.updates };
}

test('one program makes rounds of any length, as the host would update by update', async () => {
  const batchSizes = [];
  const phased = await run({ traced: (size) => batchSizes.push(size) });
  const fromHost = await run({ buffer: replayBuffer });
  expect(batchSizes.filter((size) => size === 5)).toHaveLength(1);
  expect([phased.updates, phased.metrics.number]).toEqual([27, 27]);
  assertAllClose(ndarray(Object.values(phased.metrics)), ndarray(Object.values(fromHost.metrics)), { rtol: 1e-5 });
});

test('a loss that is not finite names its update within the round', async () => {
  // The 5 idle steps of the first call see this loss too.
  await expect(run({ failing: 4 })).rejects.toThrow(/^Training diverged at step 24, update 4\. The loss is not finite/);
  await expect(run({ failing: 17 })).rejects.toThrow(/^Training diverged at step 32, update 17\./);
});

test('offline, rounds of 10 end at each check and at the last step, and a run resumes between any two', async () => {
  using source = collector({ env: corridor, policy: randomPolicy(corridor.action), stepsPerEnv: 20, rng: new Rng(0) });
  const batch = source.collect().reshape([-1]);
  const batches = async function* () {
    yield batch;
  };
  const dataset = {
    observation: corridor.observation,
    action: corridor.action,
    steps: 20,
    [Symbol.asyncIterator]: batches,
  };
  const request = { algorithm: bc({ hidden: [2], batchSize: 2 }), env: corridor, dataset, steps: 2003, episodes: 1 };
  const saved = [];
  const store = { load: () => undefined, save: (checkpoint) => void saved.push(encodeState(checkpoint)) };
  const stop = new AbortController();
  const onEvent = ({ steps }) => steps > 90 && stop.abort(new Error('enough'));
  const stopped = train({ ...request, signal: stop.signal, checkpoints: { store, seconds: 0, onEvent } });
  await expect(stopped).rejects.toThrow('enough');
  const checkpoints = saved.map(decodeState);
  expect(checkpoints.map(({ steps }) => steps).slice(-4)).toEqual([80, 81, 90, 100]);

  const resumed = await train({ ...request, checkpoints: { store: { load: () => checkpoints.at(-3), save() {} } } });
  const { updates, weightsSha256 } = (await train(request)).summary;
  expect([updates, weightsSha256]).toEqual([2003, resumed.summary.weightsSha256]);
});

test.each([
  [0.25, 256, 1],
  [1, 256, 1],
  [8, 256, 8],
  [2.5, 256, 1],
  [4.8, 256, 5],
  [300, 256, 150],
  [8, 1, 1],
])('%f updates a round, of which %i fit in a call, are made %i at a time', (rate, most, length) => {
  expect(cheapestLength(rate, { least: 2, most })).toBe(length);
});

test('on the processor, large networks get a call for each update unless a round has many', () => {
  const learner = (size) => ({ optimizers: { critic: { trains: [{ size }] } } });
  const lengthFor = (size, rate) => cheapestLength(rate, scanLengths([learner(10), learner(size)], 256));
  expect([lengthFor(5000, 2), lengthFor(200_000, 2), lengthFor(200_000, 32), lengthFor(2e7, 32)]).toEqual([
    2, 1, 32, 1,
  ]);
});
