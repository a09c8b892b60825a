import * as tf from '@tensorflow/tfjs-core';
import { asActor, asEnsemble, ensembleSchema, networkSchema, type ActorLike } from '@rl/nn';
import { minimum, stopGradient, withFrozenVariables, withoutGradients } from '@rl/runtime';
import { parseOptions, schema } from '@rl/tensor';
import { distanceBetween } from '../blocks/distance.js';
import { temperatureLoss, usualTargetEntropy } from '../blocks/entropy.js';
import { defineLoss, type Loss, type TdResult } from '../blocks/loss.js';
import { validMean, weightedMean } from '../blocks/means.js';
import { checkSameShape, perStep } from '../blocks/shapes.js';
import { largestError, nextObservation, TD_OPTIONS, TRANSITION_KEYS, transitionTarget } from '../blocks/transitions.js';
import type { Critics, TdOptions, TransitionBatch } from '../blocks/transitions.js';
import { softValue, temperatureSchema, type Temperature } from '../temperature.js';

/** The options of the maximum-entropy losses. */
export interface SoftLossOptions extends TdOptions {
  /** For continuous actions, usually a `tanhNormalActor`. A `hybridActor` needs `hybridCritic`s. */
  readonly actor: ActorLike;
  readonly critics: Critics;
  readonly temperature: Temperature;
  /** H, the entropy that a learned temperature steers towards. Default: {@link usualTargetEntropy}. */
  readonly targetEntropy?: number;
}

/** Options of {@link sacLoss}. */
export interface SacLossOptions extends SoftLossOptions {
  readonly targetCritics: Critics;
}

/** The checks and defaults of {@link SacLossOptions}, for `parseOptions`. */
export const SAC_OPTIONS = {
  actor: networkSchema,
  critics: ensembleSchema,
  targetCritics: ensembleSchema,
  temperature: temperatureSchema,
  targetEntropy: schema.optional(schema.number()),
  ...TD_OPTIONS,
};

/** What a maximum-entropy loss returns. */
export type SoftResult = TdResult<'actor' | 'critic' | 'temperature', 'alpha' | 'entropy'>;

/**
 * Soft actor-critic. Haarnoja et al. 2018b, eqs. 5, 9 and 18, with log α for α in the last.
 *
 * With ã a sample of the actor, ℓ its log-probability, and y = r + γ·(minᵢ Qᵢ⁻(s′, ã′) − α·ℓ′):
 * actor = E[α·ℓ − minᵢ Qᵢ(s, ã)], critic = E[Σᵢ d(Qᵢ(s, a), y)], temperature = −E[log α·(ℓ + H)], and
 * tdError = maxᵢ |Qᵢ(s, a) − y|.
 */
export function sacLoss(options: SacLossOptions): Loss<TransitionBatch, SoftResult> {
  const { temperature, targetEntropy, gamma, distance } = parseOptions('sacLoss', SAC_OPTIONS, options);
  const actor = asActor(options.actor);
  const critics = asEnsemble(options.critics);
  const targetCritics = asEnsemble(options.targetCritics);
  const trains = { actor: { actor }, critic: { critics }, temperature: { temperature } };

  return defineLoss('sacLoss', { keys: TRANSITION_KEYS, trains }, (batch: TransitionBatch, { rng }) => {
    const { observation, action, next } = batch;
    const mode = { training: true, valid: batch.valid };
    const alpha = temperature.alpha();

    // The actor maximises the soft value of its own action. The critics are held constant meanwhile.
    const policy = actor.apply(observation, mode);
    const sample = policy.sample(rng);
    const logProb = perStep(sample.logProb);
    checkSameShape({ action, "the actor's action": sample.value });
    const sampleValue = withFrozenVariables(() => critics.apply([observation, sample.value])).reduce(minimum);
    const actorLoss = tf.neg(weightedMean(batch, softValue(sampleValue, logProb, alpha)));

    // Each critic learns the reward plus the soft value of the actor's next action.
    const values = critics.apply([observation, action], mode);
    const target = withoutGradients(() => {
      const nextSample = actor.apply(nextObservation(batch)).sample(rng);
      const nextValue = targetCritics.apply([next.observation, nextSample.value]).reduce(minimum);
      return transitionTarget(batch, softValue(nextValue, perStep(nextSample.logProb), alpha), gamma);
    });
    const criticLoss = weightedMean(batch, tf.addN(values.map((value) => distanceBetween(value, target, distance))));

    const wanted = targetEntropy ?? usualTargetEntropy(policy, sample);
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
