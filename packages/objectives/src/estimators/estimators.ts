import * as tf from '@tensorflow/tfjs-core';
import { checkNumber, checkOptions } from '@rl/tensor/internal';
import { checkSameShape } from '../shapes.js';
import { accumulateBackwards, checkGamma, tdTarget, timeAxisOf, type Discount } from './endings.js';

/** Consecutive steps. All five have one shape, such as `[env, time, 1]`. */
export interface Trajectories {
  readonly reward: tf.Tensor;
  /** V(observation). */
  readonly value: tf.Tensor;
  /** V(next.observation). At the end of an episode it is not the value of the following step. */
  readonly nextValue: tf.Tensor;
  readonly terminated: tf.Tensor;
  readonly done: tf.Tensor;
}

/** Options of every estimator. */
export interface EstimatorOptions {
  /** The discount: a number from 0 to 1, or a tensor with one for each step. */
  readonly gamma: Discount;
  /** Default −2, the axis before the last. */
  readonly timeAxis?: number;
}

/** Both have the shape of the rewards, and are differentiable. */
export type Estimate = {
  readonly advantage: tf.Tensor;
  readonly valueTarget: tf.Tensor;
};

/** Checks an estimator's arguments. Returns the TD errors δ = r + γ·V′ − V, and the axis of time. */
function tdErrors(where: string, steps: Trajectories, { gamma, timeAxis }: EstimatorOptions): [tf.Tensor, number] {
  const { reward, value, nextValue, terminated, done } = steps;
  checkSameShape(where, { reward, value, nextValue, terminated, done, gamma: checkGamma(where, gamma) });
  return [tf.sub(tdTarget({ reward, nextValue, terminated, gamma }), value), timeAxisOf(where, reward, timeAxis)];
}

const times = (gamma: Discount, factor: number): Discount =>
  typeof gamma === 'number' ? gamma * factor : tf.mul(gamma, factor);

/**
 * Generalised advantage estimation: Aₜ = δₜ + γ·λ·Aₜ₊₁. Schulman et al. 2016, eq. 16.
 *
 * @param options.lambda - From 0 (one step: little variance, more bias) to 1 (the whole return).
 */
export function gae(steps: Trajectories, options: EstimatorOptions & { readonly lambda: number }): Estimate {
  checkOptions('gae', options, ['gamma', 'lambda', 'timeAxis']);
  const lambda = checkNumber('gae', 'lambda', options.lambda, { min: 0, max: 1 });
  return tf.tidy(() => {
    const [delta, axis] = tdErrors('gae', steps, options);
    const advantage = accumulateBackwards(delta, times(options.gamma, lambda), steps.done, axis);
    return { advantage, valueTarget: tf.add(advantage, steps.value) };
  });
}
