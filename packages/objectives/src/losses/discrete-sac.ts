import * as tf from '@tensorflow/tfjs-core';
import { actionMask, asActor, asEnsemble, type ActorLike, type Categorical } from '@rl/nn';
import { minimum, stopGradient, withFrozenVariables, withoutGradients, type Tensors } from '@rl/runtime';
import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import { distanceBetween } from '../blocks/distance.js';
import { temperatureLoss } from '../blocks/entropy.js';
import { defineLoss, type Loss } from '../blocks/loss.js';
import { validMean, weightedMean } from '../blocks/means.js';
import { perStep } from '../blocks/shapes.js';
import { actionValue, largestError, nextObservation, transitionTarget } from '../blocks/transitions.js';
import { TRANSITION_KEYS, type TransitionBatch } from '../blocks/transitions.js';
import { softValue } from '../temperature.js';
import { SAC_OPTIONS, type SacLossOptions, type SoftResult } from './sac.js';

/** Options of {@link discreteSacLoss}. The critics read the observation, and give one value for each action. */
export interface DiscreteSacLossOptions extends SacLossOptions {
  readonly actor: ActorLike<Categorical>;
  /** Sets the target entropy to this share of the highest possible, log(legal actions). Default 0.98, as in the paper. */
  readonly targetEntropyShare?: number;
}

const OPTIONS = { ...SAC_OPTIONS, targetEntropyShare: option(schema.fraction, 0.98) };

/** share·log(legal actions). A target above what the legal actions allow would raise the temperature without end. */
function shareOfMaxEntropy(share: number, observation: Tensors, actions: number): number | tf.Tensor {
  const mask = actionMask(observation);
  if (!mask) return share * Math.log(actions);
  return withoutGradients(() => tf.mul(tf.log(tf.sum(tf.cast(mask, 'float32'), -1, true)), share));
}

/**
 * SAC for discrete actions, with exact expectations over them in place of samples. Christodoulou 2019, eqs. 10 to 12.
 *
 * With ℓ = Σₐ π(a|s)·log π(a|s) and V(s) = Σₐ π(a|s)·minᵢ Qᵢ(s, a) − α·ℓ: actor = −E[V(s)], critic = E[Σᵢ d(Qᵢ(s, a), y)]
 * with y = r + γ·V⁻(s′), temperature = −E[log α·(ℓ + H)], and tdError = maxᵢ |Qᵢ(s, a) − y|.
 */
export function discreteSacLoss(options: DiscreteSacLossOptions): Loss<TransitionBatch, SoftResult> {
  const name = 'discreteSacLoss';
  const { temperature, targetEntropy, targetEntropyShare, gamma, distance } = parseOptions(name, OPTIONS, options);
  if (targetEntropy !== undefined && options.targetEntropyShare !== undefined) {
    throw new UsageError(`${name}: give targetEntropy or targetEntropyShare, not both.`);
  }
  const actor = asActor(options.actor);
  const critics = asEnsemble(options.critics);
  const targetCritics = asEnsemble(options.targetCritics);
  const trains = { actor: { actor }, critic: { critics }, temperature: { temperature } };

  return defineLoss(name, { keys: TRANSITION_KEYS, trains }, (batch: TransitionBatch) => {
    const { observation, action, next } = batch;
    const mode = { training: true, valid: batch.valid };
    const alpha = temperature.alpha();

    const frozenValues = withFrozenVariables(() => critics.apply(observation)).reduce(minimum);
    const policy = actor.apply(observation, mode);
    const logProb = perStep(tf.neg(policy.entropy()));
    const actorLoss = tf.neg(weightedMean(batch, softValue(perStep(policy.expectation(frozenValues)), logProb, alpha)));

    const values = critics.apply(observation, mode).map((all) => actionValue(all, action));
    const target = withoutGradients(() => {
      const nextValues = targetCritics.apply(next.observation).reduce(minimum);
      const nextPolicy = actor.apply(nextObservation(batch));
      const nextLogProb = perStep(tf.neg(nextPolicy.entropy()));
      return transitionTarget(batch, softValue(perStep(nextPolicy.expectation(nextValues)), nextLogProb, alpha), gamma);
    });
    const criticLoss = weightedMean(batch, tf.addN(values.map((value) => distanceBetween(value, target, distance))));

    const wanted = targetEntropy ?? shareOfMaxEntropy(targetEntropyShare, observation, frozenValues.shape.at(-1)!);
    return {
      losses: {
        actor: actorLoss,
        critic: criticLoss,
        temperature: temperatureLoss(batch, temperature, logProb, wanted),
      },
      metrics: { alpha, entropy: tf.neg(validMean(batch, stopGradient(logProb))) },
      tdError: largestError(values, target),
    };
  });
}
