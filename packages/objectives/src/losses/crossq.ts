import * as tf from '@tensorflow/tfjs-core';
import { asActor, asEnsemble, zipTensors } from '@rl/nn';
import { minimum, stopGradient, withFrozenVariables, withoutGradients } from '@rl/runtime';
import { parseOptions } from '@rl/tensor';
import { distanceBetween } from '../blocks/distance.js';
import { temperatureLoss, usualTargetEntropy } from '../blocks/entropy.js';
import { defineLoss, type Loss } from '../blocks/loss.js';
import { validMean, weightedMean } from '../blocks/means.js';
import { checkSameShape, perStep } from '../blocks/shapes.js';
import {
  largestError,
  nextObservation,
  TRANSITION_KEYS,
  transitionTarget,
  type TransitionBatch,
} from '../blocks/transitions.js';
import { softValue } from '../temperature.js';
import { SAC_OPTIONS, type SoftLossOptions, type SoftResult } from './sac.js';

const { targetCritics: _unused, ...OPTIONS } = SAC_OPTIONS;

/**
 * CrossQ: SAC without target networks, so y = r + γ·(minᵢ Qᵢ(s′, ã′) − α·ℓ′). Bhatt et al. 2024, section 3. The critics
 * see (s, a) and (s′, ã′) as one batch, so that their `batchRenorm` layers normalise both alike. Those layers' running
 * statistics move on each call. tdError = maxᵢ |Qᵢ(s, a) − y|.
 */
export function crossqLoss(options: SoftLossOptions): Loss<TransitionBatch, SoftResult> {
  const { temperature, targetEntropy, gamma, distance } = parseOptions('crossqLoss', OPTIONS, options);
  const actor = asActor(options.actor);
  const critics = asEnsemble(options.critics);
  const trains = { actor: { actor }, critic: { critics }, temperature: { temperature } };

  return defineLoss('crossqLoss', { keys: TRANSITION_KEYS, trains }, (batch: TransitionBatch, { rng }) => {
    const { observation, action, next, valid } = batch;
    const alpha = temperature.alpha();

    const policy = actor.apply(observation, { training: true, valid });
    const sample = policy.sample(rng);
    const logProb = perStep(sample.logProb);
    checkSameShape({ action, "the actor's action": sample.value });
    const sampleValue = withFrozenVariables(() => critics.apply([observation, sample.value])).reduce(minimum);
    const actorLoss = tf.neg(weightedMean(batch, softValue(sampleValue, logProb, alpha)));

    const nextSample = withoutGradients(() => actor.apply(nextObservation(batch)).sample(rng));
    const both = [zipTensors([observation, next.observation], tf.concat), tf.concat([action, nextSample.value])];
    // The observation after a termination may be a placeholder, so it stays out of the batch statistics.
    const bothValid =
      valid && withoutGradients(() => tf.concat([valid, tf.logicalAnd(valid, tf.equal(next.terminated, 0))]));
    const halves = critics.apply(both, { training: true, valid: bothValid }).map((value) => tf.split(value, 2));
    const values = halves.map(([value]) => value);
    const target = withoutGradients(() => {
      const nextValue = halves.map(([, value]) => value).reduce(minimum);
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
