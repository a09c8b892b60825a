import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { sgd, softUpdate } from '@rl/nn';
import { useRuntime } from '@rl/runtime';
import { assertEqual, Rng } from '@rl/tensor';
import { onRuntimes } from '../../../testing/runtimes.js';
import { expectValues } from '../../../testing/tensors.js';
import { learner } from './index.js';

onRuntimes(['native', 'wasm', 'tfjs-cpu'], (runtime) => {
  beforeAll(() => useRuntime(runtime));

  test.each([
    ['loss', { scale: 1, offset: NaN }, 'The loss'],
    ['gradient of the second optimizer', { scale: 0, offset: 0 }, 'The gradient of b'],
  ])('a %s that is not finite changes nothing', (_, bad, message) => {
    const [a, b, target] = [true, true, false].map((trainable) => tf.variable(tf.scalar(1), trainable));
    const optimizers = [{ a }, { b }].map((parts) => sgd(parts, { learningRate: 0.1, momentum: 0.5 }));
    const learning = learner({
      loss: ({ scale, offset }) => ({ losses: { a: tf.add(a, offset), b: tf.sqrt(tf.mul(b, scale)) }, metrics: {} }),
      optimizers,
      after: [softUpdate({ variables: { a } }, { variables: { target } }, { tau: 0.5 })],
      rng: new Rng(0),
    });
    const state = () => Object.fromEntries([learning, ...optimizers].map((part, i) => [i, part.saveState()]));

    learning.update({ scale: 1, offset: 0 });
    const before = state();
    expect(() => learning.update(bad)).toThrow(message);
    expectValues(tf.stack([a, b, target]), [0.9, 0.95, 0.95], 6);
    assertEqual(state(), before);
    learning.close();
  });
});

test('two optimizers may not train one variable', () => {
  const weight = tf.variable(tf.scalar(1));
  const optimizers = [0, 1].map(() => sgd({ weight }, { learningRate: 0.1 }));
  expect(() => learner({ loss: () => ({}), optimizers, rng: new Rng(0) })).toThrow('the same variable');
});
