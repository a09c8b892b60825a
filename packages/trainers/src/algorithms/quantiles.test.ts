import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { defineEnv } from '@rl/envs';
import { adam, defineNetwork, implicitQuantiles, mlp } from '@rl/nn';
import { iqnLoss, qrDqnLoss } from '@rl/objectives';
import { useRuntime } from '@rl/runtime';
import { categorical, ndarray, Rng, unbounded, zeros } from '@rl/tensor';
import { algorithmNamed, iqn, learner, planRun, train } from '../index.js';
import { corridor, echo } from '../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));

const LEVELS = [0.125, 0.375, 0.625, 0.875];
const ROWS = 32;

/** A loss, its critic, and what that predicts at the levels. */
const DESIGNS = {
  qrDqnLoss(rng) {
    const critic = mlp({ inputs: 1, hidden: [8], outputs: 4, rng });
    return [qrDqnLoss({ critic, targetCritic: critic, quantiles: 4 }), critic, tf.ones([1, 1])];
  },
  iqnLoss(rng) {
    const head = implicitQuantiles({ inputs: 16, cosines: 4, hidden: [], outputs: 1, rng });
    const critic = defineNetwork({ parts: { head }, apply: ([x, at]) => head.apply([tf.tile(x, [1, 16]), at]) });
    const loss = iqnLoss({ critic, targetCritic: critic, policyQuantiles: 1 });
    return [loss, critic, [tf.ones([1, 1]), tf.tensor([LEVELS])]];
  },
};

test.each(Object.keys(DESIGNS))('%s learns the quantiles of a skewed reward', (name) => {
  const rng = new Rng(0);
  const [loss, critic, input] = DESIGNS[name](rng);
  using step = learner({ loss, optimizers: [adam({ critic }, { learningRate: 0.01 })], rng });
  const quantile = (level) => 100 * level ** 2;
  const column = (value, dtype) =>
    ndarray(
      Array.from({ length: ROWS }, () => [value()]),
      { dtype },
    );
  const [observation, terminated] = [column(() => 1, 'float32'), column(() => 1, 'bool')];
  for (let i = 0; i < 2000; i++) {
    const reward = column(() => quantile(rng.uniform()), 'float32');
    step.update({ observation, action: zeros([ROWS], 'int32'), next: { observation, reward, terminated } });
  }
  // They are 1.6, 14, 39 and 77, and the mean is 33.
  const errors = [...critic.apply(input).dataSync()].map((value, i) => Math.abs(value - quantile(LEVELS[i])));
  expect(errors).toHaveLength(4);
  expect(Math.max(...errors)).toBeLessThan(5);
});

test('iqn tells apart the slots of a list that are its actions', async () => {
  const env = defineEnv({
    observation: unbounded({ shape: [5, 1] }),
    action: categorical(5),
    reset: (rng) => ({ marked: rng.integer(5) }),
    observe: ({ marked }) => [0, 1, 2, 3, 4].map((slot) => Number(slot === marked)),
    step: ({ marked }, action) => ({ reward: Number(action === marked), terminated: true }),
  });
  const small = { hidden: [], embeddingSize: 16, headHidden: [], cosines: 2, quantiles: 2, policyQuantiles: 2 };
  const inputs = { observation: { as: 'list', actions: true } };
  const algorithm = iqn({ ...small, inputs, batchSize: 16, warmupSteps: 100, learningRate: 0.01 });
  expect((await train({ algorithm, env, steps: 800 })).summary.returnMean).toBe(1);
});

test.each([
  ['qr-dqn', {}, echo, 'cannot take the action space'],
  ['iqn', { quantiles: 0 }, corridor, 'quantiles must be'],
  ['tqc', { quantiles: 2 }, echo, 'leaves none of 2 quantiles'],
])('%s with %j is refused before any step', (name, options, env, cause) => {
  expect(() => planRun({ algorithm: algorithmNamed(name, options), env })).toThrow(cause);
});
