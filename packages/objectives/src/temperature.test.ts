import { expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { expectValues } from '../../../testing/tensors.js';
import { fixedTemperature, learnedTemperature } from './index.js';

test.each([
  [{ max: 2 }, 5, 2],
  [{ max: 2 }, 0.01, 0.01],
  [{ min: 0.5 }, 0.01, 0.5],
  [{ min: 0.5 }, 5, 5],
])('with %j, a variable at %d gives %d and keeps its gradient', (limits, value, wanted) => {
  expectValues(learnedTemperature({ ...limits, initial: value }).alpha(), [wanted]);
  const temperature = learnedTemperature(limits);
  const { logAlpha } = temperature.variables;
  logAlpha.assign(tf.scalar(Math.log(value)));
  expectValues(temperature.alpha(), [wanted]);
  expectValues(tf.variableGrads(temperature.logAlpha).grads[logAlpha.name], [1]);
  temperature.update();
  expectValues(logAlpha, [Math.log(wanted)]);
});

test('impossible settings are refused', () => {
  expect(() => learnedTemperature({ min: 2, max: 1 })).toThrow('swap them');
  expect(() => learnedTemperature({ initial: 0 })).toThrow('initial');
  expect(() => fixedTemperature(-1)).toThrow('alpha');
});
