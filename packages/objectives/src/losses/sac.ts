import * as tf from '@tensorflow/tfjs-core';
import type { Actor } from '@rl/nn';
import { stopGradient, withFrozenVariables } from '@rl/runtime';
import { checkNumber, checkOptions } from '@rl/tensor/internal';
import { checkGamma } from '../estimators/endings.js';
import { checkSameShape, perStep } from '../shapes.js';
import type { Temperature } from '../temperature.js';
import { distanceOf, type Distance } from './distance.js';
import { defineLoss, type Loss } from './loss.js';
import { asEnsemble, bootstrapped, meanOver, smallest, TRANSITION_KEYS, worstError } from './transitions.js';
import type { Critics, TransitionBatch } from './transitions.js';

/** Options of {@link sacLoss}. */
export interface SacLossOptions {
  /** Usually a `tanhNormalActor`. */
  readonly actor: Actor;
  readonly critics: Critics;
  readonly targetCritics: Critics;
  readonly temperature: Temperature;
  /** The entropy that a learned temperature steers towards. Default: minus the number of action dimensions. */
  readonly targetEntropy?: number;
  /** Default 0.99. */
  readonly gamma?: number;
  /** Of the critics' errors. Default `l2`. */
  readonly distance?: Distance;
}

/** What {@link sacLoss} returns. */
export type SacResult = {
  readonly losses: { readonly actor: tf.Tensor; readonly critic: tf.Tensor; readonly temperature: tf.Tensor };
  readonly metrics: { readonly alpha: tf.Tensor; readonly entropy: tf.Tensor };
  readonly tdError: tf.Tensor;
};

/**
 * Soft actor-critic. Haarnoja et al. 2018b, eqs. 5, 9 and 18, with log α for α in the last.
 *
 * With (ã, ℓ) a sample of the actor and its log-probability, and y = r + γ·(minᵢ Qᵢ⁻(s′, ã′) − α·ℓ′):
 * critic = E[Σᵢ d(Qᵢ(s, a), y)], actor = E[α·ℓ − minᵢ Qᵢ(s, ã)], temperature = −E[log α·(ℓ + H)], and
 * tdError = maxᵢ |Qᵢ(s, a) − y|.
 */
export function sacLoss(options: SacLossOptions): Loss<TransitionBatch, SacResult> {
  const name = 'sacLoss';
  checkOptions(name, options, [
    'actor',
    'critics',
    'targetCritics',
    'temperature',
    'targetEntropy',
    'gamma',
    'distance',
  ]);
  const { actor, temperature, targetEntropy } = options;
  if (targetEntropy !== undefined) checkNumber(name, 'targetEntropy', targetEntropy);
  const [critics, targetCritics] = [options.critics, options.targetCritics].map(asEnsemble);
  const gamma = checkGamma(name, options.gamma ?? 0.99);
  const distance = distanceOf(name, options.distance ?? 'l2');
  const trains = { actor: { actor }, critic: { critics }, temperature: { temperature } };

  return defineLoss(name, { keys: TRANSITION_KEYS, trains }, (batch: TransitionBatch, { rng }) => {
    const { observation, action, next } = batch;
    const mean = (x: tf.Tensor): tf.Tensor => meanOver(name, batch, x);
    const alpha = temperature.alpha();

    const target = bootstrapped(name, batch, gamma, () => {
      const { value, logProb } = actor.apply(next.observation).sample(rng);
      return tf.sub(smallest(targetCritics.apply([next.observation, value])), tf.mul(alpha, perStep(logProb)));
    });
    const draw = actor.apply(observation, { training: true }).sample(rng);
    checkSameShape(name, { action, "the actor's action": draw.value });
    const logProb = perStep(draw.logProb);
    const values = critics.apply([observation, action], { training: true });
    const drawnValue = smallest(withFrozenVariables(() => critics.apply([observation, draw.value])));
    const wanted = targetEntropy ?? -action.size / logProb.size;

    return {
      losses: {
        actor: mean(tf.sub(tf.mul(alpha, logProb), drawnValue)),
        critic: mean(tf.addN(values.map((value) => distance(value, target)))),
        temperature: tf.neg(tf.mul(temperature.logAlpha(), mean(tf.add(stopGradient(logProb), wanted)))),
      },
      metrics: { alpha, entropy: tf.neg(tf.mean(stopGradient(logProb))) },
      tdError: worstError(values, target, tf.abs),
    };
  });
}
