import type * as tf from '@tensorflow/tfjs-core';
import { asNetwork, networkSchema, type NetworkLike } from '@rl/nn';
import { stopGradient, type Tensors } from '@rl/runtime';
import { parseOptions } from '@rl/tensor';
import { distanceBetween, distanceOption, type Distance } from '../blocks/distance.js';
import { defineLoss, type Loss } from '../blocks/loss.js';
import { validMean, type ValidSteps } from '../blocks/means.js';
import { actionValue } from '../blocks/transitions.js';

/** Steps with a target for each action that was taken, such as `qLambda` gives. */
export type PqnBatch = ValidSteps & {
  readonly observation: Tensors;
  /** int32 `[...batch]`. */
  readonly action: Tensors;
  /** `[...batch, 1]`. */
  readonly valueTarget: tf.Tensor;
};

/** Options of {@link pqnLoss}. */
export interface PqnLossOptions {
  /** From observations to one value for each action. */
  readonly critic: NetworkLike;
  /** How the critic's error is penalised. Default `l2`. */
  readonly distance?: Distance;
}

/** What {@link pqnLoss} returns. */
export type PqnResult = {
  readonly losses: { readonly critic: tf.Tensor };
  readonly metrics: { readonly value: tf.Tensor };
};

const OPTIONS = { critic: networkSchema, distance: distanceOption };
const KEYS = ['observation', 'action', 'valueTarget'];

/** Q-learning on targets that were computed beforehand: critic = E[d(Q(s, a), `valueTarget`)]. Gallici et al. 2024. */
export function pqnLoss(options: PqnLossOptions): Loss<PqnBatch, PqnResult> {
  const { distance } = parseOptions('pqnLoss', OPTIONS, options);
  const critic = asNetwork(options.critic);

  return defineLoss('pqnLoss', { keys: KEYS, trains: { critic: { critic } } }, (batch: PqnBatch, { noise }) => {
    const values = critic.apply(batch.observation, { training: true, valid: batch.valid, rng: noise });
    const value = actionValue(values, batch.action as tf.Tensor);
    return {
      losses: { critic: validMean(batch, distanceBetween(value, stopGradient(batch.valueTarget), distance)) },
      metrics: { value: validMean(batch, value) },
    };
  });
}
