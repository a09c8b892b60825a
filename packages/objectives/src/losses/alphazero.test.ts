import * as tf from '@tensorflow/tfjs-core';
import { afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { categoricalActor, defineNetwork } from '@rl/nn';
import { useRuntime } from '@rl/runtime';
import { alphaZeroLoss } from './alphazero.js';

beforeAll(() => useRuntime('tfjs-cpu'));
beforeEach(() => tf.engine().startScope());
afterEach(() => tf.engine().endScope());

const reading = (key) => defineNetwork({ parts: {}, apply: (observation) => observation[key] });
const networks = { actor: categoricalActor(reading('logits')), critic: reading('values') };

/** The policies are [1/4, 1/4, 1/2] and, with the second move illegal, [3/4, 0, 1/4]. */
const batch = (more = {}) => ({
  observation: {
    logits: tf.log([
      [1, 1, 2],
      [3, 100, 1],
    ]),
    actionMask: tf.tensor(
      [
        [1, 1, 1],
        [1, 0, 1],
      ],
      undefined,
      'bool',
    ),
    values: tf.tensor([
      [0.5, -0.5],
      [0, 1],
    ]),
  },
  policyTarget: tf.tensor([
    [0.5, 0, 0.5],
    [0, 0, 1],
  ]),
  valueTarget: tf.tensor([
    [1, -1],
    [-1, -1],
  ]),
  ...more,
});
const numbers = ({ losses, metrics }) => [losses.actor, losses.critic, metrics.entropy].map((x) => x.arraySync());
const near = (values) => values.map((value) => expect.closeTo(value, 5));

test('the cross-entropy with the search, and the squared error over the players', () => {
  // The rows have 1.5·ln 2 and 2·ln 2, the errors 0.25 and 2.5, and the entropies 1.039721 and 0.562335.
  expect(numbers(alphaZeroLoss(networks)(batch()))).toEqual(near([1.213008, 1.375, 0.801028]));
  expect(numbers(alphaZeroLoss({ ...networks, criticWeight: 2 })(batch()))).toEqual(near([1.213008, 2.75, 0.801028]));
});

test('a row that is not valid counts for nothing', () => {
  const valid = tf.tensor([[1], [0]], undefined, 'bool');
  expect(numbers(alphaZeroLoss(networks)(batch({ valid })))).toEqual(near([1.039721, 0.25, 1.039721]));
});

test("the logits' gradient is the policy less its target, and 0 for an illegal move", () => {
  const { observation, ...targets } = batch();
  const actorLoss = (logits) =>
    alphaZeroLoss(networks)({ ...targets, observation: { ...observation, logits } }).losses.actor;
  expect([...tf.grad(actorLoss)(observation.logits).dataSync()]).toEqual(near([-0.125, 0.125, 0, 0.375, 0, -0.375]));
});

test('a target of another shape is refused', () => {
  expect(() => alphaZeroLoss(networks)(batch({ valueTarget: tf.zeros([2, 1]) }))).toThrow('valueTarget');
  expect(() => alphaZeroLoss(networks)(batch({ policyTarget: tf.zeros([2, 1]) }))).toThrow('policyTarget');
});
