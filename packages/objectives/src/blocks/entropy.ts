import * as tf from '@tensorflow/tfjs-core';
import { Hybrid, type Distribution, type Draw } from '@rl/nn';
import { stopGradient, withoutGradients } from '@rl/runtime';
import type { Temperature } from '../temperature.js';
import { weightedMean, type WeightedSteps } from './means.js';
import { perStep } from './shapes.js';

/* Building blocks for losses that steer their policy's entropy by a learned temperature. */

/**
 * The usual target entropy of a policy, of which `draw` is a sample: minus the number of continuous dimensions. The
 * choice of a `Hybrid` adds half of log(legal choices), and the target is then `[batch, 1]`.
 */
export function usualTargetEntropy(policy: Distribution, draw: Draw): number | tf.Tensor {
  const size = draw.value.size / draw.logProb.size;
  if (!(policy instanceof Hybrid)) return -size;
  const { logProbs } = policy.choice;
  return withoutGradients(() => {
    const legal = tf.sum(tf.cast(tf.greater(logProbs, -Infinity), 'float32'), -1);
    return perStep(tf.sub(tf.mul(tf.log(legal), 0.5), size - logProbs.shape.at(-1)!));
  });
}

/**
 * −E[log α·(ℓ + H)], by which α rises while the entropy is below the target H. Haarnoja et al. 2018b, eq. 18, with
 * log α for α. `logProb` is ℓ, `[batch, 1]`, and gets no gradient.
 */
export function temperatureLoss(
  batch: WeightedSteps,
  temperature: Temperature,
  logProb: tf.Tensor,
  targetEntropy: number | tf.Tensor,
): tf.Tensor {
  const shortfall = weightedMean(batch, tf.add(stopGradient(logProb), targetEntropy));
  return tf.neg(tf.mul(temperature.logAlpha(), shortfall));
}
