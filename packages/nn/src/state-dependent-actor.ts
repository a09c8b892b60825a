import * as tf from '@tensorflow/tfjs-core';
import { stopGradient } from '@rl/runtime';
import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import type { Actor, HeldNoise } from './actors.js';
import { narrow } from './batch-axes.js';
import { checkShapeIs } from './distributions/distribution.js';
import { Normal } from './distributions/normal.js';
import { TanhNormal } from './distributions/tanh-normal.js';
import { withHead } from './networks/heads.js';
import { asNetwork, type NetworkLike } from './networks/network.js';
import { newVariable } from './variables.js';

/** Options of {@link stateDependentActor}. */
export interface StateDependentActorOptions {
  /** The length of an action. */
  readonly actions: number;
  /** The number of features that the network gives after the means. */
  readonly features: number;
  /** The steps for which an environment keeps its noise. Each episode also starts with new noise. */
  readonly period: number;
  /** The first standard deviation of an action, where the features' root mean square is 1. Default 1. */
  readonly initialScale?: number;
  /** Squash actions into ±1 by tanh, as SAC needs. Default false. */
  readonly squash?: boolean;
  /** Whether gradients of the standard deviation reach the features. Default false. */
  readonly learnFeatures?: boolean;
}

const WHERE = 'stateDependentActor';
const OPTIONS = {
  actions: schema.count,
  features: schema.count,
  period: schema.count,
  initialScale: option(schema.positive, 1),
  squash: option(schema.boolean, false),
  learnFeatures: option(schema.boolean, false),
};

/** Keeps the density finite where all features are 0. */
const LEAST_VARIANCE = 1e-6;

/**
 * An actor with generalised state-dependent exploration (gSDE). Raffin et al. 2021.
 *
 * The network gives the means μ(s) and then features z(s), as an `mlp` does `withLastHidden`. An action is μ + z·(σ∘ε),
 * where σ, `[features, actions]`, is learned as the variable `logScale`, and ε is standard normal. A `policy` keeps ε for
 * `period` steps, and so explores smoothly. A loss sees each step's distribution: normal, with the variance z²·σ².
 */
export function stateDependentActor(network: NetworkLike, options: StateDependentActorOptions): Actor {
  const { actions, features, period, initialScale, squash, learnFeatures } = parseOptions(WHERE, OPTIONS, options);
  const body = asNetwork(network);
  const logScale = newVariable(() => tf.fill([features, actions], Math.log(initialScale / Math.sqrt(features))), true);

  const read = (output: tf.Tensor): Record<'loc' | 'z' | 'scale', tf.Tensor> => {
    if (output.shape.at(-1) !== actions + features) {
      throw new UsageError(
        `${WHERE}: the network must give ${actions} means and ${features} features, but gives ${output.shape.at(-1)} values.`,
      );
    }
    const [loc, given] = tf.split(output, [actions, features], output.rank - 1);
    const z = tf.reshape(learnFeatures ? given : stopGradient(given), [-1, features]);
    const variance = tf.matMul(tf.square(z), tf.exp(tf.mul(logScale, 2)));
    return { loc, z, scale: tf.reshape(tf.sqrt(tf.add(variance, LEAST_VARIANCE)), loc.shape) };
  };
  const distribution = ({ loc, scale }: ReturnType<typeof read>): Normal | TanhNormal =>
    squash ? new TanhNormal(loc, scale) : new Normal(loc, scale);

  // A row of state is the number of steps for which its ε is still kept, and then ε.
  const stateSize = 1 + features * actions;
  const sample: HeldNoise['sample'] = ({ observation, isFirst, recurrentState }, rng) => {
    const [rows] = isFirst.shape;
    checkShapeIs(WHERE, 'recurrentState', recurrentState, [rows, stateSize]);
    const left = narrow(recurrentState, 1, 0, 1);
    const isDue = tf.logicalOr(isFirst, tf.less(left, 1));
    const epsilon = tf.where(isDue, rng.normal([rows, features * actions]), narrow(recurrentState, 1, 1));
    const step = read(body.apply(observation, { rng }));
    const weights = tf.mul(tf.reshape(epsilon, [rows, features, actions]), tf.exp(logScale));
    const noise = tf.div(tf.sum(tf.mul(tf.expandDims(step.z, -1), weights), 1), step.scale);
    // Drawn through the distribution, whose log-probability then stays exact where tanh saturates.
    const draw = distribution(step).sample({ ...rng, normal: () => noise });
    return { ...draw, recurrentState: tf.concat([tf.sub(tf.where(isDue, period, left), 1), epsilon], 1) };
  };
  return { ...withHead(body, (output) => distribution(read(output)), { logScale }), heldNoise: { stateSize, sample } };
}
