import { beforeAll, describe, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { compile, useRuntime } from '@rl/runtime';
import { assertEqual, decodeState, encodeState, valueAt } from '@rl/tensor';
import { expectValues, valuesOf } from '../../../../testing/tensors.js';
import { adam, adamW, clipGradientNorm, rmsprop, sgd, tensorAt } from '../index.js';

beforeAll(() => useRuntime('wasm'));

/** One weight that starts at 1, and a compiled step along any gradients. */
function descent(make, options) {
  const weight = tf.variable(tf.scalar(1));
  const optimizer = make({ weight }, { learningRate: 0.1, ...options });
  const step = compile((gradient) => optimizer.step({ [weight.name]: gradient }));
  const follow = (...gradients) => (gradients.forEach((gradient) => step(gradient)), weight);
  return { weight, optimizer, follow };
}

test.each([
  ['sgd', sgd, {}, [2, 1], 0.7],
  ['sgd with momentum', sgd, { momentum: 0.5 }, [2, 1], 0.6],
  ['sgd with decay', sgd, { weightDecay: 0.5 }, [2], 0.75],
  ['sgd with clipping', sgd, { maxGradientNorm: 1 }, [2, 0.5], 0.85],
  ['sgd on a schedule', sgd, { learningRate: { from: 0.2, to: 0, steps: 2 } }, [1, 1, 1], 0.7],
  ['adam', adam, {}, [7], 0.9],
  ['adamW', adamW, {}, [7], 0.899],
  ['rmsprop', rmsprop, {}, [7], 0],
])('%s follows its formula', (_, make, options, gradients, wanted) => {
  expectValues(descent(make, options).follow(...gradients), [wanted], 5);
});

const SHARED = { learningRate: 0.2, weightDecay: 0.5, maxGradientNorm: 1 };
describe.each([
  ['sgd', sgd, { momentum: 0.5 }],
  ['adam', adam, { beta1: 0.5, beta2: 0.5, epsilon: 0.1 }],
  ['adamW', adamW, { beta1: 0.5, beta2: 0.5, epsilon: 0.1 }],
  ['rmsprop', rmsprop, { alpha: 0.5, epsilon: 0.1, momentum: 0.5, centered: true }],
])('%s', (_, make, own) => {
  test.each(Object.entries({ ...SHARED, ...own }))('%s alone changes the result', (key, value) => {
    const [plain, changed] = [{}, { [key]: value }].map((options) => descent(make, options).follow(3, -0.5, 2));
    expect(valuesOf(changed)).not.toEqual(valuesOf(plain));
  });

  test('continues exactly from saved state, schedule included', () => {
    const options = { ...own, learningRate: { from: 1, to: 0.1, steps: 5 } };
    const [first, second] = [descent(make, options), descent(make, options)];
    second.weight.assign(tf.scalar(valuesOf(first.follow(3, -1))[0]));
    second.optimizer.restoreState(decodeState(encodeState(first.optimizer.saveState())));
    expect(valuesOf(second.follow(2, 1))).toEqual(valuesOf(first.follow(2, 1)));
  });

  test.each([NaN, Infinity])('a gradient of %d changes nothing', (bad) => {
    const { weight, optimizer, follow } = descent(make, own);
    const before = [valuesOf(follow(1)), optimizer.saveState()];
    expect(() => follow(bad)).toThrow('The gradient of weight');
    expect(valuesOf(weight)).toEqual(before[0]);
    assertEqual(optimizer.saveState(), before[1]);
  });

  test('names the nearest option', () => {
    expect(() => descent(make, { learningrate: 1 })).toThrow('Did you mean "learningRate"');
  });
});

test('a shared variable is stepped once, and a frozen one never', () => {
  const [weight, frozen] = [tf.variable(tf.scalar(1)), tf.variable(tf.scalar(1), false)];
  const optimizer = sgd({ a: { variables: { weight } }, b: { variables: { weight, frozen } } }, { learningRate: 0.1 });
  optimizer.step({ [weight.name]: tf.scalar(1), [frozen.name]: tf.scalar(1) });
  expectValues(tf.stack([weight, frozen]), [0.9, 1]);
});

test('clipping scales all gradients by their joint norm', () => {
  const { gradients, norm } = clipGradientNorm({ a: tf.scalar(3), b: tf.scalar(4) }, 1);
  expectValues(tf.stack([norm, gradients.a, gradients.b]), [5, 0.6, 0.8]);
});

test.each([
  ['linear', [1, 0.55, 0.46, 0.1, 0.1]],
  ['cosine', [1, 0.55, 0.41094, 0.1, 0.1]],
  ['exponential', [1, 0.31623, 0.25119, 0.1, 0.1]],
])('a %s schedule is the same on tensors and numbers', (curve, wanted) => {
  const schedule = { from: 1, to: 0.1, steps: 100, curve };
  const steps = [0, 50, 60, 100, 500];
  expectValues(tensorAt(schedule, tf.tensor(steps, [5], 'int32')), wanted);
  expectValues({ data: steps.map((step) => valueAt(schedule, step)) }, wanted);
});
