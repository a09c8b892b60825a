import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, expect, test } from '@jest/globals';
import { defineEnv } from '@rl/envs';
import { useRuntime } from '@rl/runtime';
import { bounded, categorical, unbounded } from '@rl/tensor';
import { dreamer, planRun, train } from '../index.js';
import { corridor } from '../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));

/** A sign is shown once, and the action on the next step earns its product with that sign. Guessing scores 0. */
const recall = (action, amount) =>
  defineEnv({
    observation: unbounded({ shape: [2] }),
    action,
    reset: (rng) => ({ sign: 2 * rng.integer(2) - 1, time: 0 }),
    observe: ({ sign, time }) => [time === 0 ? sign : 0, time],
    step(state, chosen) {
      const terminated = state.time++ === 1;
      return { reward: terminated ? state.sign * amount(chosen) : 0, terminated };
    },
  });

test.each([
  ['discrete', recall(categorical(2), (index) => 2 * index - 1)],
  ['continuous', recall(bounded({ shape: [1], low: -1, high: 1 }), ([amount]) => amount)],
])('it learns a %s action that depends on what it saw earlier', async (_, env) => {
  const sizes = { hidden: [16], beliefSize: 16, latents: 2, classes: 4, batchSize: 36, sequenceLength: 6, starts: 4 };
  const algorithm = dreamer({ ...sizes, horizon: 3, warmupSteps: 100, learningRate: 5e-3, modelLearningRate: 1e-2 });
  const tensors = tf.memory().numTensors;
  const { summary } = await train({ algorithm, env, steps: 2000 });
  expect(summary.returnMean).toBeGreaterThan(0.9);
  expect(tf.memory().numTensors).toBe(tensors);
});

test.each([
  [{ starts: 9, sequenceLength: 8 }, 'Lower starts'],
  [{ nSteps: 3 }, 'nSteps'],
  [{ prioritized: { alpha: 0.5 } }, 'prioritized'],
])('it refuses %j', (options, cause) => {
  expect(() => planRun({ algorithm: dreamer(options), env: corridor })).toThrow(cause);
});

test('it refuses an unbounded action, and a buffer that holds no sequence', async () => {
  const env = recall(unbounded({ shape: [1] }), ([amount]) => amount);
  expect(() => planRun({ algorithm: dreamer(), env })).toThrow('cannot take the action');
  await expect(train({ algorithm: dreamer({ bufferSize: 8 }), env: corridor })).rejects.toThrow('Raise bufferSize');
});
