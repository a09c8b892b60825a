import * as tf from '@tensorflow/tfjs-core';
import { ensemble, type Ensemble, type NetworkLike } from '@rl/nn';
import { actionMaskOf } from '@rl/nn/internal';
import { maximum, minimum, pick, withoutGradients, type Tensors } from '@rl/runtime';
import { KEYS, UsageError, type Shape } from '@rl/tensor';
import { describeArray, formatShape, sameShape } from '@rl/tensor/internal';
import { asFlag, checkGamma, tdTarget } from '../estimators/endings.js';
import { checkSameShape, perStep } from '../shapes.js';
import { distanceOf, type Distance } from './distance.js';
import { meanOver, type WeightedSteps } from './reduction.js';

/* What the losses that learn from single transitions share. */

/** Transitions as tensors. Per-step scalars are `[batch, 1]`. */
export type TransitionBatch = WeightedSteps & {
  /** For discrete actions, a record may have an `actionMask`. */
  readonly observation: Tensors;
  /** int32 `[batch]`, or float32 `[batch, actions]`. */
  readonly action: tf.Tensor;
  readonly next: { readonly observation: Tensors; readonly reward: tf.Tensor; readonly terminated: tf.Tensor };
  /** For n-step returns: the next value is discounted by γⁿ. Default 1. */
  readonly stepsToNextObs?: tf.Tensor;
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

/** The next observation. Nothing is bootstrapped from a terminal one, so its mask may allow no action. */
export function nextObservationOf({ next: { observation, terminated } }: TransitionBatch): Tensors {
  const mask = actionMaskOf(observation);
  if (mask?.dtype !== 'bool') return observation;
  return {
    ...(observation as object),
    [KEYS.actionMask]: withoutGradients(() => tf.logicalOr(mask, asFlag(terminated))),
  };
}

export function checkActionIndices(where: string, action: tf.Tensor, batchShape: Shape): void {
  if (action.dtype === 'int32' && sameShape(action.shape, batchShape)) return;
  throw new UsageError(
    `${where}: the action must be int32 ${formatShape(batchShape)}, one index for each row, but is ${describeArray(action)}.`,
  );
}

/** From `[batch, actions]`, the value of each row's action, as `[batch, 1]`. */
export function valueOfAction(where: string, values: tf.Tensor, action: tf.Tensor): tf.Tensor {
  checkActionIndices(where, action, values.shape.slice(0, -1));
  return perStep(pick(values, action));
}

/** The options of every loss that learns action values by temporal differences. */
export interface TdOptions {
  /** Default 0.99. */
  readonly gamma?: number;
  /** Of the critics' errors. Default `l2`. */
  readonly distance?: Distance;
}

export const TD_OPTIONS = ['gamma', 'distance'] as const;

/** The critics' loss and each row's error. */
export interface CriticFit {
  /** E[Σᵢ d(Qᵢ, y)] */
  readonly loss: tf.Tensor;
  /** maxᵢ |Qᵢ − y|, without a gradient. */
  readonly error: tf.Tensor;
}

/**
 * Fits each critic's values to y = r + γⁿ·v′, or r alone where the task terminated. No gradient flows through y, so
 * `nextValue` runs without being recorded.
 */
export function criticFitter(
  where: string,
  options: TdOptions,
): (batch: TransitionBatch, values: readonly tf.Tensor[], nextValue: () => tf.Tensor) => CriticFit {
  const gamma = checkGamma(where, options.gamma ?? 0.99);
  const distance = distanceOf(where, options.distance ?? 'l2');
  return (batch, values, nextValue) => {
    const target = withoutGradients(() => {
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
    return {
      loss: meanOver(where, batch, tf.addN(values.map((value) => distance(value, target)))),
      error: withoutGradients(() =>
        values.map((value) => tf.abs(tf.sub(value, target))).reduce((a, b) => maximum(a, b)),
      ),
    };
  };
}
