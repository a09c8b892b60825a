import * as tf from '@tensorflow/tfjs-core';
import { checkOptions } from '@rl/tensor/internal';
import type { Loss } from './loss.js';
import { ON_POLICY_OPTIONS, onPolicyLoss } from './on-policy.js';
import type { OnPolicyBatch, OnPolicyLossOptions, OnPolicyResult } from './on-policy.js';
import { meanOfValid } from './reduction.js';

function policyGradientLoss(name: string, options: OnPolicyLossOptions): Loss<OnPolicyBatch, OnPolicyResult> {
  checkOptions(name, options, ON_POLICY_OPTIONS);
  return onPolicyLoss(name, options, [], (batch, { logProb, advantage }) => ({
    loss: tf.neg(meanOfValid(name, batch, tf.mul(logProb, advantage))),
    metrics: {},
  }));
}

/** Advantage actor-critic: actor = −E[log π(a|s)·A]. Mnih et al. 2016, section 4. */
export function a2cLoss(options: OnPolicyLossOptions): Loss<OnPolicyBatch, OnPolicyResult> {
  return policyGradientLoss('a2cLoss', options);
}

/**
 * REINFORCE with a learned baseline. Williams 1992. It is A2C's formula for advantages that come from whole returns,
 * as those of `td1` do, and its `criticWeight` defaults to 1.
 */
export function reinforceLoss(options: OnPolicyLossOptions): Loss<OnPolicyBatch, OnPolicyResult> {
  return policyGradientLoss('reinforceLoss', { ...options, criticWeight: options.criticWeight ?? 1 });
}
