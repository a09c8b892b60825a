import * as tf from '@tensorflow/tfjs-core';
import type { Module } from '@rl/nn';
import { moduleOf, variableFrom } from '@rl/nn/internal';
import { clamp, withoutGradients } from '@rl/runtime';
import { checkNumber, checkOptions } from '@rl/tensor/internal';
import { checkKeys, perStep } from '../shapes.js';
import type { Loss } from './loss.js';
import { ON_POLICY_OPTIONS, onPolicyLoss, type OnPolicyLossOptions, type OnPolicyResult } from './on-policy.js';
import { logRatio, type PpoBatch } from './ppo.js';
import { meanOfValid } from './reduction.js';

/** Options of {@link klPenalty}. */
export interface KlPenaltyOptions {
  /** The divergence to aim for. Default 0.01. */
  readonly target?: number;
  /** The first β. Default 1. */
  readonly initial?: number;
  /** β's factor when the divergence is over 1.5 times the target. Default 2. */
  readonly increase?: number;
  /** β's factor when it is under the target over 1.5. Default 0.5. */
  readonly decrease?: number;
}

/** β, the price of moving the policy. Its one variable is `beta`. */
export interface KlPenalty extends Module {
  /** Adapts β to the divergence that the loss reported. Call it after the optimizer; it works inside `compile`. */
  update(result: { readonly metrics: Readonly<Record<string, tf.Tensor>> }): void;
}

/** Repeated halving would reach 0, from which no factor leads back. */
const BETA_RANGE = [1e-8, 1e8] as const;

/** An adaptive β for {@link ppoKlLoss}. It stays between 1e-8 and 1e8. */
export function klPenalty(options: KlPenaltyOptions = {}): KlPenalty {
  checkOptions('klPenalty', options, ['target', 'initial', 'increase', 'decrease']);
  const target = checkNumber('klPenalty', 'target', options.target ?? 0.01, { above: 0 });
  const initial = checkNumber('klPenalty', 'initial', options.initial ?? 1, { above: 0 });
  const increase = checkNumber('klPenalty', 'increase', options.increase ?? 2, { min: 1 });
  const decrease = checkNumber('klPenalty', 'decrease', options.decrease ?? 0.5, { above: 0, max: 1 });
  const beta = variableFrom(() => tf.scalar(initial), false);
  const adapt = (kl: tf.Tensor): void => {
    const factor = tf.where(tf.greater(kl, 1.5 * target), increase, tf.where(tf.less(kl, target / 1.5), decrease, 1));
    beta.assign(clamp(tf.mul(beta, factor), ...BETA_RANGE));
  };
  return { ...moduleOf('klPenalty', { beta }), update: ({ metrics }) => tf.tidy(() => adapt(metrics.kl)) };
}

/** Steps with `oldPolicy`: the `parameters()` of the distribution that each action was drawn from. */
export type PpoKlBatch = PpoBatch & { readonly oldPolicy: Readonly<Record<string, tf.Tensor>> };

/** Options of {@link ppoKlLoss}. */
export interface PpoKlLossOptions extends OnPolicyLossOptions {
  readonly penalty: KlPenalty;
}

/** PPO with a penalty in place of clipping: actor = −E[ratio·A] + β·E[KL(old ‖ π)]. Schulman et al. 2017, eq. 8. */
export function ppoKlLoss(
  options: PpoKlLossOptions,
): Loss<PpoKlBatch, OnPolicyResult<{ kl: tf.Tensor; beta: tf.Tensor }>> {
  const name = 'ppoKlLoss';
  checkOptions(name, options, [...ON_POLICY_OPTIONS, 'penalty']);
  const { beta } = options.penalty.variables;
  return onPolicyLoss(name, options, ['actionLogProb'], (batch: PpoKlBatch, { distribution, logProb, advantage }) => {
    checkKeys(
      name,
      batch,
      Object.keys(distribution.parameters()).map((key) => `oldPolicy.${key}`),
    );
    const old = withoutGradients(() => distribution.withParameters(batch.oldPolicy));
    const kl = meanOfValid(name, batch, perStep(old.kl(distribution)));
    const gain = meanOfValid(name, batch, tf.mul(tf.exp(logRatio(name, batch, logProb)), advantage));
    return { loss: tf.sub(tf.mul(beta, kl), gain), metrics: { kl, beta: tf.clone(beta) } };
  });
}
