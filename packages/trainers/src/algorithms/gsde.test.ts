import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { builtInEnv, defineEnv } from '@rl/envs';
import { mlp } from '@rl/nn';
import { useRuntime } from '@rl/runtime';
import { builtInTensorEnv } from '@rl/tensor-envs';
import { bounded, composite, decodeState, encodeState, unbounded, UsageError } from '@rl/tensor';
import { algorithmNamed, planRun, ppo, sac, train } from '../index.js';
import mixed from '../testing/mixed.mjs';
import { smallRun } from '../testing/small-runs.js';
import { corridor, echo } from '../testing/tasks.js';

beforeAll(() => useRuntime('wasm'));

test.each([
  ['ppo', ppo({ gsde: 2, hidden: [32], gamma: 0.5 }), 60_000],
  ['sac', sac({ gsde: 2, hidden: [32], gamma: 0.5, batchSize: 32, learningRate: 5e-3, warmupSteps: 200 }), 3000],
])('%s learns a toy task', async (_, algorithm, steps) => {
  const { summary } = await train({ algorithm, env: echo, steps });
  expect(summary.returnMean).toBeGreaterThanOrEqual(-0.25);
});

test.each([
  ['ppo', { initialScale: 0.1 }],
  ['sac', { activation: 'tanh' }],
])('%s keeps its noise for the period if it samples, and has none if it is greedy', async (name, more) => {
  const changes = async (actions) => {
    const agent = await train({ ...smallRun(name, echo, { gsde: 3, ...more }), actions });
    const taken = Array.from({ length: 7 }, () => agent.act([0.5])[0]);
    return taken.slice(1).map((action, i) => action !== taken[i]);
  };
  expect(await changes('sample')).toEqual([false, false, true, false, false, true]);
  expect(await changes('greedy')).not.toContain(true);
});

const slots = defineEnv({
  observation: composite({ things: unbounded({ shape: [3, 2] }) }),
  action: bounded({ shape: [3], low: -1, high: 1 }),
  maxSteps: 9,
  reset: (rng) => ({ things: Array.from({ length: 6 }, () => rng.normal()) }),
  observe: (state) => state,
  step: (_, action) => ({ reward: action[0], terminated: false }),
});

test.each([
  [
    'trpo',
    'a list with an action for each slot',
    () => slots,
    { inputs: { 'observation.things': { as: 'list', actions: true } } },
  ],
  ['sac', 'groups of agents', () => mixed({ action: 'bounded', groups: { a: 2, b: 1 } }), {}],
  ['ppo', 'a tensor environment', () => builtInTensorEnv('TensorPendulum-v1'), {}],
])('%s on %s continues exactly from saved state, with the noise that it held', async (name, _, makeEnv, more) => {
  const [run, tensors] = [smallRun(name, makeEnv(), { gsde: 7, ...more }), tf.memory().numTensors];
  const saved = [];
  const store = { load: () => undefined, save: (checkpoint) => void saved.push(encodeState(checkpoint)) };
  const whole = await train({ ...run, checkpoints: { store, seconds: 1e-9 } });
  const middle = saved.map(decodeState).find(({ steps }) => steps >= run.steps / 2);
  const resumed = await train({ ...run, checkpoints: { store: { load: () => middle, save() {} } } });
  expect(middle.steps).toBeLessThan(run.steps);
  expect(resumed.summary.weightsSha256).toBe(whole.summary.weightsSha256);
  expect(tf.memory().numTensors).toBe(tensors);
});

test.each([
  ['ppo', corridor, {}, 'one array of continuous actions'],
  ['trpo', mixed({ action: 'composite' }), {}, 'one array of continuous actions'],
  ['sac', echo, { memory: 'gru' }, 'gsde does not combine with memory'],
  ['sac', echo, { network: mlp }, 'Remove network or gsde'],
  ['ppo', echo, { hidden: [] }, 'Give hidden a layer'],
])('%s is refused before the run, in case %#', (name, env, options, cause) => {
  const plan = () => planRun({ algorithm: algorithmNamed(name, { gsde: 4, ...options }), env });
  expect(plan).toThrow(UsageError);
  expect(plan).toThrow(cause);
});

test("a memory or a network of the user's turns off the gsde of a preset", () => {
  const env = builtInEnv('MountainCarContinuous-v0');
  const periods = [{}, { memory: 'gru' }, { network: mlp }].map(
    (given) => planRun({ algorithm: sac(given), env }).options.gsde,
  );
  expect(periods).toEqual([64, null, null]);
});
