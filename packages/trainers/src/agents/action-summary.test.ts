import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, expect, test } from '@jest/globals';
import { recordReplay } from '@rl/collectors';
import { checkReplay } from '@rl/envs/replay';
import { Categorical, Hybrid, Normal, TanhNormal } from '@rl/nn';
import { useRuntime } from '@rl/runtime';
import { binary, bounded, categorical, composite, Rng, unbounded } from '@rl/tensor';
import { actingFunction, train } from '../index.js';
import mixed from '../testing/mixed.mjs';
import { smallRun } from '../testing/small-runs.js';
import { actionSummary } from './action-summary.js';

beforeAll(() => useRuntime('wasm'));

const row = (...values) => tf.tensor2d([values]);
const near = (...values) => values.map((value) => expect.closeTo(value, 4));
const summary = (output, action) =>
  Object.fromEntries(Object.entries(actionSummary(output, action, true)).map(([key, x]) => [key, [...x.dataSync()]]));

test("the mean and the spread are in the environment's units, and within its bounds", () => {
  const range = bounded({ shape: [2], low: 10, high: 50 });
  expect(summary(new Normal(row(0, 0.9), row(0.25, 0.5)), range)).toEqual({
    actionMean: near(30, 48),
    actionSpread: near(5, (50 - 38) / 2),
  });
  expect(summary(new TanhNormal(row(0, 0), row(1, 2)), range).actionSpread).toEqual(
    near(20 * Math.tanh(1), 20 * Math.tanh(2)),
  );
  expect(summary(new Normal(row(7), row(3)), unbounded({ shape: [1] }))).toEqual({
    actionMean: [7],
    actionSpread: [3],
  });
  expect(summary(row(-1, 0.5), range)).toEqual({ actionMean: [10, 40] });
});

test('the probabilities of combinations are summed for each part', () => {
  const combinations = new Categorical(tf.log(row(0.1, 0.2, 0.05, 0.15, 0.3, 0.2)));
  const action = composite({ move: categorical(3), fire: binary({ shape: [1] }) });
  expect(summary(new Hybrid(combinations), action)).toEqual({ partProbabilities: near(0.3, 0.2, 0.5, 0.45, 0.55) });
});

const keysOf = ({ action: _, parts, ...rest }) => [...Object.keys(rest), ...(parts ?? []).map(keysOf)].join(' ');
const CHOICES = 'probabilities probabilities probabilities probabilities mean spread';

test.each([
  ['dqn', { mask: true }, 'legal probabilities actionValues value'],
  ['td3', { action: 'bounded' }, 'mean value'],
  ['ppo', { action: 'composite' }, `value ${CHOICES}`],
  ['sac', { action: 'composite' }, `value ${CHOICES}`],
  ['mappo', { groups: { a: 2 }, state: true, action: 'bounded' }, 'agent mean spread value'],
  ['qmix', { groups: { a: 2 }, state: true }, 'agent probabilities'],
])('a replay of %s on %j has what the algorithm can tell', async (name, options, keys) => {
  const env = mixed(options);
  const { policy } = await train({ ...smallRun(name, env), steps: 36, episodes: 1 });
  const replay = await recordReplay({ env, policy, rng: new Rng(0) });
  expect(checkReplay(JSON.parse(JSON.stringify(replay)))).toEqual(replay);
  expect(replay.steps[0].decisions.map(keysOf)).toEqual(Array(options.groups?.a ?? 1).fill(keys));
  for (const { probabilities = [1] } of replay.steps[0].decisions[0].parts ?? [])
    expect(probabilities.reduce((a, b) => a + b)).toBeCloseTo(1, 4);
});

test("a replay's predictions are the agent's, also with memory", async () => {
  const env = mixed({});
  const run = smallRun('ppo', env, { memory: { size: 3, sequenceLength: 2 } });
  const { policy } = await train({ ...run, steps: 24, episodes: 1 });
  const act = actingFunction(policy);
  const { steps } = await recordReplay({ env, policy, rng: new Rng(0) });
  expect(steps.length).toBeGreaterThan(3);
  for (const { observation, decisions } of steps.slice(0, -1)) {
    const seen = { number: observation[0].values };
    expect([decisions[0].value, ...decisions[0].probabilities]).toEqual(
      near(act.value(seen), ...act.probabilities(seen)),
    );
    act(seen);
  }
});
