import * as tf from '@tensorflow/tfjs-core';
import { asNetwork, greedy, maskScores, splitAtoms } from '@rl/nn';
import { withoutGradients } from '@rl/runtime';
import { parseOptions, schema } from '@rl/tensor';
import { defineLoss, type Loss, type TdResult } from '../blocks/loss.js';
import { actionReturns, quantileLevels, quantileRegression, quantileTargets } from '../blocks/quantiles.js';
import { nextObservation, TRANSITION_KEYS, type TransitionBatch } from '../blocks/transitions.js';
import { DQN_OPTIONS, type DqnLossOptions } from './dqn.js';

/** Options of {@link qrDqnLoss}. The critic gives `actions × quantiles` values, one action after another. */
export interface QrDqnLossOptions extends Omit<DqnLossOptions, 'distance'> {
  /** The number of quantiles of each action's return. */
  readonly quantiles: number;
}

const { distance: _unused, ...Q_OPTIONS } = DQN_OPTIONS;
const OPTIONS = { ...Q_OPTIONS, quantiles: schema.count };

/**
 * Quantile regression DQN. Dabney et al. 2018a, algorithm 1.
 *
 * critic = Σᵢ Eⱼ[ρ(yⱼ − θᵢ(s, a))], where ρ is the quantile Huber loss at θᵢ's level, yⱼ = r + γ·θ⁻ⱼ(s′, a′), and a′ is
 * the legal action with the highest mean quantile. tdError is that sum for each row.
 */
export function qrDqnLoss(options: QrDqnLossOptions): Loss<TransitionBatch, TdResult<'critic', 'value'>> {
  const { quantiles, double, gamma } = parseOptions('qrDqnLoss', OPTIONS, options);
  const critic = asNetwork(options.critic);
  const targetCritic = asNetwork(options.targetCritic);
  const trains = { critic: { critic } };

  return defineLoss('qrDqnLoss', { keys: TRANSITION_KEYS, trains }, (batch: TransitionBatch, { noise: rng }) => {
    const { observation, action, next, valid } = batch;
    const returns = splitAtoms(critic.apply(observation, { training: true, valid, rng }), quantiles);
    const predicted = actionReturns(returns, action);
    const targets = withoutGradients(() => {
      const nextReturns = splitAtoms(targetCritic.apply(next.observation, { rng }), quantiles);
      const choosing = double ? splitAtoms(critic.apply(next.observation, { rng }), quantiles) : nextReturns;
      const nextAction = greedy(maskScores(tf.mean(choosing, -1), nextObservation(batch)));
      return quantileTargets(batch, actionReturns(nextReturns, nextAction), gamma);
    });
    return quantileRegression(batch, predicted, quantileLevels(quantiles), targets);
  });
}
