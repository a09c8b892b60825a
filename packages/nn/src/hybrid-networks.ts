import * as tf from '@tensorflow/tfjs-core';
import { parseOptions, schema, UsageError } from '@rl/tensor';
import { tanhNormalActor, type Actor } from './actors.js';
import { narrow } from './batch-axes.js';
import { Categorical } from './distributions/categorical.js';
import { Hybrid } from './distributions/hybrid.js';
import { maskScores } from './masks.js';
import { splitAtoms, withHead } from './networks/heads.js';
import { asNetwork, type Network, type NetworkLike } from './networks/network.js';

/* Networks for an action that is a discrete choice with continuous amounts, as in hybrid SAC. Delalleau et al. 2019. */

/** Options of {@link hybridActor} and {@link hybridCritic}. */
export interface HybridOptions {
  /** The number of alternatives of the discrete part. */
  readonly choices: number;
}

const OPTIONS = { choices: schema.count };

/**
 * An actor whose amounts stay within ±1, and whose choice obeys an `actionMask`. Its network gives what that of a
 * `tanhNormalActor` does for the amounts, and then a logit for each choice.
 */
export function hybridActor(network: NetworkLike, options: HybridOptions): Actor<Hybrid> {
  const { choices } = parseOptions('hybridActor', OPTIONS, options);
  const squashed = tanhNormalActor((output: tf.Tensor) => output);
  return withHead(network, (output, observation) => {
    const axis = output.rank - 1;
    const size = output.shape[axis] - choices;
    if (size < 0) throw new UsageError(`hybridActor: the network gives too few values for ${choices} choices.`);
    const choice = new Categorical(maskScores(narrow(output, axis, size), observation));
    return new Hybrid(choice, size > 0 ? squashed.apply(narrow(output, axis, 0, size)) : undefined);
  });
}

/**
 * A critic of `[observation, action]`, where the action is the value of a {@link Hybrid}. Its network reads
 * `[observation, amounts]`, or without amounts the observation, and gives the outputs of one choice after another.
 */
export function hybridCritic(network: NetworkLike, options: HybridOptions): Network {
  const { choices } = parseOptions('hybridCritic', OPTIONS, options);
  const body = asNetwork(network);
  const apply: Network['apply'] = (input, mode) => {
    const [observation, action] = input as tf.Tensor[];
    const axis = action.rank - 1;
    const size = action.shape[axis] - choices;
    const output = body.apply(size > 0 ? [observation, narrow(action, axis, 0, size)] : observation, mode);
    const each = splitAtoms(output, Math.ceil(output.shape[axis] / choices));
    return tf.sum(tf.mul(each, tf.expandDims(narrow(action, axis, size), -1)), axis);
  };
  return { ...body, apply };
}
