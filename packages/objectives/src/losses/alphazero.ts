import * as tf from '@tensorflow/tfjs-core';
import { asActor, asNetwork, networkSchema, type ActorLike, type Categorical, type NetworkLike } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import { option, parseOptions, schema } from '@rl/tensor';
import { defineLoss, type Loss } from '../blocks/loss.js';
import { validMean, type ValidSteps } from '../blocks/means.js';
import { checkSameShape, perStep } from '../blocks/shapes.js';

/** Positions that a search has looked at. */
export type AlphaZeroBatch = ValidSteps & {
  readonly observation: Tensors;
  /** `[...batch, moves]`: the search's improved policy, which is 0 for an illegal move. */
  readonly policyTarget: tf.Tensor;
  /** `[...batch, players]`: what each player went on to earn. */
  readonly valueTarget: tf.Tensor;
};

/** Options of {@link alphaZeroLoss}. */
export interface AlphaZeroLossOptions {
  readonly actor: ActorLike<Categorical>;
  /** From observations to a value for each player. */
  readonly critic: NetworkLike;
  /** Default 1. */
  readonly criticWeight?: number;
}

/** What {@link alphaZeroLoss} returns. */
export type AlphaZeroResult = {
  readonly losses: Readonly<Record<'actor' | 'critic', tf.Tensor>>;
  readonly metrics: { readonly entropy: tf.Tensor };
};

const OPTIONS = { actor: networkSchema, critic: networkSchema, criticWeight: option(schema.nonNegative, 1) };
const KEYS = ['observation', 'policyTarget', 'valueTarget'];

/**
 * actor = E[−Σ π(a)·log p(a)], and critic = `criticWeight`·E[(z − v)²] with the mean over the players. Silver et al. 2018,
 * eq. 1, whose penalty on the weights is left to the optimizer.
 */
export function alphaZeroLoss(options: AlphaZeroLossOptions): Loss<AlphaZeroBatch, AlphaZeroResult> {
  const { criticWeight } = parseOptions('alphaZeroLoss', OPTIONS, options);
  const actor = asActor(options.actor);
  const critic = asNetwork(options.critic);
  const trains = { actor: { actor }, critic: { critic } };

  return defineLoss('alphaZeroLoss', { keys: KEYS, trains }, (batch: AlphaZeroBatch, { noise }) => {
    const { observation, policyTarget, valueTarget } = batch;
    const mode = { training: true, valid: batch.valid, rng: noise };
    const policy = actor.apply(observation, mode);
    const values = critic.apply(observation, mode);
    checkSameShape({ policyTarget, "the actor's logits": policy.logProbs });
    checkSameShape({ valueTarget, "the critic's values": values });
    const logProbs = tf.where(tf.greater(policyTarget, 0), policy.logProbs, tf.zeros(policyTarget.shape));
    const crossEntropy = tf.neg(tf.sum(tf.mul(policyTarget, logProbs), -1, true));
    const error = tf.mean(tf.squaredDifference(values, valueTarget), -1, true);
    return {
      losses: { actor: validMean(batch, crossEntropy), critic: tf.mul(criticWeight, validMean(batch, error)) },
      metrics: { entropy: validMean(batch, perStep(policy.entropy())) },
    };
  });
}
