import * as tf from '@tensorflow/tfjs-core';
import { clamp } from '@rl/runtime';
import { option, parseOptions, schema } from '@rl/tensor';
import { checkSameShape } from '../blocks/shapes.js';
import { accumulateBackwards, discountSchema, lastSteps, resolveTimeAxis, tdTarget, type Discount } from './endings.js';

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

const OPTIONS = { gamma: discountSchema, timeAxis: schema.optional(schema.number({ integer: true })) };
export const LAMBDA_OPTIONS = { ...OPTIONS, lambda: schema.fraction };
const VTRACE_OPTIONS = { ...OPTIONS, maxRho: option(schema.nonNegative, 1), maxTrace: option(schema.nonNegative, 1) };

/** Checks the shapes of an estimator's arguments, and returns the axis of time. */
function checkSteps(where: string, steps: Trajectories, { gamma, timeAxis }: EstimatorOptions): number {
  const { reward, value, nextValue, terminated, done } = steps;
  checkSameShape({ reward, value, nextValue, terminated, done, gamma }, where);
  return resolveTimeAxis(where, reward, timeAxis);
}

const times = (gamma: Discount, factor: Discount): Discount =>
  typeof gamma === 'number' && typeof factor === 'number' ? gamma * factor : tf.mul(gamma, factor);

/** r + γ·`nextValue` − V */
const errorAgainst = (steps: Trajectories, gamma: Discount, nextValue = steps.nextValue): tf.Tensor =>
  tf.sub(tdTarget({ reward: steps.reward, terminated: steps.terminated, nextValue, gamma }), steps.value);

/** Options of {@link gae} and {@link tdLambda}. */
export interface LambdaOptions extends EstimatorOptions {
  /** From 0 (one step: little variance, more bias) to 1 (the whole return). */
  readonly lambda: number;
}

/** Generalised advantage estimation: Aₜ = δₜ + γ·λ·Aₜ₊₁, with δ = r + γ·V′ − V. Schulman et al. 2016, eq. 16. */
export function gae(steps: Trajectories, options: LambdaOptions): Estimate {
  const { lambda } = parseOptions('gae', LAMBDA_OPTIONS, options);
  const axis = checkSteps('gae', steps, options);
  return tf.tidy(() => {
    const advantage = accumulateBackwards(
      errorAgainst(steps, options.gamma),
      times(options.gamma, lambda),
      steps.done,
      axis,
    );
    return { advantage, valueTarget: tf.add(advantage, steps.value) };
  });
}

/** The λ-return of steps whose shapes have been checked. */
export function lambdaTarget(
  steps: Omit<Trajectories, 'value'>,
  gamma: Discount,
  lambda: number,
  axis: number,
): tf.Tensor {
  const { reward, terminated, done } = steps;
  // A last step has no later return to mix with, so all the weight goes to its next value.
  const nextValue =
    lambda === 0
      ? steps.nextValue
      : tf.where(lastSteps(done, axis), steps.nextValue, tf.mul(steps.nextValue, 1 - lambda));
  const term = tdTarget({ reward, terminated, nextValue, gamma });
  return lambda === 0 ? term : accumulateBackwards(term, times(gamma, lambda), done, axis);
}

function lambdaReturn(where: string, steps: Trajectories, options: EstimatorOptions, lambda: number): Estimate {
  const axis = checkSteps(where, steps, options);
  return tf.tidy(() => {
    const valueTarget = lambdaTarget(steps, options.gamma, lambda, axis);
    return { advantage: tf.sub(valueTarget, steps.value), valueTarget };
  });
}

/** The λ-return: Gₜ = rₜ + γ·((1 − λ)·V′ₜ + λ·Gₜ₊₁). Sutton and Barto 2018, eq. 12.18. */
export function tdLambda(steps: Trajectories, options: LambdaOptions): Estimate {
  const { lambda } = parseOptions('tdLambda', LAMBDA_OPTIONS, options);
  return lambdaReturn('tdLambda', steps, options, lambda);
}

/** The one-step return, r + γ·V′. */
export function td0(steps: Trajectories, options: EstimatorOptions): Estimate {
  return lambdaReturn('td0', steps, parseOptions('td0', OPTIONS, options), 0);
}

/** The whole discounted return, bootstrapped only where an episode or the batch is cut off. */
export function td1(steps: Trajectories, options: EstimatorOptions): Estimate {
  return lambdaReturn('td1', steps, parseOptions('td1', OPTIONS, options), 1);
}

/** Options of {@link vtrace}. */
export interface VtraceOptions extends EstimatorOptions {
  /** ρ̄, the limit of the importance weight of a step's own error. It decides which policy is valued. Default 1. */
  readonly maxRho?: number;
  /** c̄, the limit of the weight with which later errors flow back. It decides the variance. Default 1. */
  readonly maxTrace?: number;
}

/**
 * V-trace, for steps that an older policy took. Espeholt et al. 2018, eq. 1 and section 4.2.
 *
 * @param steps.logProb - Each action's log-probability under the policy being valued.
 * @param steps.actionLogProb - The same under the policy that took it.
 */
export function vtrace(
  steps: Trajectories & { readonly logProb: tf.Tensor; readonly actionLogProb: tf.Tensor },
  options: VtraceOptions,
): Estimate {
  const { gamma, maxRho, maxTrace } = parseOptions('vtrace', VTRACE_OPTIONS, options);
  const axis = checkSteps('vtrace', steps, options);
  const { reward, value, done, logProb, actionLogProb } = steps;
  checkSameShape({ reward, logProb, actionLogProb }, 'vtrace');
  return tf.tidy(() => {
    const [rho, trace] = [maxRho, maxTrace].map((limit) => clamp(tf.exp(tf.sub(logProb, actionLogProb)), 0, limit));
    const valueTarget = tf.add(
      value,
      accumulateBackwards(tf.mul(rho, errorAgainst(steps, gamma)), times(gamma, trace), done, axis),
    );
    const length = value.shape[axis];
    const rotated =
      length === 1 ? valueTarget : tf.concat(tf.split(valueTarget, [1, length - 1], axis).reverse(), axis);
    const following = tf.where(lastSteps(done, axis), steps.nextValue, rotated);
    return { advantage: tf.mul(rho, errorAgainst(steps, gamma, following)), valueTarget };
  });
}

/** The discounted sum of the rewards from each step to the end of its episode or of the batch. Nothing is bootstrapped. */
export function rewardToGo(steps: Pick<Trajectories, 'reward' | 'done'>, options: EstimatorOptions): tf.Tensor {
  const { gamma, timeAxis } = parseOptions('rewardToGo', OPTIONS, options);
  const { reward, done } = steps;
  checkSameShape({ reward, done, gamma }, 'rewardToGo');
  return tf.tidy(() => accumulateBackwards(reward, gamma, done, resolveTimeAxis('rewardToGo', reward, timeAxis)));
}
