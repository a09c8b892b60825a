import * as tf from '@tensorflow/tfjs-core';
import { asNetwork, networkSchema, type NetworkLike } from '@rl/nn';
import { stopGradient, withoutGradients, type Tensors } from '@rl/runtime';
import { option, parseOptions, schema } from '@rl/tensor';
import { defineLoss, type Loss } from '../blocks/loss.js';
import { validMean, type ValidSteps } from '../blocks/means.js';
import { checkSameShape } from '../blocks/shapes.js';

/** Observations, with the actions as the discriminator takes them. */
export type StateActions = ValidSteps & { readonly observation: Tensors; readonly action: Tensors };

/** Steps of the policy, beside steps of the demonstrations. */
export type GailBatch = StateActions & { readonly demonstration: StateActions };

/** Options of {@link gailLoss}. */
export interface GailLossOptions {
  /** From `[observation, action]` to `[batch, 1]`: the logit of D, the probability that a step is a demonstration's. */
  readonly discriminator: NetworkLike;
}

/** What {@link gailLoss} returns. The metrics are the mean of D on either kind of step. Both tend to ½ as it learns. */
export type GailResult = {
  readonly losses: { readonly discriminator: tf.Tensor };
  readonly metrics: Readonly<Record<'policyScore' | 'demonstrationScore', tf.Tensor>>;
};

const KEYS = ['observation', 'action', 'demonstration.observation', 'demonstration.action'];

/**
 * The discriminator of generative adversarial imitation learning. Ho and Ermon 2016, eq. 17, whose D is 1 − D here:
 * discriminator = −E_demonstrations[log D(s, a)] − E_π[log(1 − D(s, a))].
 */
export function gailLoss(options: GailLossOptions): Loss<GailBatch, GailResult> {
  parseOptions('gailLoss', { discriminator: networkSchema }, options);
  const discriminator = asNetwork(options.discriminator);
  const trains = { discriminator: { discriminator } };

  return defineLoss('gailLoss', { keys: KEYS, trains }, (batch: GailBatch) => {
    const { demonstration } = batch;
    const [own, shown] = [batch, demonstration].map(({ observation, action }) =>
      discriminator.apply([observation, action], { training: true }),
    );
    const loss = tf.add(validMean(demonstration, tf.softplus(tf.neg(shown))), validMean(batch, tf.softplus(own)));
    const policyScore = validMean(batch, tf.sigmoid(stopGradient(own)));
    const demonstrationScore = validMean(demonstration, tf.sigmoid(stopGradient(shown)));
    return { losses: { discriminator: loss }, metrics: { policyScore, demonstrationScore } };
  });
}

/** What {@link gailReward} takes. Each is `[...batch, 1]`. */
export interface GailSteps {
  /** The discriminator's logits for the policy's steps. */
  readonly logit: tf.Tensor;
  /** bool: whether each of those steps terminated its episode. */
  readonly terminated: tf.Tensor;
  /** bool: the same for as many steps that were drawn from the demonstrations. */
  readonly demonstrationTerminated: tf.Tensor;
}

const REWARD_OPTIONS = { gamma: option(schema.number({ min: 0, below: 1 }), 0.99) };

/**
 * GAIL's reward −log(1 − D), as `[...batch, 1]`. It is positive, so by itself it would pay the agent for never finishing.
 * A step that terminates therefore also earns γ/(1 − γ) times the reward of an absorbing state (Kostrikov et al. 2019).
 * There the best discriminator is known, D = m/(m + n), where m demonstrated steps and n of the policy's terminate.
 * If no demonstration terminates, that adds nothing.
 */
export function gailReward(steps: GailSteps, options: { readonly gamma?: number } = {}): tf.Tensor {
  const { gamma } = parseOptions('gailReward', REWARD_OPTIONS, options);
  const { logit, terminated, demonstrationTerminated } = steps;
  checkSameShape({ logit, terminated, demonstrationTerminated }, 'gailReward');
  return withoutGradients(() => {
    const ends = tf.cast(terminated, 'float32');
    const odds = tf.div(tf.sum(tf.cast(demonstrationTerminated, 'float32')), tf.maximum(tf.sum(ends), 1));
    return tf.add(tf.softplus(logit), tf.mul(ends, tf.mul(tf.log1p(odds), gamma / (1 - gamma))));
  });
}
