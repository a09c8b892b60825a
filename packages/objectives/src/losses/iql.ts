import * as tf from '@tensorflow/tfjs-core';
import { asActor, asEnsemble, asNetwork, ensembleSchema, networkSchema } from '@rl/nn';
import type { ActorLike, ApplyOptions, Ensemble, NetworkLike } from '@rl/nn';
import { clamp, minimum, withoutGradients } from '@rl/runtime';
import { option, parseOptions, schema } from '@rl/tensor';
import { distanceBetween } from '../blocks/distance.js';
import { defineLoss, type Loss, type TdResult } from '../blocks/loss.js';
import { validMean, weightedMean } from '../blocks/means.js';
import { checkSameShape, perStep } from '../blocks/shapes.js';
import { actionValue, largestError, TD_OPTIONS, TRANSITION_KEYS, transitionTarget } from '../blocks/transitions.js';
import type { Critics, TdOptions, TransitionBatch } from '../blocks/transitions.js';

/** Options of {@link iqlLoss} and {@link discreteIqlLoss}. */
export interface IqlLossOptions extends TdOptions {
  readonly actor: ActorLike;
  readonly critics: Critics;
  readonly targetCritics: Critics;
  /** V, from observations to `[batch, 1]`. */
  readonly value: NetworkLike;
  /** τ. At 0.5 V is the value of the data's own policy; towards 1 it is that of the data's best actions. Default 0.7. */
  readonly expectile?: number;
  /** β. At 0 the actor imitates all the data; the higher it is, the more only the better actions. Default 3. */
  readonly inverseTemperature?: number;
}

const OPTIONS = {
  actor: networkSchema,
  critics: ensembleSchema,
  targetCritics: ensembleSchema,
  value: networkSchema,
  expectile: option(schema.number({ above: 0, below: 1 }), 0.7),
  inverseTemperature: option(schema.nonNegative, 3),
  ...TD_OPTIONS,
};

const MAX_WEIGHT = 100;

type IqlLoss = Loss<TransitionBatch, TdResult<'actor' | 'critic' | 'value', 'advantage'>>;
/** Each critic's value of the batch's own action, as `[batch, 1]`. */
type TakenValues = (critics: Ensemble, batch: TransitionBatch, mode?: ApplyOptions) => tf.Tensor[];

/**
 * Implicit Q-learning, which never values an action outside the dataset. Kostrikov et al. 2022, eqs. 5 to 7.
 *
 * With u = minᵢ Qᵢ⁻(s, a) − V(s): value = E[|τ − 1(u ≤ 0)|·u²], actor = −E[min(exp(β·u), 100)·log π(a|s)], and the
 * critics learn y = r + γ·V(s′). tdError = maxᵢ (Qᵢ(s, a) − y)².
 */
export function iqlLoss(
  options: IqlLossOptions,
): Loss<TransitionBatch, TdResult<'actor' | 'critic' | 'value', 'advantage'>> {
  return implicitLoss('iqlLoss', options, (critics, { observation, action }, mode) =>
    critics.apply([observation, action], mode),
  );
}

/** {@link iqlLoss} for discrete actions. Each critic reads the observation, and gives a value for each action. */
export function discreteIqlLoss(
  options: IqlLossOptions,
): Loss<TransitionBatch, TdResult<'actor' | 'critic' | 'value', 'advantage'>> {
  return implicitLoss('discreteIqlLoss', options, (critics, { observation, action }, mode) =>
    critics.apply(observation, mode).map((values) => actionValue(values, action)),
  );
}

function implicitLoss(name: string, options: IqlLossOptions, takenValues: TakenValues): IqlLoss {
  const { expectile, inverseTemperature, gamma, distance } = parseOptions(name, OPTIONS, options);
  const actor = asActor(options.actor);
  const critics = asEnsemble(options.critics);
  const targetCritics = asEnsemble(options.targetCritics);
  const value = asNetwork(options.value);
  const trains = { actor: { actor }, critic: { critics }, value: { value } };

  return defineLoss(name, { keys: TRANSITION_KEYS, trains }, (batch: TransitionBatch) => {
    const { observation, action, next } = batch;
    const logProb = perStep(actor.apply(observation, { training: true }).logProb(action));
    const targetValue = withoutGradients(() => takenValues(targetCritics, batch).reduce(minimum));
    const stateValue = value.apply(observation, { training: true });
    checkSameShape({
      "the critics' value": targetValue,
      "the state's value": stateValue,
      'the log-probability': logProb,
    });
    const advantage = tf.sub(targetValue, stateValue);

    // The critics learn the reward plus V(s′).
    const values = takenValues(critics, batch, { training: true });
    const target = withoutGradients(() => transitionTarget(batch, value.apply(next.observation), gamma));
    const criticLoss = weightedMean(batch, tf.addN(values.map((q) => distanceBetween(q, target, distance))));

    // The actor imitates the data, weighted by the advantage.
    const weight = withoutGradients(() => clamp(tf.exp(tf.mul(advantage, inverseTemperature)), 0, MAX_WEIGHT));
    const actorLoss = tf.neg(weightedMean(batch, tf.mul(weight, logProb)));

    // V learns an upper expectile of the action values.
    const asymmetry = withoutGradients(() => tf.where(tf.greater(advantage, 0), expectile, 1 - expectile));
    const valueLoss = weightedMean(batch, tf.mul(asymmetry, tf.square(advantage)));

    return {
      losses: { actor: actorLoss, critic: criticLoss, value: valueLoss },
      metrics: { advantage: validMean(batch, advantage) },
      tdError: tf.square(largestError(values, target)),
    };
  });
}
