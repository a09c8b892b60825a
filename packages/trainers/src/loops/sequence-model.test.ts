import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { defineEnv } from '@rl/envs';
import { adam, categoricalActor, defineNetwork, newVariable } from '@rl/nn';
import { guard, useRuntime } from '@rl/runtime';
import { categorical, unbounded } from '@rl/tensor';
import { defineAlgorithm, train } from '../index.js';
import mixed from '../testing/mixed.mjs';
import { recorded } from '../testing/small-runs.js';

beforeAll(() => useRuntime('wasm'));

/** It shows the time, and pays for each of its 3 steps whose action is that time. */
const counting = defineEnv({
  observation: unbounded({ shape: [1] }),
  action: categorical(4),
  maxSteps: 3,
  reset: () => ({ time: 0 }),
  observe: ({ time }) => [time],
  step: (state, action) => ({ reward: Number(action === state.time++), terminated: false }),
});

/** Ignores what it sees, and takes the action after its last one. */
const counter = (model = {}, onBatch = () => {}) =>
  defineAlgorithm({
    name: 'counter',
    loop: 'off-policy',
    supports: { actions: ['discrete'] },
    steps: 60,
    defaults: { warmupSteps: 10, batchSize: 10, envs: 2, normalizeObservation: false },
    build(task) {
      const sharpness = task.keep(
        'sharpness',
        newVariable(() => tf.scalar(30), true),
      );
      const apply = ({ features }) => tf.mul(sharpness, tf.neg(tf.abs(tf.sub(features, [0, 1, 2, 3]))));
      return {
        actor: categoricalActor(defineNetwork({ parts: { sharpness }, apply })),
        sequenceModel: {
          length: 5,
          stateSize: 1,
          observe: ({ recurrentState }) => ({ features: recurrentState, state: recurrentState }),
          remember: (_, action) => tf.add(tf.cast(tf.expandDims(action, 1), 'float32'), 1),
          ...model,
        },
        loss: (batch) => (onBatch(batch), { losses: { idle: tf.mul(sharpness, 0) } }),
        optimizers: { actor: adam({ sharpness }, { learningRate: 0 }) },
      };
    },
  });

test.each(['greedy', 'sample'])('a %s policy remembers its actions until the episode ends', async (actions) => {
  const agent = await train({ algorithm: counter()(), env: counting, actions, episodes: 4 });
  expect(agent.summary.returnMean).toBe(3);
  expect([agent.act([9]), agent.act([9])]).toEqual([0, 1]);
  expect(agent.probabilities([9])[2]).toBeCloseTo(1);
  agent.reset();
  expect(agent.act([9])).toBe(0);
});

test('the loss gets steps that follow each other, across the ends of episodes', async () => {
  let shapes;
  const check = ({ observation: { features: time }, isFirst, action, next }) => {
    shapes = [time, isFirst, action, next.reward].map(({ shape }) => shape);
    const expected = tf.mod(tf.slice(next.observation.features, [0, 0], [-1, 4]), 3);
    guard(tf.all(tf.equal(tf.slice(time, [0, 1]), expected)), 'out of order');
    guard(tf.all(tf.equal(isFirst, tf.equal(time, 0))), 'wrong isFirst');
  };
  const { summary } = await train({ algorithm: counter({}, check)(), env: counting, episodes: 1 });
  expect(summary.updates).toBe(50);
  expect(shapes).toEqual([
    [2, 5, 1],
    [2, 5, 1],
    [2, 5],
    [2, 5, 1],
  ]);
});

test('a dataset gives sequences too, if its rows say which steps follow which', async () => {
  const check = ({ observation: { features: time }, isFirst }) =>
    guard(tf.all(tf.equal(isFirst, tf.equal(time, 0))), 'wrong isFirst');
  const run = { algorithm: counter({}, check)({ warmupSteps: 0 }), env: counting, episodes: 1 };
  const dataset = recorded(counting, 8);
  expect((await train({ ...run, dataset })).summary.updates).toBe(60);
  async function* bare() {
    for await (const batch of dataset) yield batch.exclude('isFirst');
  }
  await expect(train({ ...run, dataset: { ...dataset, [Symbol.asyncIterator]: bare } })).rejects.toThrow(
    'need isFirst',
  );
});

test.each(
  [
    ['Set nSteps to 1', {}, { nSteps: 2 }],
    ['needs room for a sequence of 5 steps', {}, { bufferSize: 9 }],
    ['but it leaves [2, 2]', { remember: (state) => tf.tile(state, [1, 2]) }, {}],
    ['trains one agent', {}, {}, mixed({ groups: { a: 2 } })],
  ].map(([message, model, options, env = counting]) => ({ message, model, options, env })),
)('a run is refused with "$message"', async ({ message, model, options, env }) => {
  await expect(train({ algorithm: counter(model)(options), env })).rejects.toThrow(message);
});
