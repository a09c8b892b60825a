import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from '@jest/globals';
import { assertAllClose } from '@rl/tensor';
import { compile, toArrays, toTensors, useRuntime } from './index.js';
import { sample } from './testing/harness.js';

test.each(['same', 'valid'])('tfjs-wasm trains a convolution with padding %s as tfjs-cpu does', async (pad) => {
  const filters = [];
  for (const runtime of ['tfjs-cpu', 'tfjs-wasm']) {
    await useRuntime(runtime);
    const filter = tf.tidy(() => tf.variable(toTensors(sample([3, 3, 2, 4]))));
    const optimizer = tf.train.sgd(0.1);
    using step = compile((x) => optimizer.minimize(() => tf.mean(tf.square(tf.conv2d(x, filter, [2, 3], pad))), true));
    const counts = [1, 2, 3].map((seed) => step(sample([2, 6, 8, 2], seed)) && tf.backend().numDataIds());
    expect(counts[2]).toBe(counts[1]);
    filters.push(toArrays(filter));
    filter.dispose();
  }
  assertAllClose(filters[1], filters[0], { rtol: 1e-5, atol: 1e-6 });
});
