import * as tf from '@tensorflow/tfjs-core';
import { clamp, type TensorRng, type Tensors } from '@rl/runtime';
import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import { boundsOption, Box, type Bounds } from './distributions/bounds.js';
import { Categorical, greedy } from './distributions/categorical.js';
import type { Distribution, Draw } from './distributions/distribution.js';
import { Normal } from './distributions/normal.js';
import { TanhNormal } from './distributions/tanh-normal.js';
import { maskScores } from './masks.js';
import { withHead } from './networks/heads.js';
import type { Network, NetworkFunction, NetworkLike } from './networks/network.js';

/** How an actor draws its actions if its noise lasts for more than one step. */
export interface HeldNoise {
  /** The length of what it remembers for each environment. That is zeros at first. */
  readonly stateSize: number;
  /** Draws the actions of N environments. `isFirst` is bool `[N, 1]`, and `recurrentState` `[N, stateSize]`. */
  sample(
    step: { readonly observation: Tensors; readonly isFirst: tf.Tensor; readonly recurrentState: tf.Tensor },
    rng: TensorRng,
  ): Draw & { readonly recurrentState: tf.Tensor };
}

/** A network from observations to a distribution over actions. */
export type Actor<D extends Distribution<Tensors> = Distribution> = Network<D> & {
  /** A `policy` in `random` mode draws with it, in place of sampling each step's distribution anew. */
  readonly heldNoise?: HeldNoise;
};

/** What is accepted wherever an actor is needed. */
export type ActorLike<D extends Distribution<Tensors> = Distribution> = Actor<D> | NetworkFunction<D>;

/** An actor or a function as an actor with the same variables. If it gives no distribution, that is a `UsageError`. */
export function asActor<D extends Distribution<Tensors>>(actor: ActorLike<D>): Actor<D> {
  return withHead(actor as Network<unknown> as Network, (output: unknown) => {
    if (output && !(output instanceof tf.Tensor)) return output as D;
    throw new UsageError(
      'The actor must give a distribution. Wrap its network in categoricalActor(), normalActor() or tanhNormalActor().',
    );
  });
}

export const MIN_SCALE = 1e-4;

/** From a network's output to a standard deviation. Both give 1 at 0. */
const SCALE_MAPPINGS = {
  exp: tf.exp,
  biasedSoftplus: (x: tf.Tensor): tf.Tensor => tf.add(tf.softplus(tf.add(x, Math.log(Math.expm1(0.99)))), 0.01),
};

/** Options of {@link normalActor}. */
export interface NormalActorOptions {
  /**
   * Where the standard deviation comes from; it is never below 1e-4. With `biasedSoftplus` (the default) or `exp`, the
   * network gives the means and then as many values to map. With a variable `[actions]` of log deviations, which then
   * belongs to the actor, the network gives only the means.
   */
  readonly scale?: 'exp' | 'biasedSoftplus' | tf.Variable;
}

const scaleOption = option(
  schema.either(
    schema.oneOf(['exp', 'biasedSoftplus']),
    schema.custom<tf.Variable>((value) => value instanceof tf.Variable, 'a tf.Variable'),
  ),
  'biasedSoftplus',
);

function gaussianActor<D>(
  where: string,
  network: NetworkLike,
  scale: Required<NormalActorOptions>['scale'],
  make: (loc: tf.Tensor, scale: tf.Tensor) => D,
): Network<D> {
  const floored = (deviation: tf.Tensor): tf.Tensor => clamp(deviation, MIN_SCALE, Infinity);
  if (scale instanceof tf.Variable)
    return withHead(network, (loc) => make(loc, floored(tf.exp(scale))), { logScale: scale });
  return withHead(network, (output) => {
    if (output.shape.at(-1)! % 2 !== 0) {
      throw new UsageError(
        `${where}: the network must give a mean and a scale for each action, but gives ${output.shape.at(-1)} values.`,
      );
    }
    const [loc, raw] = tf.split(output, 2, output.rank - 1);
    return make(loc, floored(SCALE_MAPPINGS[scale](raw)));
  });
}

/** An actor for discrete actions, whose network gives one logit for each. It obeys an `actionMask` in the observation. */
export function categoricalActor(network: NetworkLike): Actor<Categorical> {
  return withHead(network, (logits, observation) => new Categorical(maskScores(logits, observation)));
}

/** An actor for continuous actions without bounds. Clip them at the environment's edge if they have any. */
export function normalActor(network: NetworkLike, options: NormalActorOptions = {}): Actor<Normal> {
  const { scale } = parseOptions('normalActor', { scale: scaleOption }, options);
  return gaussianActor('normalActor', network, scale, (loc, deviation) => new Normal(loc, deviation));
}

/**
 * An actor for continuous actions that stay within bounds.
 *
 * @param options.bounds - Default −1 to 1.
 */
export function tanhNormalActor(
  network: NetworkLike,
  options: NormalActorOptions & { readonly bounds?: Bounds } = {},
): Actor<TanhNormal> {
  const { scale, bounds } = parseOptions('tanhNormalActor', { scale: scaleOption, bounds: boundsOption }, options);
  new Box(bounds, 'tanhNormalActor');
  return gaussianActor('tanhNormalActor', network, scale, (loc, deviation) => new TanhNormal(loc, deviation, bounds));
}

/**
 * An actor that gives one continuous action, its network's output squashed into bounds by tanh.
 *
 * @param options.bounds - Default −1 to 1.
 */
export function deterministicActor(network: NetworkLike, options: { readonly bounds?: Bounds } = {}): Network {
  const { bounds } = parseOptions('deterministicActor', { bounds: boundsOption }, options);
  const box = new Box(bounds, 'deterministicActor');
  return withHead(network, (output) => box.fromUnit(tf.tanh(output)));
}

/** An actor that gives the index of the highest of its network's action values, among those that an `actionMask` allows. */
export function greedyActor(values: NetworkLike): Network {
  return withHead(values, (scores, observation) => greedy(maskScores(scores, observation)));
}
