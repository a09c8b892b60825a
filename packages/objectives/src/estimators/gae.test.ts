import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { compile, useRuntime } from '@rl/runtime';
import { ndarray } from '@rl/tensor';
import { onRuntimes } from '../../../../testing/runtimes.js';
import { expectValues } from '../../../../testing/tensors.js';
import { gae, tdTarget } from '../index.js';

const column = (values, dtype = 'float32') => ndarray(values, { shape: [values.length, 1], dtype });
const STEPS = {
  reward: column([1, 1, 1, 1]),
  value: column([1, 1, 10, 10]),
  nextValue: column([1, 2, 10, 10]),
  terminated: column([0, 0, 0, 0], 'bool'),
  done: column([0, 1, 0, 0], 'bool'),
};

function once(fn, input) {
  const run = compile(fn);
  try {
    return run(input);
  } finally {
    run.close();
  }
}

onRuntimes(['wasm', 'tfjs-cpu'], (runtime) => {
  beforeAll(() => useRuntime(runtime));

  test('a target bootstraps unless terminated, whatever lies beyond', () => {
    const step = { reward: column([1, 1, 1]), nextValue: column([10, 10, NaN]), terminated: column([0, 1, 1], 'bool') };
    expectValues(
      once((x) => tdTarget({ ...x, gamma: 0.9 }), step),
      [10, 1, 1],
    );
  });

  test.each([
    ['a number', () => 0.9],
    ['a tensor', () => tf.fill([4, 1], 0.9)],
  ])('GAE tells truncation from termination, with γ as %s', (_, gamma) => {
    const estimate = (steps) => once((x) => gae(x, { gamma: gamma(), lambda: 0.5 }), steps);
    expectValues(estimate(STEPS).advantage, [1.71, 1.8, 0, 0]);
    expectValues(estimate(STEPS).valueTarget, [2.71, 2.8, 10, 10]);
    expectValues(estimate({ ...STEPS, terminated: STEPS.done }).advantage, [0.9, 0, 0, 0]);
  });

  test('timeAxis decides between axes of equal size', () => {
    const along = (timeAxis) => (reward) => {
      const zero = tf.zeros([2, 2, 1]);
      const steps = { reward, value: zero, nextValue: zero, terminated: zero, done: zero };
      return gae(steps, { gamma: 0.5, lambda: 1, timeAxis }).advantage;
    };
    const reward = ndarray([1, 2, 4, 8], { shape: [2, 2, 1] });
    expectValues(once(along(undefined), reward), [2, 2, 8, 8]);
    expectValues(once(along(0), reward), [3, 6, 4, 8]);
  });

  test('shapes that would broadcast and options out of range are refused', () => {
    const estimate = (steps, options) => () => once((x) => gae(x, { gamma: 0.9, lambda: 0.5, ...options }), steps);
    expect(estimate({ ...STEPS, value: ndarray([1, 2, 3, 4]) })).toThrow('reward is [4, 1] but value is [4]');
    expect(estimate(STEPS, { gamma: 1.1 })).toThrow('gamma');
    expect(estimate(STEPS, { timeAxis: 2 })).toThrow('has no axis 2');
  });
});
