import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { collector, randomPolicy } from '@rl/collectors';
import { defineEnv } from '@rl/envs';
import { compile, toArrays, useRuntime, withGradients } from '@rl/runtime';
import { assertAllClose, bounded, categorical, Rng, unbounded } from '@rl/tensor';
import { decisionTransformer, train } from '../index.js';
import { GroupTask } from '../loops/group-task.js';
import { agentsFor } from '../testing/internals.js';

beforeAll(() => useRuntime('wasm'));

const recorded = JSON.parse(readFileSync(new URL('../testing/decision-transformer.json', import.meta.url), 'utf8'));
const mapValues = (record, change) => Object.fromEntries(Object.entries(record).map(([k, x]) => [k, change(x, k)]));
const asArrays = (record) => toArrays(mapValues(record, (x) => tf.tensor(x)));

test.each([
  ['continuous', bounded({ shape: [2], low: -1, high: 1 })],
  ['discrete', categorical(2)],
])("with %s actions, the actor's term and its gradients are the recorded ones", (name, action) => {
  const { batch, weights, loss, gradients } = recorded.cases[name];
  const env = { observation: unbounded({ shape: [3] }), action };
  const { agents, options } = agentsFor(env, decisionTransformer(recorded.options));
  const [[group], { definition }] = [agents.groups, decisionTransformer];
  const parts = definition.build(new GroupTask(group, { agents, definition, updates: 1 }), options);
  const all = group.parts.variables;
  const variables = mapValues(
    weights,
    (_, key) => all[key.replace('encoder', 'encoder0')] ?? all[`transformer.${key}`],
  );
  for (const [key, variable] of Object.entries(variables)) variable.assign(tf.tensor(weights[key]));

  using differentiate = compile(({ observation: features, action, isFirst, ...steps }) => {
    const observation = { features };
    const rows = {
      ...steps,
      observation,
      action: name === 'discrete' ? tf.cast(action, 'int32') : action,
      isFirst: tf.cast(isFirst, 'bool'),
      next: { observation, reward: steps.returnToGo, terminated: tf.zeros(isFirst.shape, 'bool') },
    };
    const found = withGradients(
      () => parts.loss(rows),
      ({ losses }) => losses.actor,
      Object.values(variables),
    );
    return { value: found.value, gradients: mapValues(variables, ({ name }) => found.gradients[name]) };
  });
  const ours = differentiate(asArrays(batch));
  expect(ours.value.data[0]).toBeCloseTo(loss, 5);
  assertAllClose(ours.gradients, asArrays(gradients), { rtol: 1e-4, atol: 1e-6 });
});

describe('from random play', () => {
  /** Each of 3 steps pays 10 for the action 1. Nothing shows what has been earned. */
  const coins = defineEnv({
    observation: bounded({ shape: [1], low: 0, high: 3 }),
    action: categorical(2),
    reset: () => ({ time: 0 }),
    observe: ({ time }) => [time],
    step: (state, action) => ({ reward: 10 * action, terminated: ++state.time === 3 }),
  });
  const SMALL = { size: 8, layers: 1, context: 3, batchSize: 24, learningRate: { from: 0.02, to: 0 } };

  /** Two streams, whose episodes run on from one batch to the next. */
  function played(env, batches) {
    using source = collector({ env, policy: randomPolicy(env.action), envs: 2, stepsPerEnv: 20, rng: new Rng(0) });
    const rows = Array.from({ length: batches }, () => source.collect().clone().reshape([-1]));
    const { observation, action } = env;
    return {
      observation,
      action,
      steps: 40 * batches,
      async *[Symbol.asyncIterator]() {
        yield* rows;
      },
    };
  }

  const run = (options, more) =>
    train({
      algorithm: decisionTransformer({ ...SMALL, ...options }),
      env: coins,
      dataset: played(coins, 9),
      steps: 600,
      episodes: 20,
      ...more,
    });

  test.each([
    [null, 30],
    [20, 20],
    [10, 10],
  ])('with the target %s, the policy earns %i in every episode', async (targetReturn, wanted) => {
    // Greedy play could meet a target by the time alone. A sampled first action must be made up for later.
    const { summary } = await run({ targetReturn }, { actions: 'sample' });
    expect([summary.returnMean, summary.returnStd]).toEqual([wanted, 0]);
  });

  test('an episode that the dataset breaks off does not set the target', async () => {
    const costly = defineEnv({
      observation: coins.observation,
      action: coins.action,
      maxSteps: 3,
      reset: () => ({}),
      observe: () => [0],
      step: () => ({ reward: -1, terminated: false }),
    });
    let target;
    const onProgress = ({ metrics }) => void (target = metrics.targetReturn ?? target);
    await run({}, { env: costly, dataset: played(costly, 1), steps: 2, onProgress });
    expect(target).toBe(-3);
  });

  test.each([
    [{ heads: 3 }, '3 does not divide 8'],
    [{ context: 200 }, 'learns from 200 steps in a row'],
    [{ memory: 'gru' }, 'with memory'],
  ])('%j is refused', async (options, message) => {
    await expect(async () => run(options)).rejects.toThrow(message);
  });
});
