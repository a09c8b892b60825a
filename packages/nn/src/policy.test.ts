import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { compile, useRuntime } from '@rl/runtime';
import { ndarray, zeros } from '@rl/tensor';
import { expectValues, valuesOf } from '../../../testing/tensors.js';
import { categoricalActor, defineNetwork, normalActor, policy, tanhNormalActor } from './index.js';

beforeAll(() => useRuntime('wasm'));

const identity = defineNetwork({ parts: {}, apply: (x) => x });

function act(actor, mode, observation, keys) {
  const run = compile(policy(actor, mode));
  const result = run({
    observation: ndarray(keys.map(() => observation)),
    isFirst: zeros([keys.length, 1], 'bool'),
    key: ndarray(keys, { dtype: 'int32' }),
  });
  run.close();
  return result;
}

const [A, B] = [
  [1, 2],
  [3, 4],
];

test.each([
  ['categorical', categoricalActor(identity), [0.5, 2], 1],
  ['normal', normalActor(identity), [0.5, 2], 0.5],
  ['squashed', tanhNormalActor(identity, { bounds: { low: 0, high: 4 } }), [0.5, 2], 2.92423],
])('a deterministic %s policy ignores its keys', (_, actor, observation, wanted) => {
  expectValues(act(actor, 'deterministic', observation, [A, B]).action, [wanted, wanted]);
});

test('a random policy draws each row from its own key, and each dimension apart', () => {
  const { action, actionLogProb } = act(normalActor(identity), 'random', [0, 0, 0, 0], [A, B]);
  const values = valuesOf(action);
  expect(new Set(values).size).toBe(4);
  expect(valuesOf(act(normalActor(identity), 'random', [0, 0, 0, 0], [B]).action)).toEqual(values.slice(2));
  expect(actionLogProb.shape).toEqual([2, 1]);
  expect(actionLogProb.data[0]).toBeCloseTo(-(values[0] ** 2 + values[1] ** 2) / 2 - Math.log(2 * Math.PI), 4);
});

test('the scale comes from the chosen mapping or variable, and has a floor', () => {
  const scaleOf = (scale, raw) => normalActor(identity, { scale }).apply(tf.tensor([raw])).scale;
  expectValues(scaleOf(undefined, [0, 0]), [1]);
  expectValues(scaleOf(undefined, [0, -100]), [0.01]);
  expectValues(scaleOf('exp', [0, 1]), [Math.E]);
  expectValues(scaleOf('exp', [0, -100]), [1e-4], 7);
  expectValues(scaleOf(tf.variable(tf.tensor([Math.LN2])), [0]), [2]);
  expect(() => scaleOf('exp', [0])).toThrow('a mean and a scale');
});

test('the mode must be given', () => {
  expect(() => policy(categoricalActor(identity))).toThrow('deterministic');
});
