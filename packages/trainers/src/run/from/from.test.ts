import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { useRuntime } from '@rl/runtime';
import { bounded, categorical, composite, decodeState } from '@rl/tensor';
import { dqn, planRun, ppo, sac, train } from '../../index.js';
import { codes, mixedField } from '../../testing/layouts.js';
import { memoryStore } from '../../testing/memory-store.js';
import { smallRun } from '../../testing/small-runs.js';
import { corridor, echo, TINY } from '../../testing/tasks.js';

let earlier;
beforeAll(async () => {
  await useRuntime('wasm');
  earlier = await train({ algorithm: ppo({ ...TINY.ppo, activation: 'relu' }), env: echo, steps: 64, episodes: 2 });
});

const weight = ({ policy }, name) => [...policy.predictions.weights.find((other) => other.name === name).value.data];
const afterOneRound = { steps: 1600, episodes: 2, logEvery: 1, stopWhen: () => true };

test('a run takes the settings, weights and statistics of an earlier one, and at first trains only its critic', async () => {
  const tensors = tf.memory().numTensors;
  const { options: checkpoints } = memoryStore();
  const held = await train({ env: echo, from: earlier, ...afterOneRound, seed: 1, checkpoints });
  expect(held.config).toMatchObject({ algorithm: 'ppo', options: earlier.config.options });
  expect(held.config.from).toEqual({ algorithm: 'ppo', weightsSha256: earlier.summary.weightsSha256, holdSteps: 160 });
  expect(weight(held, 'actor0.0.kernel')).toEqual(weight(earlier, 'actor0.0.kernel'));
  const moved = (name) => Math.max(...weight(held, name).map((x, i) => Math.abs(x - weight(earlier, name)[i])));
  expect([moved('critic0.0.kernel') > 0, moved('critic0.0.kernel') < 0.02]).toEqual([true, true]);
  expect(moved('encoder.observation.mean')).toBeLessThan(1e-3);
  expect(moved('encoder.observation.variance')).toBeLessThan(1e-3);

  const later = await train({ env: echo, steps: 256, seed: 1, checkpoints });
  expect(later.config.from).toEqual(held.config.from);
  expect(weight(later, 'actor0.0.kernel')).not.toEqual(weight(earlier, 'actor0.0.kernel'));
  expect(tf.memory().numTensors).toBe(tensors);
});

test("sac takes a clone's means as its own, and its scale", async () => {
  const clone = await train({ ...smallRun('bc', echo), actions: 'greedy' });
  const agent = await train({ algorithm: sac(), env: echo, from: clone, ...afterOneRound, actions: 'greedy' });
  // Actions are within ±2, and sac squashes its means.
  for (const x of [-0.5, 0.7]) expect(agent.act([x])[0]).toBeCloseTo(2 * Math.tanh(clone.act([x])[0] / 2), 3);
  const scale = 0.01 + Math.log1p(Math.exp(weight(agent, 'actor0.1.bias')[1]) * Math.expm1(0.99));
  expect(scale).toBeCloseTo(Math.exp(weight(clone, 'scale.logScale')[0]), 5);
});

test('a run of release 0.1.0, which has no critic, no gains and no inputs, can be started from', async () => {
  const { predictions, program, ...specs } = earlier.policy;
  const { inputs, layerNorm, ...options } = earlier.config.options;
  const weights = program.weights.filter(({ name }) => !name.endsWith('.gain'));
  const from = { config: { ...earlier.config, options }, policy: { ...specs, program: { ...program, weights } } };
  const agent = await train({ env: echo, from, ...afterOneRound, seed: 1 });
  expect(agent.config.options).toEqual(earlier.config.options);
  expect(weight(agent, 'actor0.1.kernel')).toEqual(weight(earlier, 'actor0.1.kernel'));
});

test('the target networks start as copies of what was loaded', async () => {
  const first = await train(smallRun('dqn', corridor));
  const { options: checkpoints, saved } = memoryStore();
  await train({ algorithm: dqn(), env: corridor, from: first, ...afterOneRound, seed: 1, checkpoints });
  const { parts } = decodeState(saved.at(-1));
  const target = parts[Object.keys(parts).find((name) => name.endsWith('Target'))];
  expect([...Object.values(target)[0].data]).toEqual(weight(first, 'critic0.0.kernel'));
});

test('specs that differ are refused by their entry, and bounds of numbers may change', () => {
  const number = (high) => bounded({ shape: [1], low: 0, high });
  const plan = (was, is, action = echo.action) => {
    const from = { ...earlier, policy: { ...earlier.policy, observation: composite(was) } };
    return () => planRun({ algorithm: ppo(), env: { ...echo, observation: composite(is), action }, from });
  };
  const [fuel, gear] = [number(1), categorical(3)];
  expect(plan({ fuel, gear }, { fuel: number(9), gear })().options.activation).toBe('relu');
  expect(plan({ fuel, gear }, { fuel, gear: categorical(4) })).toThrow(
    /: observation\.gear was categorical.*4.*\. Undo/,
  );
  expect(plan({ fuel }, { gear })).toThrow('observation.fuel is gone; observation.gear is new');
  expect(plan({ fuel, gear }, { gear, fuel })).toThrow('the order was observation.fuel, observation.gear and');
  expect(plan({ fuel }, { fuel }, number(1))).toThrow('action was bounded');
  expect(() => planRun({ algorithm: ppo(), env: echo, from: 'runs/old' })).toThrow('from must have a config');
});

test('the layers and the statistics of a board and a list carry over', async () => {
  const env = mixedField();
  const inputs = { 'observation.board': { as: 'board', codes: [[]] }, 'observation.things': { as: 'list' } };
  const first = await train({ ...smallRun('ppo', env, { inputs }), episodes: 1, actions: 'greedy' });
  const held = await train({ env, from: first, ...afterOneRound, seed: 1, actions: 'greedy' });
  const names = first.policy.program.weights.map(({ name }) => name);
  expect(names).toContain('observation.things/encoder.observation.mean');
  for (const name of names) {
    const before = weight(first, name);
    const changes = weight(held, name).map((x, i) => Math.abs(x - before[i]) / (1 + Math.abs(x)));
    expect(Math.max(...changes)).toBeLessThanOrEqual(name.includes('encoder.') ? 1e-3 : 0);
  }
});

test('the bounds of a board of codes may not change, since a new code would pass for an old one', () => {
  const plan = (own) => {
    const options = { ...earlier.config.options, inputs: { observation: { as: 'board', codes: [own] } } };
    const policy = { ...earlier.policy, observation: codes([4, 5], 2) };
    const from = { config: { ...earlier.config, options }, policy };
    return () => planRun({ algorithm: ppo(), env: { ...echo, observation: codes([4, 5], 3) }, from });
  };
  expect(plan([0, 1, 2])).toThrow(/observation was .* from 0 to 2 and is now .* from 0 to 3/);
  expect(plan([])).not.toThrow();
});

test('a policy with other layers is refused, and not left as it began', () =>
  expect(train({ algorithm: ppo({ hidden: [5] }), env: echo, from: earlier })).rejects.toThrow(
    'actor0.0.kernel was [1, 4] and is now [1, 5]',
  ));
