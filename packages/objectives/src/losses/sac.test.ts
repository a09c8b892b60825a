import { expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork, ensemble, mlp, tanhNormalActor, targetNetwork } from '@rl/nn';
import { Rng } from '@rl/tensor';
import { expectValues } from '../../../../testing/tensors.js';
import { fixedTemperature, learnedTemperature, sacLoss } from '../index.js';

const column = (...values) => tf.tensor(values, [values.length, 1]);
const constant = (value) => defineNetwork({ parts: {}, apply: () => tf.fill([2, 1], value) });

/** Every draw has log-probability −1. With α = 2 and γ = ½ the targets are 1 + ½·(10 + 2) = 7, and 1. */
const partsFor = (shape) => ({
  actor: defineNetwork({
    parts: {},
    apply: () => ({ sample: () => ({ value: tf.zeros([2, ...shape]), logProb: tf.fill([2], -1) }) }),
  }),
  critics: [constant(3), constant(4)],
  targetCritics: [constant(20), constant(10)],
  temperature: fixedTemperature(2),
  gamma: 0.5,
});
const BATCH = {
  observation: column(1, 2),
  action: column(0.5, -0.5),
  next: { observation: column(2, 3), reward: column(1, 1), terminated: tf.cast(column(0, 1), 'bool') },
};
const compute = (options, batch = {}) => sacLoss({ ...partsFor([1]), ...options })({ ...BATCH, ...batch });

test.each([
  ['critic', 'the defaults', {}, {}, (16 + 9 + 4 + 9) / 2],
  ['critic', 'gamma', { gamma: 0 }, {}, 4 + 9],
  ['critic', 'distance', { distance: 'l1' }, {}, (4 + 3 + 2 + 3) / 2],
  ['critic', 'n-step returns', {}, { stepsToNextObs: column(2, 2) }, (1 + 0 + 4 + 9) / 2],
  ['critic', 'weights', {}, { priorityWeight: column(3, 1) }, (3 * 25 + 13) / 4],
  ['actor', 'the defaults', {}, {}, -2 - 3],
  ['actor', 'temperature', { temperature: fixedTemperature(5) }, {}, -5 - 3],
  ['temperature', 'targetEntropy', { targetEntropy: 4 }, {}, -3 * Math.LN2],
])('the %s term follows its formula with %s', (term, _, options, batch, wanted) => {
  expectValues(compute(options, batch).losses[term], [wanted]);
});

test("the TD error is each row's worst", () => {
  expectValues(compute({}).tdError, [4, 3]);
});

test.each([
  [[2], -2],
  [[2, 3], -6],
])('actions of shape %j have the target entropy %d', (shape, entropy) => {
  const { losses } = compute(partsFor(shape), { action: tf.zeros([2, ...shape]) });
  expectValues(losses.temperature, [-Math.LN2 * (entropy - 1)]);
});

test('rewards must be [batch, 1]', () => {
  expect(() => compute({}, { next: { ...BATCH.next, reward: tf.tensor([1, 1]) } })).toThrow('next.reward is [2]');
});

function withNetworks() {
  const network = (inputs, outputs) => mlp({ inputs, hidden: [4], outputs, rng: new Rng(0) });
  const critics = ensemble([network(2, 1), network(2, 1)]);
  const actor = tanhNormalActor(network(1, 2));
  return sacLoss({ actor, critics, targetCritics: targetNetwork(critics), temperature: learnedTemperature() });
}
const rng = { normal: (shape) => tf.ones(shape) };

test.each([
  ['actor', 4],
  ['critic', 8],
  ['temperature', 1],
])('the %s term reaches exactly the variables that it lists', (term, count) => {
  const loss = withNetworks();
  const { grads } = tf.variableGrads(() => loss(BATCH, rng).losses[term]);
  expect(loss.trains[term]).toHaveLength(count);
  expect(new Set(Object.keys(grads))).toEqual(new Set(loss.trains[term].map(({ name }) => name)));
});

test('it leaves only its result, and asks for a generator', () => {
  const loss = withNetworks();
  const before = tf.memory().numTensors;
  tf.dispose(loss(BATCH, rng));
  expect(tf.memory().numTensors).toBe(before);
  expect(() => loss(BATCH)).toThrow('tensorRng()');
});
