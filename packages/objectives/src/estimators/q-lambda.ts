import * as tf from '@tensorflow/tfjs-core';
import { maskScores } from '@rl/nn';
import { withoutGradients } from '@rl/runtime';
import { parseOptions } from '@rl/tensor';
import { checkSameShape } from '../blocks/shapes.js';
import { nextObservation } from '../blocks/transitions.js';
import { lambdaTarget, LAMBDA_OPTIONS, type LambdaOptions, type Trajectories } from './estimators.js';
import { resolveTimeAxis } from './endings.js';

/** Consecutive steps with discrete actions. The scalars have one shape, such as `[env, time, 1]`. */
export interface ActionTrajectories extends Pick<Trajectories, 'reward' | 'terminated' | 'done'> {
  /** Q(next.observation, a), with the actions on the last axis. */
  readonly nextActionValues: tf.Tensor;
  /** bool, in the same shape: the legal actions of next.observation. A terminal state may have none. Default: all. */
  readonly nextActionMask?: tf.Tensor;
}

/**
 * Peng's Q(λ): Gₜ = rₜ + γ·((1 − λ)·maxₐ Q(s′ₜ, a) + λ·Gₜ₊₁), where a is legal. It has the shape of the rewards, and no
 * gradient. Peng and Williams 1996.
 */
export function qLambda(steps: ActionTrajectories, options: LambdaOptions): tf.Tensor {
  const { gamma, lambda, timeAxis } = parseOptions('qLambda', LAMBDA_OPTIONS, options);
  const { reward, terminated, done, nextActionValues, nextActionMask } = steps;
  checkSameShape({ reward, terminated, done, gamma }, 'qLambda');
  checkSameShape({ nextActionValues, nextActionMask: nextActionMask ?? 1 }, 'qLambda');
  const axis = resolveTimeAxis('qLambda', reward, timeAxis);
  return withoutGradients(() =>
    tf.tidy(() => {
      const observation = { ...(nextActionMask && { actionMask: nextActionMask }) };
      const legalValues = maskScores(nextActionValues, nextObservation({ next: { observation, reward, terminated } }));
      const nextValue = tf.max(legalValues, -1, true);
      checkSameShape({ reward, 'the best of nextActionValues': nextValue }, 'qLambda');
      return lambdaTarget({ reward, terminated, done, nextValue }, gamma, lambda, axis);
    }),
  );
}
