import { afterEach, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { assertAllClose, ndarray, Rng, unbounded } from '@rl/tensor';
import fc from 'fast-check';
import { workShares } from '../../../testing/shards.js';
import { compile, scan, toTensors, traceProgram, useRuntime, withGradients } from './index.js';
import { randomFunction } from './testing/random-function.js';

const SCALE = Number(process.env.RL_FUZZ ?? 1);
const CLOSE = { rtol: 2e-4, atol: 1e-4 };
const normal = (...shape) => unbounded({ shape }).sample(new Rng(shape.reduce((a, b) => 7 * a + b)));
const weights = (...shape) => tf.variable(tf.mul(toTensors(normal(...shape)), 0.3));

afterEach(() => tf.disposeVariables());

test(
  'random graphs, which mix their rows in every way, give the results of one thread',
  async () => {
    await useRuntime('wasm');
    let current;
    // Each shape of the input is traced anew, so one set of threads serves every case.
    const [whole, sharded] = [1, 3].map((shards) => compile(({ a, b }) => current({ a, b }), { shards }));
    let cases = 0;
    const agrees = (seed) => {
      const { inputs, fn } = randomFunction(seed);
      current = fn;
      const input = { ...inputs, [`case${cases++}`]: 0 };
      assertAllClose(sharded(input), whole(input), CLOSE);
    };
    try {
      fc.assert(fc.property(fc.noBias(fc.nat()), agrees), { seed: 2, numRuns: 40 * SCALE, endOnFailure: true });
    } finally {
      [whole, sharded].forEach((compiled) => compiled.close());
    }
  },
  120_000 * SCALE,
);

/** Each gives its input, its variables and a loss. */
const MODELS = {
  'a recurrent network over [sequences, time]'() {
    const [entry, kernel, bias, gain] = [weights(3, 8), weights(8, 16), weights(16), weights(1)];
    const cell = (carry, slice) => {
      const [gate, candidate] = tf.split(tf.add(tf.matMul(carry, kernel), bias), 2, 1);
      const next = tf.mul(tf.sigmoid(gate), tf.tanh(tf.add(tf.div(candidate, tf.exp(gain)), slice)));
      return { carry: next, output: next };
    };
    const loss = (x) => {
      const steps = tf.reshape(tf.matMul(tf.reshape(tf.transpose(x, [1, 0, 2]), [-1, 3]), entry), [5, -1, 8]);
      return tf.mean(tf.square(scan(cell, tf.zeros([x.shape[0], 8]), steps).output));
    };
    return [[5, 3], [entry, kernel, bias, gain], loss];
  },
  'a convolution with pooling'() {
    const [first, second] = [weights(3, 3, 2, 4), weights(2, 2, 4, 3)];
    const features = (x) => tf.maxPool(tf.tanh(tf.conv2d(x, first, 1, 'same')), 2, 2, 'valid');
    return [[8, 8, 2], [first, second], (x) => tf.mean(tf.square(tf.conv2d(features(x), second, 2, 'valid')))];
  },
  'two batches joined, normalised together and parted'() {
    const [first, second] = [weights(4, 8), weights(8, 8)];
    const loss = (x) => {
      const hidden = tf.matMul(tf.concat([x, tf.sin(x)]), first);
      const { mean, variance } = tf.moments(hidden, 0);
      const [a, b] = tf.split(tf.matMul(tf.div(tf.sub(hidden, mean), tf.sqrt(variance)), second), 2);
      return tf.mean(tf.squaredDifference(a, b));
    };
    return [[4], [first, second], loss];
  },
};

const ACROSS_ROWS = {
  'a contrastive loss over all pairs of rows'() {
    const kernel = weights(4, 8);
    const codes = (x) => tf.matMul(x, kernel);
    return [[4], [kernel], (x) => tf.mean(tf.logSumExp(tf.matMul(codes(x), codes(tf.sin(x)), false, true), 1))];
  },
  'a scan whose steps subtract the mean of the batch'() {
    const kernel = weights(3, 3);
    const cell = (carry, slice) => ({
      carry: tf.tanh(tf.matMul(tf.add(carry, tf.sub(slice, tf.mean(slice, 0))), kernel)),
    });
    const loss = (x) => tf.sum(scan(cell, tf.zeros([x.shape[0], 3]), tf.transpose(x, [1, 0, 2])).carry);
    return [[5, 3], [kernel], loss];
  },
};

function gradientsOf(model) {
  const [row, variables, loss] = model();
  const step = (x) => {
    const { value, gradients } = withGradients(
      () => loss(x),
      (y) => y,
      variables,
    );
    return { value, ...variables.map(({ name }) => gradients[name]) };
  };
  return [step, (rows) => normal(rows, ...row)];
}

test.each(Object.entries({ ...MODELS, ...ACROSS_ROWS }))('%s, on 7, 2 and 1 rows in 3 shards', async (_, model) => {
  await useRuntime('wasm');
  const [step, batchOf] = gradientsOf(model);
  const [whole, sharded] = [1, 3].map((shards) => compile(step, { shards }));
  for (const rows of [7, 2, 1])
    assertAllClose(sharded(batchOf(rows)), whole(batchOf(rows)), { rtol: 1e-4, atol: 1e-6 });
  [whole, sharded].forEach((compiled) => compiled.close());
});

test.each(Object.entries(MODELS))("%s: each of 4 threads does a quarter of the products' work", (_, model) => {
  const [step, batchOf] = gradientsOf(model);
  expect(
    workShares(
      traceProgram(({ x }) => step(x), { x: batchOf(8) }),
      4,
    ),
  ).toEqual([0.25, 0.25, 0.25, 0.25]);
});

test('uint8 rows of an odd length, and an input that has no rows, reach every shard', async () => {
  await useRuntime('wasm');
  using weigh = compile(({ pixels, factors }) => tf.sum(tf.mul(tf.cast(pixels, 'float32'), factors), 1), { shards: 2 });
  const pixels = ndarray([1, 2, 3, 40, 50, 255], { shape: [2, 3], dtype: 'uint8' });
  expect([...weigh({ pixels, factors: ndarray([1, 10, 100]) }).data]).toEqual([321, 26_040]);
});

test('shards are refused on an eager runtime, and must be a count', async () => {
  await useRuntime('tfjs-cpu');
  expect(() => compile(tf.square, { shards: 2 })).toThrow('Shards run on native or wasm, not on tfjs-cpu');
  for (const shards of [0, 1.5, 1000]) expect(() => compile(tf.square, { shards })).toThrow('shards');
});
