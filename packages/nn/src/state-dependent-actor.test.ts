import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, expect, test } from '@jest/globals';
import { compile, useRuntime, withGradients } from '@rl/runtime';
import { assertAllClose, Rng, zeros } from '@rl/tensor';
import { mlp, policy, stateDependentActor } from './index.js';
import { recordedCases, tensorOf, wave } from './testing/recorded.js';

beforeAll(() => useRuntime('wasm'));

const RECORDED = recordedCases('gsde');
const SIZES = { actions: 2, features: 3, period: 3 };
const listed = (arrays) => Object.fromEntries(Object.entries(arrays).map(([key, { data }]) => [key, [...data]]));

test.each([
  ['ppo', {}],
  ['sac', { squash: true, learnFeatures: true }],
])("as for %s, its actions, log-probabilities and gradients are Stable-Baselines3's", (name, options) => {
  const [mean, features] = [2, 3].map((size, n) => tf.variable(tensorOf(wave(n, [4, size]))));
  const actor = stateDependentActor(() => tf.concat([mean, features], 1), { ...SIZES, ...options });
  actor.restoreState({ logScale: wave(2, [3, 2]) });
  const inputs = { mean, features, ...actor.variables };
  using run = compile(({ taken, epsilon }) => {
    const { result, gradients } = withGradients(() => actor.apply(taken).logProb(taken), tf.sum, Object.values(inputs));
    const { action, actionLogProb } = policy(
      actor,
      'random',
    )({
      observation: taken,
      isFirst: tf.zeros([4, 1], 'bool'),
      key: tf.zeros([4, 2], 'int32'),
      recurrentState: tf.concat([tf.ones([4, 1]), epsilon], 1),
    });
    const named = Object.entries(inputs).map(([key, x]) => [key, gradients[x.name] ?? tf.zerosLike(x)]);
    return { result, gradients: Object.fromEntries(named), acted: { action, actionLogProb } };
  });
  const { result, gradients, acted } = run({ taken: wave(3, [4, 2], (x) => 0.9 * x), epsilon: wave(4, [4, 6]) });
  const ours = { logProb: [...result.data], gradients: listed(gradients), acted: listed(acted) };
  // Stable-Baselines3 adds 1e-6 to the slope of tanh, and inverts the rounded action.
  assertAllClose(ours, RECORDED[name], { rtol: 1e-4, atol: 1e-4 });
});

test('each environment keeps its own noise for the period, or until its episode ends', () => {
  const body = mlp({ inputs: 1, hidden: [3], outputs: 2, activation: 'tanh', withLastHidden: true, rng: new Rng(0) });
  const actor = stateDependentActor(body, SIZES);
  using act = compile(policy(actor, 'random'));
  const input = { observation: zeros([2, 1]), isFirst: zeros([2, 1], 'bool'), key: zeros([2, 2], 'int32') };
  let recurrentState = zeros([2, actor.heldNoise.stateSize]);
  const actions = Array.from({ length: 7 }, (_, time) => {
    input.key.data.set([time, 0, time, 1]);
    input.isFirst.data[1] = Number(time === 2);
    const output = act({ ...input, recurrentState });
    ({ recurrentState } = output);
    return [output.action.data[0], output.action.data[2]];
  }).flat();
  const firstSeen = (env) => actions.filter((_, i) => i % 2 === env).map((x) => actions.indexOf(x));
  expect(firstSeen(0)).toEqual([0, 0, 0, 6, 6, 6, 12]);
  expect(firstSeen(1)).toEqual([1, 1, 5, 5, 5, 11, 11]);
});

test('a network without the features is refused', () => {
  const actor = stateDependentActor((x) => x, SIZES);
  expect(() => actor.apply(tf.zeros([1, 2]))).toThrow('2 means and 3 features, but gives 2');
});
