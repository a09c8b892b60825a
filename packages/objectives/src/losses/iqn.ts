import * as tf from '@tensorflow/tfjs-core';
import { asNetwork, greedy, maskScores } from '@rl/nn';
import { withoutGradients } from '@rl/runtime';
import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import { defineLoss, type Loss, type TdResult } from '../blocks/loss.js';
import { actionReturns, quantileRegression, quantileTargets } from '../blocks/quantiles.js';
import { nextObservation, TRANSITION_KEYS, type TransitionBatch } from '../blocks/transitions.js';
import { DQN_OPTIONS, type DqnLossOptions } from './dqn.js';

/**
 * Options of {@link iqnLoss}. The critic reads `[observation, levels]`, where the levels are `[batch, count]`, and gives
 * `[batch, count, actions]`, as a network that ends in `implicitQuantiles` does.
 */
export interface IqnLossOptions extends Omit<DqnLossOptions, 'distance'> {
  /** N and N′: how many levels are drawn for the critic, and how many for its targets. Default 8. */
  readonly quantiles?: number;
  /** K: how many are drawn to choose the next action. Default 32. */
  readonly policyQuantiles?: number;
}

const { distance: _unused, ...Q_OPTIONS } = DQN_OPTIONS;
const OPTIONS = { ...Q_OPTIONS, quantiles: option(schema.count, 8), policyQuantiles: option(schema.count, 32) };

/** A critic's output as `[batch, actions, count]`. */
function byAction(output: tf.Tensor, count: number): tf.Tensor {
  if (output.rank === 3 && output.shape[1] === count) return tf.transpose(output, [0, 2, 1]);
  throw new UsageError(`the critic gives [${output.shape.join(', ')}], but must give [batch, ${count}, actions].`);
}

/**
 * Implicit quantile networks. Dabney et al. 2018b, eq. 3, with no preference about risk.
 *
 * critic = Σᵢ Eⱼ[ρ(yⱼ − Z(s, a, τᵢ))], where ρ is the quantile Huber loss at τᵢ, and yⱼ = r + γ·Z⁻(s′, a′, τ′ⱼ). The levels
 * τ and τ′ are uniform, and a′ is the legal action with the highest mean over K more. tdError is that sum for each row.
 */
export function iqnLoss(options: IqnLossOptions): Loss<TransitionBatch, TdResult<'critic', 'value'>> {
  const { quantiles, policyQuantiles, double, gamma } = parseOptions('iqnLoss', OPTIONS, options);
  const critic = asNetwork(options.critic);
  const targetCritic = asNetwork(options.targetCritic);
  const trains = { critic: { critic } };

  return defineLoss('iqnLoss', { keys: TRANSITION_KEYS, trains }, (batch: TransitionBatch, { rng }) => {
    const { observation, action, next, valid } = batch;
    const draw = (count: number): tf.Tensor => rng.uniform([next.reward.shape[0], count]);
    const targets = withoutGradients(() => {
      const choosing = (double ? critic : targetCritic).apply([next.observation, draw(policyQuantiles)], { rng });
      const nextAction = greedy(maskScores(tf.mean(choosing, 1), nextObservation(batch)));
      const nextReturns = byAction(targetCritic.apply([next.observation, draw(quantiles)], { rng }), quantiles);
      return quantileTargets(batch, actionReturns(nextReturns, nextAction), gamma);
    });
    const levels = draw(quantiles);
    const returns = byAction(critic.apply([observation, levels], { training: true, valid, rng }), quantiles);
    return quantileRegression(batch, actionReturns(returns, action), levels, targets);
  });
}
