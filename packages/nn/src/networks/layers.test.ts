import { beforeAll, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { useRuntime } from '@rl/runtime';
import { Rng } from '@rl/tensor';
import { expectValues } from '../../../../testing/tensors.js';
import { batchRenorm, defineNetwork, dueling, expectedValues, mlp } from '../index.js';

beforeAll(() => useRuntime('tfjs-cpu'));

const identity = defineNetwork({ parts: {}, apply: (x) => x });

test('a dueling head adds the value to the centred advantages, atom by atom', () => {
  expectValues(dueling(identity).apply(tf.tensor([[10, 1, 2, 6]])), [8, 9, 13]);
  expectValues(dueling(identity, { atoms: 2 }).apply(tf.tensor([[10, 20, 1, 5, 3, 1]])), [9, 22, 11, 18]);
});

test("expected values weigh the support by each action's probabilities", () => {
  const logits = tf.log(tf.tensor([[1, 1, 2, 3, 1, 1]]));
  expectValues(expectedValues(identity, { min: -10, max: 10, atoms: 3 }).apply(logits), [2.5, -4]);
});

test('a noisy layer adds σ·f(εᵢ)·f(εₒ) to each weight, and σ·f(εₒ) to each bias', () => {
  const layer = mlp({ inputs: 4, hidden: [], outputs: 1, noise: 0.5, rng: new Rng(0) });
  const x = tf.tensor([[1, 2, 3, 4]]);
  const rng = { normal: (shape) => tf.fill(shape, shape[1] === 4 ? 4 : -9) };
  expectValues(tf.sub(layer.apply(x, { rng }), layer.apply(x)), [0.25 * (10 * 2 * -3 - 3)]);
});

const EPSILON = 1e-3;
const rows = () => tf.tensor([[0], [4]]);

test("during its warm-up batchRenorm uses the batch's statistics, and only training moves the running ones", () => {
  const layer = batchRenorm({ size: 1, momentum: 0.5 });
  expectValues(
    layer.apply(rows(), { training: true }),
    [-2, 2].map((x) => x / Math.sqrt(4 + EPSILON)),
  );
  for (let call = 0; call < 2; call++)
    expectValues(
      layer.apply(rows()),
      [-1, 3].map((x) => x / Math.sqrt(2.5 + EPSILON)),
    );
});

test("afterwards it gives the running statistics' values, with the batch statistics' gradient", () => {
  const train = (x) => batchRenorm({ size: 1, warmupSteps: 0 }).apply(x, { training: true });
  expectValues(train(rows()), [0, 4 / Math.sqrt(1 + EPSILON)]);
  expectValues(tf.grad((x) => tf.sum(train(x)))(rows()), [0, 0]);
  expectValues(train(tf.tensor([[0], [200]])), [5 - 3, 5 + 3]);
});
