import { beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork, implicitQuantiles } from '@rl/nn';
import { useRuntime } from '@rl/runtime';
import { Rng } from '@rl/tensor';
import { expectValues } from '../../../../testing/tensors.js';
import { iqnLoss, qrDqnLoss } from '../index.js';
import { expectRecorded, layer, RECORDED, recordedBatch, withRecorded } from '../testing/quantiles.js';

beforeAll(() => useRuntime('wasm'));

test("qrDqnLoss and its gradients are sb3-contrib's", () => {
  const { qrDqn, gamma } = RECORDED;
  // There, one quantile follows another, each with all 3 actions.
  const byAction = (row) => row.map((_, i) => row[(i % 4) * 3 + Math.floor(i / 4)]);
  const reordered = ([{ kernel, bias }]) => ({ kernel: kernel.map(byAction), bias: byAction(bias) });
  const [critic, targetCritic] = [qrDqn.critic, qrDqn.target].map(reordered).map(layer);
  expectRecorded(qrDqnLoss({ critic, targetCritic, gamma, quantiles: 4 }), recordedBatch('choice'), {
    losses: { critic: qrDqn.loss },
    gradients: withRecorded([critic], [reordered(qrDqn.gradients)]),
  });
});

test("iqnLoss, implicitQuantiles and their gradients are Tianshou's", () => {
  const { iqn, gamma } = RECORDED;
  // Tianshou's cosines start at i = 1. The paper's first is a constant: with no weight, it has the gradient of the bias.
  const named = ([trunk, last, { kernel, bias }], first) => ({
    'trunk.kernel': trunk.kernel,
    'trunk.bias': trunk.bias,
    'head.embedding.0.kernel': [bias.map(first), ...kernel],
    'head.embedding.0.bias': bias,
    'head.last.0.kernel': last.kernel,
    'head.last.0.bias': last.bias,
  });
  const [critic, targetCritic] = [iqn.critic, iqn.target].map((layers) => {
    const trunk = layer(layers[0]);
    const head = implicitQuantiles({ inputs: 5, cosines: 4, hidden: [], outputs: 3, rng: new Rng(0) });
    const network = defineNetwork({ parts: { trunk, head }, apply: ([x, at]) => head.apply([trunk.apply(x), at]) });
    for (const [name, x] of Object.entries(named(layers, () => 0))) network.variables[name].assign(tf.tensor(x));
    return network;
  });
  const loss = iqnLoss({ critic, targetCritic, gamma, double: true, quantiles: 4, policyQuantiles: 4 });
  expectRecorded(loss, recordedBatch('choice'), {
    draws: [iqn.levels.choosing, iqn.levels.target, iqn.levels.online],
    losses: { critic: iqn.loss },
    gradients: Object.entries(named(iqn.gradients, (x) => x)).map(([name, x]) => [critic.variables[name], x]),
  });
});

describe.each([
  ['qrDqnLoss', qrDqnLoss, (values) => () => tf.tensor([values])],
  ['iqnLoss', (options) => iqnLoss({ ...options, policyQuantiles: 1 }), (values) => () => tf.tensor([[values]])],
])('%s values the next action', (_, lossOf, giving) => {
  test.each([
    ['that the target prefers', false, [true, true, true], 9],
    ['that the critic prefers, with double', true, [true, true, true], 2],
    ['that is the best legal one', false, [true, false, true], 5],
  ])('%s', (_, double, legal, nextValue) => {
    const networks = { critic: giving([0, -1, 1]), targetCritic: giving([5, 9, 2]) };
    const observation = { actionMask: tf.tensor([legal]) };
    const next = { observation, reward: tf.tensor([[1]]), terminated: tf.tensor([[false]]) };
    const loss = lossOf({ ...networks, double, gamma: 0.9, quantiles: 1 });
    const { tdError } = loss(
      { observation, action: tf.zeros([1], 'int32'), next },
      { uniform: (s) => tf.fill(s, 0.5) },
    );
    // The median is 0, and lies more than 1 below its target.
    expectValues(tdError, [0.5 * (1 + 0.9 * nextValue - 0.5)]);
  });
});

test('an IQN critic that ignores the levels is refused', () => {
  const critic = () => tf.zeros([1, 2, 3]);
  const x = tf.zeros([1, 1]);
  const batch = { observation: x, action: tf.zeros([1], 'int32'), next: { observation: x, reward: x, terminated: x } };
  expect(() => iqnLoss({ critic, targetCritic: critic })(batch, { uniform: tf.zeros })).toThrow('[batch, 8, actions]');
});
