import * as tf from '@tensorflow/tfjs-core';
import { afterEach, expect, test } from '@jest/globals';
import { builtInEnv } from '@rl/envs';
import { sgd } from '@rl/nn';
import { toArrays, useRuntime } from '@rl/runtime';
import { assertAllClose } from '@rl/tensor';
import { defineAlgorithm, train } from '../../index.js';
import { smallRun } from '../../testing/small-runs.js';

const env = builtInEnv('CartPole-v1');

afterEach(() => useRuntime('auto'));

/** Each update raises one weight by 1, but the loss of update number `failing` is NaN. `left` gets the weight at the end. */
function counting(failing, left) {
  return defineAlgorithm({
    name: 'counting',
    description: 'Counts its updates in a weight',
    loop: 'on-policy',
    supports: { actions: ['discrete'] },
    steps: 48,
    build(task) {
      const weight = tf.variable(tf.scalar(0));
      const counter = task.keep('counter', { variables: { weight }, close: () => left.push(toArrays(weight).data[0]) });
      const networks = { actor: task.actor(), critic: task.network('critic', { outputs: 1 }) };
      return {
        ...networks,
        loss: (batch, rng, step) => ({
          losses: { count: tf.mul(weight, tf.where(tf.equal(step, tf.scalar(failing - 1, 'int32')), NaN, -1)) },
        }),
        optimizers: { counter: sgd({ counter, ...networks }, { learningRate: 1 }) },
      };
    },
  });
}

// A batch has 12 rows, and is used twice.
test.each([
  ['one minibatch', 12, 4, 2],
  ['equal minibatches', 4, 11, 6],
  ['a whole minibatch before a short one', 5, 11, 6],
  ['a short minibatch', 5, 12, 6],
])('a loss that is not finite is named, and its phase changes no weight: %s', async (_, batchSize, failing, kept) => {
  await useRuntime('wasm');
  const left = [];
  const algorithm = counting(failing, left)({ envs: 3, stepsPerEnv: 4, epochs: 2, batchSize });
  await expect(train({ algorithm, env })).rejects.toThrow(`step 24, update ${failing}. The loss is not`);
  expect(left).toEqual([kept]);
});

test('a phase of one update is named too', async () => {
  await useRuntime('wasm');
  const left = [];
  const algorithm = counting(3, left)({ envs: 3, stepsPerEnv: 4, epochs: 1, batchSize: 12 });
  await expect(train({ algorithm, env })).rejects.toThrow('step 36, update 3. The loss is not');
  expect(left).toEqual([2]);
});

test('an eager runtime names the same update', async () => {
  await useRuntime('tfjs-cpu');
  const algorithm = counting(12, [])({ envs: 3, stepsPerEnv: 4, epochs: 2, batchSize: 5 });
  await expect(train({ algorithm, env })).rejects.toThrow('step 24, update 12. The loss is not');
});

test.each([
  ['rows', { batchSize: 5 }],
  ['one update', { batchSize: null, epochs: 1 }],
  ['sequences', { batchSize: 8, memory: { size: 2, sequenceLength: 2 } }],
])('a phase in one call makes the updates that an eager runtime makes one by one: %s', async (_, options) => {
  const results = [];
  for (const runtime of ['wasm', 'tfjs-cpu']) {
    await useRuntime(runtime);
    const run = { ...smallRun('ppo', env, { epochs: 2, learningRate: 0.01, ...options }), steps: 24, episodes: 1 };
    let metrics;
    const { policy } = await train({ ...run, onProgress: (progress) => (metrics = progress.metrics) });
    results.push({ metrics, weights: { ...policy.program.weights.map(({ value }) => value) } });
  }
  const [compiled, eager] = results;
  assertAllClose(compiled.weights, eager.weights, { rtol: 1e-4, atol: 1e-5 });
  expect(compiled.metrics['loss.critic']).toBeCloseTo(eager.metrics['loss.critic'], 4);
});
