import * as tf from '@tensorflow/tfjs-core';
import { asNetwork, Categorical, expectedValues, greedy, maskScores, networkSchema, splitAtoms } from '@rl/nn';
import { supportAtoms, supportSchema, type NetworkLike, type Support } from '@rl/nn';
import { clamp, withoutGradients } from '@rl/runtime';
import { parseOptions } from '@rl/tensor';
import { defineLoss, type Loss, type TdResult } from '../blocks/loss.js';
import { validMean, weightedMean } from '../blocks/means.js';
import { actionReturns } from '../blocks/quantiles.js';
import { checkSameShape } from '../blocks/shapes.js';
import { nextObservation, TD_OPTIONS, TRANSITION_KEYS, transitionDiscount } from '../blocks/transitions.js';
import type { TransitionBatch } from '../blocks/transitions.js';

/** Options of {@link c51Loss}. */
export interface C51LossOptions {
  /** From observations to `actions × atoms` logits, one action after another. */
  readonly critic: NetworkLike;
  readonly targetCritic: NetworkLike;
  /** It must span the discounted returns: what lies outside is moved to its ends. */
  readonly support: Support;
  /** The discount. Default 0.99. */
  readonly gamma?: number;
}

const OPTIONS = { critic: networkSchema, targetCritic: networkSchema, support: supportSchema, gamma: TD_OPTIONS.gamma };

/** From a network's `[batch, actions × atoms]` logits, the distribution of the returns of each row's action. */
function returnDistribution(output: tf.Tensor, action: tf.Tensor, atoms: number): Categorical {
  return new Categorical(actionReturns(splitAtoms(output, atoms), action));
}

/** Splits the mass `probs` at each of the `returns` linearly between the two nearest atoms. All are `[batch, atoms]`. */
function project(probs: tf.Tensor, returns: tf.Tensor, { min, max, atoms }: Support): tf.Tensor {
  const positions = tf.mul(tf.sub(clamp(returns, min, max), min), (atoms - 1) / (max - min));
  const shares = tf.relu(tf.sub(1, tf.abs(tf.sub(tf.expandDims(positions, -1), tf.range(0, atoms)))));
  return tf.sum(tf.mul(tf.expandDims(probs, -1), shares), 1);
}

/**
 * Distributional Q-learning. Bellemare et al. 2017, algorithm 1. tdError is the cross-entropy of the predicted returns
 * with the projected target, and critic is its mean. The critic itself chooses the next action, as in Rainbow.
 */
export function c51Loss(options: C51LossOptions): Loss<TransitionBatch, TdResult<'critic', 'value'>> {
  const { support, gamma } = parseOptions('c51Loss', OPTIONS, options);
  const critic = asNetwork(options.critic);
  const targetCritic = asNetwork(options.targetCritic);
  const meanReturns = expectedValues(critic, support);
  const atoms = supportAtoms(support);
  const trains = { critic: { critic } };

  return defineLoss('c51Loss', { keys: TRANSITION_KEYS, trains }, (batch: TransitionBatch, { noise: rng }) => {
    const { observation, action, next, valid } = batch;
    const logits = critic.apply(observation, { training: true, valid, rng });
    const predicted = returnDistribution(logits, action, atoms.length);
    const z = tf.tensor1d(atoms);
    const value = tf.sum(tf.mul(predicted.probs(), z), -1, true);
    checkSameShape({ 'next.reward': next.reward, "the critic's value": value });

    // The next action's returns move to r + γ·z, and are projected back onto the atoms z.
    const target = withoutGradients(() => {
      const returns = tf.add(next.reward, tf.mul(transitionDiscount(batch, gamma), z));
      const nextAction = greedy(maskScores(meanReturns.apply(next.observation, { rng }), nextObservation(batch)));
      const nextReturns = returnDistribution(targetCritic.apply(next.observation, { rng }), nextAction, atoms.length);
      return project(nextReturns.probs(), returns, support);
    });
    const crossEntropy = tf.neg(tf.sum(tf.mul(target, predicted.logProbs), -1, true));

    return {
      losses: { critic: weightedMean(batch, crossEntropy) },
      metrics: { value: validMean(batch, value) },
      tdError: crossEntropy,
    };
  });
}
