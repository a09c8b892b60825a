import * as tf from '@tensorflow/tfjs-core';
import { tensorAt } from '@rl/nn';
import { clamp, stopGradient, withoutGradients } from '@rl/runtime';
import type { Schedule } from '@rl/tensor';
import { checkOptions, checkSchedule } from '@rl/tensor/internal';
import { checkSameShape } from '../shapes.js';
import type { Loss } from './loss.js';
import { ON_POLICY_OPTIONS, onPolicyLoss } from './on-policy.js';
import type { OnPolicyBatch, OnPolicyLossOptions, OnPolicyResult } from './on-policy.js';
import { meanOfValid } from './reduction.js';

/** Steps with the log-probability, `[...batch, 1]`, that each action had when it was taken. */
export type PpoBatch = OnPolicyBatch & { readonly actionLogProb: tf.Tensor };

/** Options of {@link ppoLoss}. */
export interface PpoLossOptions extends OnPolicyLossOptions {
  /** How far the probability ratio may leave 1 before it earns nothing more. Default 0.2. */
  readonly clipEpsilon?: number | Schedule;
}

/** −min(r·A, clip(r, 1 ± ε)·A) for each sample. Schulman et al. 2017, eq. 7. */
function clippedSurrogate(ratio: tf.Tensor, advantage: tf.Tensor, epsilon: tf.Tensor | number): tf.Tensor {
  const free = tf.mul(ratio, advantage);
  // Where the clipped term is strictly the smaller, the ratio is outside its range, so that term has no gradient.
  const clipped = withoutGradients(() => tf.mul(clamp(ratio, tf.sub(1, epsilon), tf.add(1, epsilon)), advantage));
  return tf.neg(
    tf.where(
      withoutGradients(() => tf.less(clipped, free)),
      clipped,
      free,
    ),
  );
}

/** log(π(a|s) / π_old(a|s)) */
export function logRatio(where: string, { actionLogProb }: PpoBatch, logProb: tf.Tensor): tf.Tensor {
  checkSameShape(where, { actionLogProb, "each action's log-probability": logProb });
  return tf.sub(logProb, stopGradient(actionLogProb));
}

/**
 * Proximal policy optimisation with the clipped objective. Schulman et al. 2017, eq. 9.
 *
 * `clipFraction` is the share of ratios outside 1 ± ε, and `klApprox` is the mean of −log ratio.
 */
export function ppoLoss(
  options: PpoLossOptions,
): Loss<PpoBatch, OnPolicyResult<{ clipFraction: tf.Tensor; klApprox: tf.Tensor }>> {
  const name = 'ppoLoss';
  checkOptions(name, options, [...ON_POLICY_OPTIONS, 'clipEpsilon']);
  const clip = checkSchedule(name, 'clipEpsilon', options.clipEpsilon ?? 0.2, { min: 0 });
  return onPolicyLoss(name, options, ['actionLogProb'], (batch: PpoBatch, { logProb, advantage }, { step }) => {
    const epsilon = typeof clip === 'number' ? clip : tensorAt(clip, step());
    const change = logRatio(name, batch, logProb);
    const ratio = tf.exp(change);
    const metrics = withoutGradients(() => ({
      clipFraction: meanOfValid(name, batch, tf.cast(tf.greater(tf.abs(tf.sub(ratio, 1)), epsilon), 'float32')),
      klApprox: tf.neg(meanOfValid(name, batch, change)),
    }));
    return { loss: meanOfValid(name, batch, clippedSurrogate(ratio, advantage, epsilon)), metrics };
  });
}
