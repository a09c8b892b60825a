import * as tf from '@tensorflow/tfjs-core';
import { describe, expect, test } from '@jest/globals';
import { assertEqual, ndarray, Rng, zeros } from '@rl/tensor';
import { compile, traceProgram, useRuntime } from '../../index.js';
import { COMPILED, eagerly, runOnce, usingRuntimes } from '../../testing/harness.js';

/** Small whole numbers, so that every order of accumulation gives exactly the same sum, and maxima are often tied. */
function whole(shape, seed = 1) {
  const [rng, array] = [new Rng(seed).split(shape.join()), zeros(shape, 'float32')];
  array.data.forEach((_, i) => (array.data[i] = rng.integer(7) - 3));
  return array;
}
const fractions = (shape) => ({ ...whole(shape), data: whole(shape).data.map((x, i) => Math.sin(x + i)) });
const tensorOf = ({ data, shape }) => tf.tensor(data, shape);

function withGradients(fn, xs) {
  const value = fn(...xs);
  const gradients = tf.grads(fn)(xs, tensorOf(whole(value.shape, 2)));
  return { ...[value, ...gradients] };
}

/** Compiles all cases as one function. Each is `[fn, ...shapes]`. */
function expectAsInTfjs(cases, differentiate = true) {
  const input = { ...cases.map(([, ...shapes]) => ({ ...shapes.map((shape) => whole(shape)) })) };
  const all = (xs) => ({
    ...cases.map(([fn], i) => (differentiate ? withGradients(fn, Object.values(xs[i])) : fn(...Object.values(xs[i])))),
  });
  assertEqual(runOnce(all, input), eagerly(all, input));
}

const explicit = (top, bottom, left, right) => [
  [0, 0],
  [top, bottom],
  [left, right],
  [0, 0],
];

function drawConvolution(rng) {
  const pair = (most) => [1 + rng.integer(most), 1 + rng.integer(most)];
  const [size, strides, more] = [pair(4), pair(3), pair(8)];
  const pad = ['same', 'valid', explicit(...pair(3), ...pair(3))][rng.integer(3)];
  const [channels, filters] = [0, 1].map(() => [1, 2, 3, 5, 16, 19, 70][rng.integer(7)]);
  const images = [1 + rng.integer(3), size[0] + more[0] - 1, size[1] + more[1] - 1, Math.min(channels, 19)];
  return [(x, w) => tf.conv2d(x, w, strides, pad), images, [...size, images[3], filters]];
}

/** The gradients for three filters, of a loss that runs their trunk once for each head. */
const underHeads = (heads) => (input) => {
  const { x, ...filters } = input;
  const trunk = (...layers) => layers.reduce((h, layer) => tf.relu(tf.conv2d(h, layer, 2, 'same')), x);
  const loss = (...layers) => tf.addN(heads.map((head) => tf.sum(head(trunk(...layers)))));
  return { ...tf.grads(loss)(Object.values(filters)) };
};
const TRUNK = { x: whole([2, 11, 11, 2]), ...[1, 2, 3].map((seed) => whole([3, 3, 2, 2], seed)) };

test('a trunk under two heads costs as many convolutions as under one', () => {
  const count = (heads) =>
    traceProgram(underHeads(heads), TRUNK).graph.nodes.filter(({ op }) => op === 'convolve').length;
  expect([count([tf.neg]), count([tf.neg, tf.square])]).toEqual([8, 8]);
});

usingRuntimes(COMPILED, (runtime) => {
  describe('values and gradients are exactly those of tfjs', () => {
    test('convolutions of many shapes, strides and paddings', () => {
      const rng = new Rng(1);
      expectAsInTfjs(Array.from({ length: runtime === 'wasm' ? 60 : 4 }, () => drawConvolution(rng)));
    });

    test('channels first, fused activations, transposed convolutions and a long batch', () => {
      const fused = (x, filter, bias) => tf.fused.conv2d({ x, filter, bias, strides: 2, pad: 1, activation: 'relu' });
      expectAsInTfjs([
        [(x, w) => tf.conv2d(x, w, [2, 1], 'same', 'NCHW'), [2, 3, 5, 4], [3, 2, 3, 4]],
        [fused, [2, 5, 5, 2], [3, 3, 2, 5], [5]],
        [(x, w) => tf.conv2dTranspose(x, w, [1, 6, 6, 2], 2, 'same'), [1, 3, 3, 4], [3, 3, 2, 4]],
        [(x, w) => tf.conv2d(x, w, 1, 'valid'), [41, 10, 10, 1], [2, 2, 1, 21]],
      ]);
    });

    test('dilations, which tfjs cannot differentiate, and a long epilogue', () => {
      const prelu = (x, filter, bias, preluActivationWeights) => {
        const settings = { strides: 1, pad: 'valid', dataFormat: 'NCHW', activation: 'prelu' };
        return tf.fused.conv2d({ x, filter, bias, preluActivationWeights, ...settings });
      };
      const cases = [
        [(x, w) => tf.conv2d(x, w, 1, 'same', 'NHWC', [2, 3]), [2, 7, 8, 3], [3, 2, 3, 4]],
        [(x, w) => tf.mod(tf.floor(tf.conv2d(x, w, 1, 'valid', 'NHWC', 2)), 5), [3, 9, 7, 2], [2, 3, 2, 19]],
        [prelu, [2, 3, 4, 4], [2, 2, 3, 3], [3], [3]],
      ];
      expectAsInTfjs(cases, false);
    });

    test('a trunk under two heads', () => {
      const gradients = underHeads([tf.neg, tf.square]);
      assertEqual(runOnce(gradients, TRUNK), eagerly(gradients, TRUNK));
    });

    test('pooling, with ties, overlaps and gaps', () => {
      expectAsInTfjs([
        [(x) => tf.maxPool(x, 2, 2, 'valid'), [2, 5, 6, 3]],
        [(x) => tf.maxPool(x, 3, 2, 'same'), [2, 6, 7, 17]],
        [(x) => tf.maxPool(x, [2, 3], [3, 1], 'same'), [1, 8, 4, 2]],
        [(x) => tf.avgPool(x, [4, 2], [2, 3], 'valid'), [2, 9, 9, 3]],
      ]);
    });
  });

  test('an average leaves its padding out, in the gradient too', () => {
    const x = ndarray([[[[1], [3], [8]]]]);
    const average = (images) => tf.avgPool(images, [1, 2], [1, 2], 'same');
    const { value, gradient } = runOnce(
      (images) => ({ value: average(images), gradient: tf.grad(average)(images) }),
      x,
    );
    expect([[...value.data], [...gradient.data]]).toEqual([
      [2, 8],
      [0.5, 0.5, 1],
    ]);
  });

  test("an image's result has the same bits in a batch of 1, 7 and 64", () => {
    const [images, filter] = [fractions([64, 6, 6, 3]), tensorOf(fractions([3, 3, 3, 20]))];
    const layer = (x) => tf.avgPool(tf.conv2d(x, filter, 1, 'valid'), 2, 2, 'valid');
    using step = compile((x) => ({ value: layer(x), gradient: tf.grad((y) => tf.square(layer(y)))(x) }));
    const [one, ...more] = [1, 7, 64].map((count) => {
      const { value, gradient } = step({ ...images, shape: [count, 6, 6, 3], data: images.data.slice(0, count * 108) });
      return [...value.data.slice(0, 80), ...gradient.data.slice(0, 108)];
    });
    expect(more).toEqual([one, one]);
  });

  test('a window that does not fit is refused', () => {
    expect(() => runOnce((x) => tf.conv2d(x, tf.ones([5, 5, 1, 1]), 1, 'valid'), whole([1, 3, 8, 1]))).toThrow(
      'conv2d: a window of 5×5 does not fit in images of 3×8. Use a smaller one, or padding.',
    );
  });
});

usingRuntimes(['native'], () => {
  test('a convolution and its gradients have the same bits on 1, 2 and 5 threads', async () => {
    const input = { x: fractions([37, 21, 21, 9]), w: fractions([4, 4, 9, 40]) };
    const results = [];
    for (const threads of [1, 2, 5]) {
      await useRuntime('native', { threads });
      results.push(runOnce(({ x, w }) => withGradients((a, b) => tf.conv2d(a, b, 2, 'valid'), [x, w]), input));
    }
    for (const result of results.slice(1)) assertEqual(result, results[0]);
  });
});
