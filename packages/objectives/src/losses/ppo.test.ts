import { expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { categoricalActor, defineNetwork, mlp } from '@rl/nn';
import { Rng } from '@rl/tensor';
import { expectValues } from '../../../../testing/tensors.js';
import { ppoLoss } from '../index.js';

const column = (...values) => tf.tensor(values, [values.length, 1]);

/** Both actions have probability ½, so the ratios are 2, ⅝ and 1. The value is the observation. */
const PARTS = {
  actor: categoricalActor(defineNetwork({ parts: {}, apply: (x) => tf.zeros([x.shape[0], 2]) })),
  critic: defineNetwork({ parts: {}, apply: (x) => x }),
};
const BATCH = {
  observation: column(1, 2, 3),
  action: tf.tensor([0, 1, 0], [3], 'int32'),
  actionLogProb: tf.log(column(0.25, 0.8, 0.5)),
  advantage: column(1, -1, 3),
  valueTarget: column(1.5, 2, 6),
  stateValue: column(0, 2, 3),
};
const compute = (options, batch = {}, step = undefined) =>
  ppoLoss({ ...PARTS, ...options })({ ...BATCH, ...batch }, undefined, step);

test.each([
  [{}, 'actor', -(1.2 - 0.8 + 3) / 3],
  [{ clipEpsilon: 0.5 }, 'actor', -(1.5 - 0.625 + 3) / 3],
  [{ normalizeAdvantage: true }, 'actor', -(0 - 0.8 + 1) / 3],
  [{}, 'critic', (0.25 + 9) / 6],
  [{ criticWeight: 3 }, 'critic', 0.25 + 9],
  [{ distance: 'l1' }, 'critic', (0.5 + 3) / 6],
  [{ distance: 'smoothL1' }, 'critic', (0.125 + 2.5) / 6],
  [{ clipValue: 0.5 }, 'critic', (1 + 9) / 6],
  [{ entropyWeight: 0.1 }, 'entropy', -0.1 * Math.LN2],
])('with %j the %s term follows its formula', (options, term, wanted) => {
  expectValues(compute(options).losses[term], [wanted]);
});

test('reports the clipped share and the divergence', () => {
  const { clipFraction, klApprox } = compute({}).metrics;
  expectValues(tf.stack([clipFraction, klApprox]), [2 / 3, -Math.log(1.25) / 3]);
});

test('a scheduled clip reads the step, and asks for it', () => {
  const options = { clipEpsilon: { from: 1, to: 0, steps: 10 } };
  expectValues(compute(options, {}, tf.scalar(5, 'int32')).losses.actor, [-(1.5 - 0.625 + 3) / 3]);
  expect(() => compute(options)).toThrow('third argument');
});

test('equal advantages, or one alone, are standardised to 0', () => {
  const first = Object.fromEntries(Object.entries(BATCH).map(([key, x]) => [key, tf.slice(x, 0, 1)]));
  expectValues(compute({ normalizeAdvantage: true }, { advantage: column(2, 2, 2) }).losses.actor, [0]);
  expectValues(compute({ normalizeAdvantage: true }, first).losses.actor, [0]);
});

test.each(['advantage', 'valueTarget', 'actionLogProb'])('%s must be there, as [batch, 1]', (key) => {
  expect(() => compute({}, { [key]: tf.tensor([1, 2, 3]) })).toThrow('give both the same shape');
  expect(() => compute({}, { [key]: undefined })).toThrow(`needs the key ${key}`);
});

test.each(['actor', 'critic', 'entropy'])('the %s term reaches exactly the variables that it lists', (term) => {
  const network = (outputs) => mlp({ inputs: 1, hidden: [4], outputs, rng: new Rng(0) });
  const loss = ppoLoss({ actor: categoricalActor(network(2)), critic: network(1), entropyWeight: 0.1 });
  const { grads } = tf.variableGrads(() => loss(BATCH).losses[term]);
  expect(loss.trains[term]).toHaveLength(4);
  expect(new Set(Object.keys(grads))).toEqual(new Set(loss.trains[term].map(({ name }) => name)));
});
