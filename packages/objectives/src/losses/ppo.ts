import * as tf from '@tensorflow/tfjs-core';
import { asActor, asNetwork, defineModule, newVariable, tensorAt, type Distribution, type Module } from '@rl/nn';
import { clamp, stopGradient, withoutGradients, type Tensors } from '@rl/runtime';
import { option, parseOptions, schema, type Schedule } from '@rl/tensor';
import { defineLoss, type Loss } from '../blocks/loss.js';
import { validMean } from '../blocks/means.js';
import { batchAdvantage, entropyBonus, takenLogProb, valueError } from '../blocks/on-policy.js';
import { ON_POLICY_KEYS, ON_POLICY_OPTIONS } from '../blocks/on-policy.js';
import type { OnPolicyBatch, OnPolicyLossOptions, OnPolicyResult } from '../blocks/on-policy.js';
import { checkKeys, checkSameShape, perStep } from '../blocks/shapes.js';

/** Steps with the log-probability, `[...batch, 1]`, that each action had when it was taken. */
export type PpoBatch = OnPolicyBatch & { readonly actionLogProb: tf.Tensor };

/** Steps with `oldPolicy`: the `parameters()` of the distribution that each action was drawn from. */
export type PpoKlBatch = PpoBatch & { readonly oldPolicy: Readonly<Record<string, tf.Tensor>> };

/** Options of {@link ppoLoss}. */
export interface PpoLossOptions extends OnPolicyLossOptions {
  /** ε, how far the probability ratio may leave 1 before it earns nothing more. Default 0.2. */
  readonly clipEpsilon?: number | Schedule;
}

/** Options of {@link ppoKlLoss}. */
export interface PpoKlLossOptions extends OnPolicyLossOptions {
  readonly penalty: KlPenalty;
}

const KEYS = [...ON_POLICY_KEYS, 'actionLogProb'];
const CLIP_OPTIONS = { ...ON_POLICY_OPTIONS, clipEpsilon: option(schema.schedule({ min: 0 }), 0.2) };
const isPenalty = (value: unknown): boolean => (value as KlPenalty | undefined)?.variables?.beta !== undefined;
const KL_OPTIONS = { ...ON_POLICY_OPTIONS, penalty: schema.custom<KlPenalty>(isPenalty, 'a klPenalty()') };

/** log r, where r = π(a|s) / π_old(a|s). */
export function logProbRatio(batch: PpoBatch, policy: Distribution<Tensors>): tf.Tensor {
  const logProb = takenLogProb(batch, policy);
  checkSameShape({ actionLogProb: batch.actionLogProb, "each action's log-probability": logProb });
  return tf.sub(logProb, stopGradient(batch.actionLogProb));
}

/** E[KL(π_old ‖ π)]. */
export function klFromOldPolicy(batch: PpoKlBatch, policy: Distribution<Tensors>): tf.Tensor {
  for (const key of Object.keys(policy.parameters())) checkKeys(batch, [`oldPolicy.${key}`]);
  const oldPolicy = withoutGradients(() => policy.withParameters(batch.oldPolicy));
  return validMean(batch, perStep(oldPolicy.kl(policy)));
}

/** −min(r·A, clip(r, 1 ± ε)·A) for each sample. Schulman et al. 2017, eq. 7. */
function clippedSurrogate(ratio: tf.Tensor, advantage: tf.Tensor, epsilon: tf.Tensor | number): tf.Tensor {
  const unclipped = tf.mul(ratio, advantage);
  // Where the clipped term is strictly the smaller, the ratio is outside its range, so that term has no gradient.
  const clipped = withoutGradients(() => tf.mul(clamp(ratio, tf.sub(1, epsilon), tf.add(1, epsilon)), advantage));
  const isClipped = withoutGradients(() => tf.less(clipped, unclipped));
  return tf.neg(tf.where(isClipped, clipped, unclipped));
}

/**
 * Proximal policy optimisation with the clipped objective. Schulman et al. 2017, eq. 9.
 *
 * actor = −E[min(r·A, clip(r, 1 ± ε)·A)], critic = c₁·E[d(V(s), valueTarget)] and entropy = −c₂·E[H(π)].
 * `clipFraction` is the share of ratios outside 1 ± ε, and `klApprox` is −E[log r].
 */
export function ppoLoss(
  options: PpoLossOptions,
): Loss<PpoBatch, OnPolicyResult<{ clipFraction: tf.Tensor; klApprox: tf.Tensor }>> {
  const settings = parseOptions('ppoLoss', CLIP_OPTIONS, options);
  const { clipEpsilon, criticWeight, entropyWeight, normalizeAdvantage } = settings;
  const actor = asActor(options.actor);
  const critic = asNetwork(options.critic);
  const trains = { actor: { actor }, critic: { critic }, ...(entropyWeight !== undefined && { entropy: { actor } }) };

  return defineLoss('ppoLoss', { keys: KEYS, trains }, (batch: PpoBatch, { rng, step }) => {
    const mode = { training: true, valid: batch.valid };
    const policy = actor.apply(batch.observation, mode);
    const logRatio = logProbRatio(batch, policy);
    const ratio = tf.exp(logRatio);
    const epsilon = typeof clipEpsilon === 'number' ? clipEpsilon : tensorAt(clipEpsilon, step());
    const actorLoss = validMean(batch, clippedSurrogate(ratio, batchAdvantage(batch, normalizeAdvantage), epsilon));

    const value = critic.apply(batch.observation, mode);
    const criticLoss = tf.mul(validMean(batch, valueError(batch, value, settings)), criticWeight);
    const bonus = entropyBonus(batch, policy, entropyWeight, rng);

    const metrics = withoutGradients(() => ({
      clipFraction: validMean(batch, tf.cast(tf.greater(tf.abs(tf.sub(ratio, 1)), epsilon), 'float32')),
      klApprox: tf.neg(validMean(batch, logRatio)),
      ...bonus.metrics,
    }));
    return { losses: { actor: actorLoss, critic: criticLoss, ...bonus.losses }, metrics };
  });
}

/** PPO with a penalty in place of clipping: actor = β·E[KL(π_old ‖ π)] − E[r·A]. Schulman et al. 2017, eq. 8. */
export function ppoKlLoss(
  options: PpoKlLossOptions,
): Loss<PpoKlBatch, OnPolicyResult<{ kl: tf.Tensor; beta: tf.Tensor }>> {
  const settings = parseOptions('ppoKlLoss', KL_OPTIONS, options);
  const { penalty, criticWeight, entropyWeight, normalizeAdvantage } = settings;
  const actor = asActor(options.actor);
  const critic = asNetwork(options.critic);
  const trains = { actor: { actor }, critic: { critic }, ...(entropyWeight !== undefined && { entropy: { actor } }) };

  return defineLoss('ppoKlLoss', { keys: KEYS, trains }, (batch: PpoKlBatch, { rng }) => {
    const mode = { training: true, valid: batch.valid };
    const policy = actor.apply(batch.observation, mode);
    const logRatio = logProbRatio(batch, policy);
    const kl = klFromOldPolicy(batch, policy);
    const surrogate = validMean(batch, tf.mul(tf.exp(logRatio), batchAdvantage(batch, normalizeAdvantage)));
    const actorLoss = tf.sub(tf.mul(penalty.variables.beta, kl), surrogate);

    const value = critic.apply(batch.observation, mode);
    const criticLoss = tf.mul(validMean(batch, valueError(batch, value, settings)), criticWeight);
    const bonus = entropyBonus(batch, policy, entropyWeight, rng);

    const metrics = { kl, beta: tf.clone(penalty.variables.beta), ...bonus.metrics };
    return { losses: { actor: actorLoss, critic: criticLoss, ...bonus.losses }, metrics };
  });
}

/** Options of {@link klPenalty}. */
export interface KlPenaltyOptions {
  /** The divergence to aim for. Default 0.01. */
  readonly target?: number;
  /** The first β. Default 1. */
  readonly initial?: number;
  /** β's factor when the divergence is over 1.5 times the target. Default 2. */
  readonly increase?: number;
  /** β's factor when the divergence is under the target divided by 1.5. Default 0.5. */
  readonly decrease?: number;
}

/** β, the weight of the penalty on moving the policy. Its one variable is `beta`. */
export interface KlPenalty extends Module {
  /** Adapts β to the divergence that the loss reported. Call it after the optimizer; it works inside `compile`. */
  update(result: { readonly metrics: Readonly<Record<string, tf.Tensor>> }): void;
}

const PENALTY_OPTIONS = {
  target: option(schema.positive, 0.01),
  initial: option(schema.positive, 1),
  increase: option(schema.number({ min: 1 }), 2),
  decrease: option(schema.number({ above: 0, max: 1 }), 0.5),
};

/** An adaptive β for {@link ppoKlLoss}. It stays between 1e-8 and 1e8, since no factor would lead back from 0. */
export function klPenalty(options: KlPenaltyOptions = {}): KlPenalty {
  const { target, initial, increase, decrease } = parseOptions('klPenalty', PENALTY_OPTIONS, options);
  const beta = newVariable(() => tf.scalar(initial), false);
  const adapt = (kl: tf.Tensor): void => {
    const factor = tf.where(tf.greater(kl, 1.5 * target), increase, tf.where(tf.less(kl, target / 1.5), decrease, 1));
    beta.assign(clamp(tf.mul(beta, factor), 1e-8, 1e8));
  };
  return { ...defineModule('klPenalty', { beta }), update: ({ metrics }) => tf.tidy(() => adapt(metrics.kl)) };
}
