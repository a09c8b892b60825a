import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { defineEnv } from '@rl/envs';
import { compile, useRuntime } from '@rl/runtime';
import { binary, bounded, categorical, composite, multiCategorical, Rng, unbounded } from '@rl/tensor';
import { algorithmNamed, planRun, train } from '../index.js';
import { ActionView } from './action-view.js';

beforeAll(() => useRuntime('wasm'));

const unit = (...shape) => bounded({ shape, low: -1, high: 1 });
const GEARS = multiCategorical([2, 3]);

test.each([
  ['discrete', multiCategorical([7, 3, 13, 15])],
  ['discrete', composite({ fire: binary(), hand: composite({ gears: GEARS, keys: binary({ shape: [2, 2] }) }) })],
  ['bounded', composite({ aim: unit(2, 2), speed: unit() })],
  ['hybrid', composite({ aim: unit(2), gears: GEARS, speed: unit(1) })],
  ['hybrid', GEARS],
])('the %s form of %s gives the same actions back', (kind, spec) => {
  const view = new ActionView(spec, kind);
  const actions = spec.sample(new Rng(0), [500]);
  using both = compile(({ action }) => ({ action: view.fromLearned(view.toLearned(action), [500]) }));
  expect(both({ action: actions }).action).toEqual(actions);
});

test('combinations count as digits do, and one is legal if each of its parts is', () => {
  const view = new ActionView(composite({ fire: binary(), gears: GEARS }), 'discrete');
  const action = { fire: tf.tensor([true]), gears: tf.tensor([[0, 2]], [1, 2], 'int32') };
  expect(view.toLearned(action).arraySync()).toEqual([6 + 2]);
  const mask = view.mask({ gears: tf.tensor([[false, true, true, false, true]]) }, [1]);
  expect(mask.arraySync()).toEqual([[0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 1]]);
});

/** Each part of the action must answer a cue, and a wrong one costs 1. The third weapon is illegal. */
function cues(parts) {
  const all = { weapon: categorical(3), fire: binary(), aim: bounded({ shape: [1], low: 0, high: 4 }) };
  const specs = { ...all, speed: unit(1) };
  const isMasked = parts.includes('weapon');
  const draw = (rng) => ({ cue: [rng.integer(2), rng.integer(2)] });
  return defineEnv({
    observation: composite({
      cue: unit(2),
      ...(isMasked && { actionMask: composite({ weapon: binary({ shape: [3] }) }) }),
    }),
    action: composite(Object.fromEntries(parts.map((part) => [part, specs[part]]))),
    reset: draw,
    observe: ({ cue }) => ({ cue, ...(isMasked && { actionMask: { weapon: [true, true, false] } }) }),
    step({ cue: [a, b] }, { weapon = a, fire = b, aim = [1 + 2 * b], speed = [a - 0.5] }) {
      if (weapon === 2) throw new Error('The third weapon is illegal.');
      const misses = [weapon - a, Number(fire) - b, aim[0] - 1 - 2 * b, speed[0] - a + 0.5];
      return { reward: -misses.reduce((sum, miss) => sum + miss ** 2, 0), terminated: true };
    },
  });
}

const SMALL = { hidden: [16], batchSize: 32, learningRate: 1e-2, warmupSteps: 100 };

test.each(
  [
    ['dqn', ['weapon', 'fire']],
    ['discrete-sac', ['weapon', 'fire']],
    ['td3', ['aim', 'speed']],
    ['sac', ['weapon', 'fire', 'aim']],
    ['sac', ['weapon', 'fire']],
    ['tqc', ['weapon', 'aim'], { quantiles: 3, droppedQuantiles: 0 }],
  ].map(([name, parts, more = {}]) => [name, parts, more]),
)('%s learns an action of %j', async (name, parts, more) => {
  const algorithm = algorithmNamed(name, { ...SMALL, ...more });
  const { summary } = await train({ algorithm, env: cues(parts), steps: 1500 });
  // A part that ignores its cue costs 0.25 or more.
  expect(summary.returnMean).toBeGreaterThan(-0.1);
});

test.each([
  ['dqn', composite({ fire: binary(), aim: unit(1) }), /composite ones whose parts all are\. These can: .*sac/],
  ['td3', composite({ fire: binary(), aim: unit(1) }), /These can: .*sac/],
  ['sac', composite({ fire: binary(), aim: unbounded({ shape: [1] }) }), /These can: ppo/],
  ['dqn', binary({ shape: [13] }), /8192 combinations .* the limit is 4096\. These can: ppo/],
  ['sac', binary({ shape: [2000] }), /the limit is 4096/],
])('%s refuses %s with the cause', (name, action, cause) => {
  const env = defineEnv({ observation: unit(1), action, reset: () => ({}), observe: () => [0], step: () => ({}) });
  expect(() => planRun({ algorithm: algorithmNamed(name), env })).toThrow(cause);
});
