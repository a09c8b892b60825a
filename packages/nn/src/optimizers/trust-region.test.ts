import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, expect, test } from '@jest/globals';
import { compile, useRuntime, withGradients } from '@rl/runtime';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { expectValues } from '../../../../testing/tensors.js';
import { trustRegion } from '../index.js';

/** Half of xᵀ·diag(1, 4)·x. */
const quadratic = (x) => tf.sum(tf.mul(tf.square(x), [0.5, 2]));
const slope = (x) => tf.neg(tf.sum(x));

/** One step from 0, with δ = 0.625. Gives the two weights, and then the step's share and divergence. */
function stepped({ loss = slope, kl = quadratic, ...options }) {
  const x = tf.variable(tf.zeros([2]));
  const region = trustRegion({ x }, { maxKl: 0.625, damping: 0, shrink: 0.5, ...options });
  const evaluate = () => ({ loss: loss(x), metrics: { kl: kl(x) } });
  using step = compile(() => region.step(withGradients(evaluate, ({ loss }) => loss, [x]).gradients, evaluate));
  step();
  return tf.concat([x, tf.stack([region.variables.stepShare, region.variables.kl])]);
}

onRuntimes(['wasm', 'tfjs-cpu'], (runtime) => {
  beforeAll(() => useRuntime(runtime));

  // F⁻¹·(1, 1) is (1, 0.25), where the quadratic is 0.625.
  const quartic = (weight) => (x) => tf.add(quadratic(x), tf.mul(tf.square(tf.square(tf.sum(x))), weight));
  const overshot = (x) => tf.add(slope(x), tf.mul(tf.square(tf.sum(x)), 2));
  test.each([
    ['a full step', { kl: quartic(-0.0256) }, [1, 0.25, 1, 0.5625]],
    ['a shorter one where the divergence is too high', { kl: quartic(0.4096) }, [0.5, 0.125, 0.5, 0.21875]],
    ['a shorter one where the loss rises', { loss: overshot }, [0.25, 0.0625, 0.25, 0.0390625]],
    ['none if no trial is good', { loss: overshot, trials: 2 }, [0, 0, 0, 0]],
    ['none if the gradient is 0', { loss: quadratic }, [0, 0, 0, 0]],
    ['a damped one', { damping: 2, maxKl: 1 }, [2 / 3, 1 / 3, 1, 4 / 9]],
    ['the plain gradient after one iteration', { damping: 1.5, maxKl: 1, iterations: 1 }, [0.5, 0.5, 1, 0.625]],
  ])('it takes %s', (_, options, expected) => expectValues(stepped(options), expected, 5));

  test('a gradient that is not finite, or a loss without kl, is refused', () => {
    expect(() => stepped({ loss: (x) => tf.sum(tf.sqrt(x)) })).toThrow('The gradient of x is not finite');
    expect(() => stepped({ kl: () => undefined })).toThrow('the metric kl');
  });
});
