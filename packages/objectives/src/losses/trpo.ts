import * as tf from '@tensorflow/tfjs-core';
import { asActor } from '@rl/nn';
import { parseOptions } from '@rl/tensor';
import { defineLoss, type Loss } from '../blocks/loss.js';
import { validMean } from '../blocks/means.js';
import { batchAdvantage, entropyBonus, ON_POLICY_KEYS, ON_POLICY_OPTIONS } from '../blocks/on-policy.js';
import type { OnPolicyLossOptions } from '../blocks/on-policy.js';
import { klFromOldPolicy, logProbRatio, type PpoKlBatch } from './ppo.js';

/** Options of {@link trpoLoss}. */
export type TrpoLossOptions = Pick<OnPolicyLossOptions, 'actor' | 'entropyWeight' | 'normalizeAdvantage'>;

/** What {@link trpoLoss} returns. The entropy entries are there if `entropyWeight` is set. */
export type TrpoResult = {
  readonly losses: { readonly actor: tf.Tensor; readonly entropy?: tf.Tensor };
  readonly metrics: { readonly kl: tf.Tensor; readonly entropy?: tf.Tensor };
};

const OPTIONS = {
  actor: ON_POLICY_OPTIONS.actor,
  entropyWeight: ON_POLICY_OPTIONS.entropyWeight,
  normalizeAdvantage: ON_POLICY_OPTIONS.normalizeAdvantage,
};
const KEYS = [...ON_POLICY_KEYS, 'actionLogProb'];

/**
 * The objective and the constraint of trust region policy optimisation. Schulman et al. 2015, eq. 14.
 *
 * actor = −E[r·A], where r = π(a|s) / π_old(a|s), and the metric kl = E[KL(π_old ‖ π)], which `trustRegion` keeps within
 * its limit. The critic is fitted apart.
 */
export function trpoLoss(options: TrpoLossOptions): Loss<PpoKlBatch, TrpoResult> {
  const { entropyWeight, normalizeAdvantage } = parseOptions('trpoLoss', OPTIONS, options);
  const actor = asActor(options.actor);
  const trains = { actor: { actor }, ...(entropyWeight !== undefined && { entropy: { actor } }) };

  return defineLoss('trpoLoss', { keys: KEYS, trains }, (batch: PpoKlBatch, { rng }) => {
    // Not in training mode: the constraint is on the policy that acts, and must be 0 before the step.
    const policy = actor.apply(batch.observation);
    const surrogate = tf.mul(tf.exp(logProbRatio(batch, policy)), batchAdvantage(batch, normalizeAdvantage));
    const bonus = entropyBonus(batch, policy, entropyWeight, rng);
    return {
      losses: { actor: tf.neg(validMean(batch, surrogate)), ...bonus.losses },
      metrics: { kl: klFromOldPolicy(batch, policy), ...bonus.metrics },
    };
  });
}
