import * as tf from '@tensorflow/tfjs-core';
import { clamp, stopGradient, withoutGradients } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { unless } from '../estimators/endings.js';
import type { TdResult } from './loss.js';
import { validMean, weightedMean, type WeightedSteps } from './means.js';
import { checkActionIndices, checkSameShape } from './shapes.js';
import { transitionDiscount, type TransitionBatch } from './transitions.js';

/* Building blocks for critics that predict quantiles of the return. */

/** The levels τ of `count` equally likely quantiles, `[count]`: the middles of as many equal parts of [0, 1]. */
export function quantileLevels(count: number): tf.Tensor {
  return tf.tensor1d(Array.from({ length: count }, (_, i) => (i + 0.5) / count));
}

/** From `returns` `[batch, actions, count]`, those of each row's `action` (int32 `[batch]`), as `[batch, count]`. */
export function actionReturns(returns: tf.Tensor, action: tf.Tensor): tf.Tensor {
  checkActionIndices(action, returns.shape.slice(0, -2));
  const actions = tf.reshape(tf.range(0, returns.shape[1]!, 1, 'int32'), [-1, 1]);
  const isTaken = withoutGradients(() => tf.equal(tf.reshape(action, [-1, 1, 1]), actions));
  return tf.sum(tf.where(isTaken, returns, tf.zeros(returns.shape)), 1);
}

/** `transitionTarget` for each of the `[batch, count]` returns that may follow a step. No gradient flows through it. */
export function quantileTargets(batch: TransitionBatch, nextReturns: tf.Tensor, gamma: number): tf.Tensor {
  const { reward, terminated } = batch.next;
  return withoutGradients(() => {
    checkSameShape({ 'next.reward': reward, 'the next value': tf.mean(nextReturns, -1, true) });
    const discount = transitionDiscount(batch, gamma);
    return tf.add(reward, tf.mul(discount, unless(terminated, nextReturns)));
  });
}

/**
 * The quantile Huber loss of each row, `[batch, 1]`: the mean over all pairs of a quantile θ and a target y of
 * |τ − 1{y < θ}|·smoothL1(y − θ). Dabney et al. 2018a, eq. 10, with κ = 1. Only the quantiles get a gradient.
 *
 * @param quantiles - `[batch, count]`.
 * @param levels - The τ of each quantile: `[count]`, or `[batch, count]`.
 * @param targets - `[batch, any count]`: equally likely returns.
 */
export function quantileDistance(quantiles: tf.Tensor, levels: tf.Tensor, targets: tf.Tensor): tf.Tensor {
  const [rows, count] = quantiles.shape;
  const hasLevels = [[count], [rows, count]].some((shape) => tf.util.arraysEqual(shape, levels.shape));
  if (quantiles.rank !== 2 || targets.rank !== 2 || targets.shape[0] !== rows || !hasLevels) {
    const [q, l, t] = [quantiles, levels, targets].map(({ shape }) => `[${shape.join(', ')}]`);
    throw new UsageError(
      `quantileDistance: the quantiles are ${q}, their levels ${l} and the targets ${t}; give [batch, n], [n] or [batch, n], and [batch, m].`,
    );
  }
  // The pairs are far more than the quantiles, so their gradient is summed here, and no backward pass visits them.
  const [distances, slopes] = withoutGradients(() => {
    const error = tf.sub(tf.expandDims(quantiles, 1), tf.expandDims(targets, 2));
    const level = tf.reshape(levels, [-1, 1, count]);
    const clipped = clamp(error, -1, 1);
    const slope = tf.mul(clipped, tf.where(tf.greater(error, 0), tf.sub(1, level), level));
    return [tf.mean(tf.mul(slope, tf.sub(error, tf.mul(clipped, 0.5))), 1), tf.mean(slope, 1)];
  });
  return tf.mean(tf.add(distances, tf.mul(slopes, tf.sub(quantiles, stopGradient(quantiles)))), -1, true);
}

/**
 * The result of a loss that fits one critic's quantiles to their targets. Each row's error is {@link quantileDistance}
 * as a sum over the quantiles, and the metric `value` is their mean.
 */
export function quantileRegression(
  batch: WeightedSteps,
  quantiles: tf.Tensor,
  levels: tf.Tensor,
  targets: tf.Tensor,
): TdResult<'critic', 'value'> {
  const tdError = tf.mul(quantileDistance(quantiles, levels, targets), quantiles.shape[1]!);
  const value = validMean(batch, tf.mean(quantiles, -1, true));
  return { losses: { critic: weightedMean(batch, tdError) }, metrics: { value }, tdError };
}
