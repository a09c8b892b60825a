import * as tf from '@tensorflow/tfjs-core';
import { asNetwork, type Actor, type NetworkLike } from '@rl/nn';
import { clamp, withoutGradients } from '@rl/runtime';
import { checkNumber, checkOptions } from '@rl/tensor/internal';
import { checkSameShape, perStep } from '../shapes.js';
import { defineLoss, type Loss, type TdResult } from './loss.js';
import { meanOfValid, meanOver } from './reduction.js';
import { asEnsemble, criticFitter, smallest, TD_OPTIONS, TRANSITION_KEYS } from './transitions.js';
import type { Critics, TdOptions, TransitionBatch } from './transitions.js';

/** Options of {@link iqlLoss}. */
export interface IqlLossOptions extends TdOptions {
  readonly actor: Actor;
  readonly critics: Critics;
  readonly targetCritics: Critics;
  /** V, from observations to `[batch, 1]`. */
  readonly value: NetworkLike;
  /** τ. At 0.5 V is the value of the data's own policy; towards 1 it is that of the data's best actions. Default 0.7. */
  readonly expectile?: number;
  /** β. At 0 the actor imitates all the data; the higher it is, the more only the better actions. Default 3. */
  readonly inverseTemperature?: number;
}

const MAX_WEIGHT = 100;

/**
 * Implicit Q-learning, which never values an action outside the dataset. Kostrikov et al. 2022, eqs. 5 to 7.
 *
 * With u = minᵢ Qᵢ⁻(s, a) − V(s): value = E[|τ − 1(u ≤ 0)|·u²], actor = −E[min(exp(β·u), 100)·log π(a|s)], and the
 * critics learn y = r + γ·V(s′). tdError = maxᵢ (Qᵢ(s, a) − y)².
 */
export function iqlLoss(
  options: IqlLossOptions,
): Loss<TransitionBatch, TdResult<'actor' | 'critic' | 'value', 'advantage'>> {
  const name = 'iqlLoss';
  checkOptions(name, options, [
    'actor',
    'critics',
    'targetCritics',
    'value',
    'expectile',
    'inverseTemperature',
    ...TD_OPTIONS,
  ]);
  const { actor } = options;
  const [critics, targetCritics] = [options.critics, options.targetCritics].map(asEnsemble);
  const value = asNetwork(options.value);
  const expectile = checkNumber(name, 'expectile', options.expectile ?? 0.7, { above: 0, below: 1 });
  const beta = checkNumber(name, 'inverseTemperature', options.inverseTemperature ?? 3, { min: 0 });
  const fit = criticFitter(name, options);
  const trains = { actor: { actor }, critic: { critics }, value: { value } };

  return defineLoss(name, { keys: TRANSITION_KEYS, trains }, (batch: TransitionBatch) => {
    const { observation, action, next } = batch;
    const logProb = perStep(actor.apply(observation, { training: true }).logProb(action));
    const actionValue = withoutGradients(() => smallest(targetCritics.apply([observation, action])));
    const stateValue = value.apply(observation, { training: true });
    checkSameShape(name, {
      "the critics' value": actionValue,
      "the state's value": stateValue,
      'the log-probability': logProb,
    });
    const advantage = tf.sub(actionValue, stateValue);
    const [asymmetry, weight] = withoutGradients(() => [
      tf.where(tf.greater(advantage, 0), expectile, 1 - expectile),
      clamp(tf.exp(tf.mul(advantage, beta)), 0, MAX_WEIGHT),
    ]);
    const critic = fit(batch, critics.apply([observation, action], { training: true }), () =>
      value.apply(next.observation),
    );
    return {
      losses: {
        actor: tf.neg(meanOver(name, batch, tf.mul(weight, logProb))),
        critic: critic.loss,
        value: meanOver(name, batch, tf.mul(asymmetry, tf.square(advantage))),
      },
      metrics: { advantage: meanOfValid(name, batch, advantage) },
      tdError: tf.square(critic.error),
    };
  });
}
