import { readFileSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork } from '@rl/nn';
import { compile, withGradients } from '@rl/runtime';
import { assertAllClose, ndarray } from '@rl/tensor';
import { totalLoss } from '../index.js';

/** What record_quantiles.py recorded. */
export const RECORDED = JSON.parse(readFileSync(new URL('quantiles.json', import.meta.url), 'utf8'));

/** The recorded batch, with its discrete (`choice`) or its continuous (`amount`) actions. */
export function recordedBatch(action) {
  const { batch } = RECORDED;
  const next = {
    observation: ndarray(batch.next),
    reward: ndarray(batch.reward),
    terminated: ndarray(batch.terminated, { dtype: 'bool' }),
  };
  const dtype = action === 'choice' ? 'int32' : 'float32';
  return { observation: ndarray(batch.observation), action: ndarray(batch[action], { dtype }), next };
}

/** A recorded layer as a network. */
export function layer(weights) {
  const kernel = tf.variable(tf.tensor(weights.kernel));
  const bias = tf.variable(tf.tensor(weights.bias));
  const apply = (input) => {
    const x = tf.concat([input].flat(), -1);
    return tf.reshape(tf.add(tf.matMul(tf.reshape(x, [-1, x.shape.at(-1)]), kernel), bias), x.shape.with(-1, -1));
  };
  return defineNetwork({ parts: { kernel, bias }, apply });
}

/** Each layer's variables, paired with their recorded gradients. */
export const withRecorded = (layers, gradients) =>
  layers.flatMap(({ variables }, i) => ['kernel', 'bias'].map((key) => [variables[key], gradients[i][key]]));

/** Compiles a loss that gets `draws` in turn as its random numbers, and compares its terms and gradients. */
export function expectRecorded(loss, batch, { draws = [], losses, gradients }) {
  const variables = gradients.map(([variable]) => variable);
  using compiled = compile((tensors) => {
    const left = [...draws];
    const draw = (shape) => tf.reshape(tf.tensor(left.shift()), shape);
    const found = withGradients(() => loss(tensors, { normal: draw, uniform: draw }), totalLoss, variables);
    return { losses: found.result.losses, gradients: { ...variables.map(({ name }) => found.gradients[name]) } };
  });
  const actual = compiled(batch);
  const close = { rtol: 1e-4, atol: 1e-5 };
  for (const [term, value] of Object.entries(losses)) assertAllClose(actual.losses[term], ndarray(value), close);
  gradients.forEach(([, values], i) => assertAllClose(actual.gradients[i], ndarray(values), close));
}
