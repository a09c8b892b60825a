import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from '@jest/globals';
import { ndarray } from '@rl/tensor';
import { stopGradient, withFrozenVariables, withGradients, withoutGradients, withSubstitutes } from '../index.js';
import { EVERY, testCases, usingRuntimes } from '../testing/harness.js';

const [w, target] = [2, 5].map((value) => tf.variable(tf.scalar(value)));

/** f(x) + x + w at x = 3 and w = 2, and its gradients for x and w. */
const case_ = (f, expected) => [
  (x) => {
    const { value, grads } = tf.valueAndGrads((y) => tf.addN([f(y), y, tf.clone(w)]))([x, w]);
    return tf.stack([value, ...grads]);
  },
  ndarray(expected),
];

usingRuntimes(EVERY, () => {
  testCases(ndarray(3), {
    'a plain product': case_((x) => tf.mul(x, w), [11, 3, 4]),
    stopGradient: case_((x) => tf.mul(stopGradient(x), w), [11, 1, 4]),
    withoutGradients: case_((x) => withoutGradients(() => tf.mul(x, w)), [11, 1, 1]),
    withFrozenVariables: case_((x) => withFrozenVariables(() => tf.mul(x, w)), [11, 3, 1]),
    withSubstitutes: case_((x) => withSubstitutes([[w, target]], () => tf.mul(x, w)), [20, 6, 1]),
    withGradients: [
      (x) => {
        const compute = () => ({ losses: { main: tf.mul(x, tf.square(w)) }, metrics: {}, extra: tf.neg(w) });
        const { result, value, gradients } = withGradients(compute, ({ losses }) => losses.main, [w]);
        return { result, value, gradient: gradients[w.name] };
      },
      {
        result: { losses: { main: ndarray(12) }, metrics: {}, extra: ndarray(-2) },
        value: ndarray(12),
        gradient: ndarray(12),
      },
    ],
  });
});

test('withSubstitutes swaps back after a failure, and refuses another shape', () => {
  const failing = () => {
    throw new Error(`saw ${w.arraySync()}`);
  };
  expect(() => withSubstitutes([[w, target]], failing)).toThrow('saw 5');
  expect([w.arraySync(), target.arraySync()]).toEqual([2, 5]);
  expect(() => withSubstitutes([[w, tf.variable(tf.zeros([2]))]], () => 0)).toThrow('cannot stand for');
});
