import * as tf from '@tensorflow/tfjs-core';
import { withoutGradients } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { checkSameShape } from '../shapes.js';

/* How every loss and metric goes from one number for each step to one for the batch. */

/** Which steps of a batch count. */
export type ValidSteps = {
  /** bool `[...batch, 1]`: false for padding, which then takes no part in any mean. Default: all count. */
  readonly valid?: tf.Tensor;
};

/** Which steps of a batch count, and how much. */
export type WeightedSteps = ValidSteps & {
  /** For prioritized replay: every mean over the batch becomes Σw·x / Σw. */
  readonly priorityWeight?: tf.Tensor;
};

/** The sum over the valid steps. The others are left out by selecting, so their values may be anything. */
export function sumOfValid(where: string, { valid }: ValidSteps, x: tf.Tensor): tf.Tensor {
  if (!valid) return tf.sum(x);
  checkSameShape(where, { valid, 'the loss of each step': x });
  if (valid.dtype !== 'bool') throw new UsageError(`${where}: valid must be bool, not ${valid.dtype}.`);
  return tf.sum(tf.where(valid, x, tf.zeros(x.shape)));
}

/** The number of valid steps less `fewer`, and at least 1. */
export function countOfValid({ valid }: ValidSteps, x: tf.Tensor, fewer = 0): tf.Tensor | number {
  if (!valid) return Math.max(x.size - fewer, 1);
  return withoutGradients(() => tf.maximum(tf.sub(tf.sum(tf.cast(valid, 'float32')), fewer), 1));
}

/** The mean over the valid steps; 0 if there is none. */
export function meanOfValid(where: string, batch: ValidSteps, x: tf.Tensor): tf.Tensor {
  return batch.valid ? tf.div(sumOfValid(where, batch, x), countOfValid(batch, x)) : tf.mean(x);
}

/** The mean over the valid steps, weighted if the batch has weights. */
export function meanOver(where: string, batch: WeightedSteps, x: tf.Tensor): tf.Tensor {
  const { priorityWeight, valid } = batch;
  if (!priorityWeight) return meanOfValid(where, batch, x);
  checkSameShape(where, { priorityWeight, 'the loss of each row': x });
  const total = sumOfValid(where, batch, priorityWeight);
  return tf.div(sumOfValid(where, batch, tf.mul(priorityWeight, x)), valid ? tf.maximum(total, 1e-30) : total);
}
