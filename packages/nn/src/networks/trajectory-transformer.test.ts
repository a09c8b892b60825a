import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, test } from '@jest/globals';
import { compile, useRuntime } from '@rl/runtime';
import { assertAllClose, Rng } from '@rl/tensor';
import { sliceAt, trajectoryTransformer } from '../index.js';
import { wave } from '../testing/recorded.js';

beforeAll(() => useRuntime('wasm'));

test('step by step, and before it knows each action, it gives what unroll gives', () => {
  using model = trajectoryTransformer({ size: 4, actions: 2, context: 2, layers: 2, rng: new Rng(0) });
  using both = compile((steps) => {
    let state = tf.zeros([2, model.stateSize]);
    const outputs = [0, 1, 2, 3].map((t) => {
      const { action, ...step } = sliceAt(steps, 1, t);
      const seen = model.observe(step, state);
      state = model.remember({ action, stepCount: step.stepCount }, seen.state);
      return seen.output;
    });
    return { stepped: tf.stack(outputs, 1), unrolled: model.unroll(steps, tf.zeros([2, 4, 1], 'bool')) };
  });
  const { stepped, unrolled } = both({
    returnToGo: wave(0, [2, 4, 1]),
    observation: wave(1, [2, 4, 4]),
    action: wave(2, [2, 4, 2]),
    stepCount: wave(3, [2, 4, 1], (x) => Math.round(50 * (x + 1))),
  });
  assertAllClose(unrolled, stepped, { atol: 1e-5 });
});
