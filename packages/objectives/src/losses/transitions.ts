import * as tf from '@tensorflow/tfjs-core';
import { ensemble, type Ensemble, type NetworkLike } from '@rl/nn';
import { maximum, minimum, withoutGradients, type Tensors } from '@rl/runtime';
import { tdTarget } from '../estimators/endings.js';
import { checkSameShape } from '../shapes.js';

/* What the losses that learn from single transitions share. */

/** Transitions as tensors. Per-step scalars are `[batch, 1]`. */
export type TransitionBatch = {
  readonly observation: Tensors;
  /** int32 `[batch]`, or float32 `[batch, actions]`. */
  readonly action: tf.Tensor;
  readonly next: { readonly observation: Tensors; readonly reward: tf.Tensor; readonly terminated: tf.Tensor };
  /** For n-step returns: the next value is discounted by γⁿ. Default 1. */
  readonly stepsToNextObs?: tf.Tensor;
  /** For prioritized replay: every mean over the batch becomes Σw·x / Σw. */
  readonly priorityWeight?: tf.Tensor;
};

export const TRANSITION_KEYS = ['observation', 'action', 'next.observation', 'next.reward', 'next.terminated'];

/** Critics of continuous actions read `[observation, action]` and give `[batch, 1]`. */
export type Critics = Ensemble | readonly NetworkLike[];

export function asEnsemble(critics: Critics): Ensemble {
  return Array.isArray(critics) ? ensemble(critics) : (critics as Ensemble);
}

export const smallest = (values: readonly tf.Tensor[]): tf.Tensor => values.reduce((a, b) => minimum(a, b));

/** Each row's γⁿ. */
export function discountOf({ stepsToNextObs }: TransitionBatch, gamma: number): number | tf.Tensor {
  return stepsToNextObs ? tf.pow(gamma, tf.cast(stepsToNextObs, 'float32')) : gamma;
}

/** r + γⁿ·v′ unless terminated. No gradient flows through it, or through `nextValue`. */
export function bootstrapped(
  where: string,
  batch: TransitionBatch,
  gamma: number,
  nextValue: () => tf.Tensor,
): tf.Tensor {
  return withoutGradients(() => {
    const { reward, terminated } = batch.next;
    const value = nextValue();
    const { stepsToNextObs = 1 } = batch;
    checkSameShape(where, {
      'next.reward': reward,
      'next.terminated': terminated,
      stepsToNextObs,
      'the next value': value,
    });
    return tdTarget({ reward, terminated, nextValue: value, gamma: discountOf(batch, gamma) });
  });
}

/** The mean over the batch, weighted if the batch has weights. */
export function meanOver(
  where: string,
  { priorityWeight }: Pick<TransitionBatch, 'priorityWeight'>,
  x: tf.Tensor,
): tf.Tensor {
  if (!priorityWeight) return tf.mean(x);
  checkSameShape(where, { priorityWeight, 'the loss of each row': x });
  return tf.div(tf.sum(tf.mul(priorityWeight, x)), tf.sum(priorityWeight));
}

/** Each row's largest error among the critics, measured by `size`. */
export function worstError(
  values: readonly tf.Tensor[],
  target: tf.Tensor,
  size: (error: tf.Tensor) => tf.Tensor,
): tf.Tensor {
  return withoutGradients(() => values.map((value) => size(tf.sub(value, target))).reduce((a, b) => maximum(a, b)));
}
