import * as tf from '@tensorflow/tfjs-core';
import { actionMask, mapTensors, type Network, type Rssm } from '@rl/nn';
import { clamp, scan, stopGradient, withoutGradients, type TensorRng } from '@rl/runtime';
import { checkSameShape } from '../blocks/shapes.js';
import { symlog, twoHotError } from '../blocks/two-hot.js';

/** An observation as one row of numbers, and which discrete actions it allows. */
export type FlatObservation = { readonly features: tf.Tensor; readonly actionMask?: tf.Tensor };

/** Consecutive steps, `[sequences, time, …]`. A sequence may run on across the end of an episode. */
export type SequenceBatch = {
  readonly observation: FlatObservation;
  /** int32 `[sequences, time]`, or float32 `[sequences, time, actions]` within ±1. */
  readonly action: tf.Tensor;
  /** bool `[sequences, time, 1]`: the observation starts an episode. */
  readonly isFirst: tf.Tensor;
  readonly next: { readonly observation: FlatObservation; readonly reward: tf.Tensor; readonly terminated: tf.Tensor };
};

/** The networks of DreamerV3's world model. All but the encoder read a state of the `dynamics`. */
export type WorldModel = {
  /** From the `symlog` of an observation's features to its embedding. */
  readonly encoder: Network;
  readonly dynamics: Rssm;
  /** Gives that `symlog` back. */
  readonly decoder: Network;
  /** Gives two-hot logits of the reward that came with reaching the state. */
  readonly reward: Network;
  /** Gives the logit of the chance that the state is not terminal. */
  readonly continuation: Network;
  /** For observations with an `actionMask`: gives the logit of the chance that each action is legal. */
  readonly legality?: Network;
};

/** The terms that train a {@link WorldModel}. */
export type WorldModelTerms = Record<
  'observation' | 'reward' | 'continuation' | 'dynamics' | 'representation',
  tf.Tensor
>;

/** A divergence below this many nats costs nothing, which leaves the latents room to describe the observation. */
const FREE_NATS = 1;
/** The posterior gives way to the prior a tenth as much as the prior follows the posterior. */
const REPRESENTATION_WEIGHT = 0.1;

/** Swaps the axes of sequences and of time. */
export const timeFirst = <T extends SequenceBatch>(batch: T): T =>
  mapTensors(batch, (x) => tf.transpose(x, [1, 0, ...[...x.shape.keys()].slice(2)]));

/** The state after seeing an observation, with latents that are drawn from `rng` or else are the likeliest. */
export function observedState(
  { encoder, dynamics }: WorldModel,
  belief: tf.Tensor,
  { features }: Pick<FlatObservation, 'features'>,
  rng?: TensorRng,
): tf.Tensor {
  return tf.tidy(() => dynamics.state(belief, dynamics.posterior(belief, encoder.apply(symlog(features))), rng));
}

function freeDivergence(posterior: tf.Tensor, prior: tf.Tensor): tf.Tensor {
  const divergence = tf.sum(tf.mul(posterior, tf.sub(tf.log(posterior), tf.log(prior))), [-2, -1]);
  return tf.mean(clamp(divergence, FREE_NATS, Infinity));
}

/** The mean over steps of the binary cross-entropies, summed along the last axis. */
function flagError(logits: tf.Tensor, flags: tf.Tensor): tf.Tensor {
  checkSameShape({ 'the logits': logits, 'their flags': flags });
  return tf.mean(tf.sum(tf.softplus(tf.where(flags, tf.neg(logits), logits)), -1));
}

/**
 * Runs a world model along steps whose first axis is time. Each step has the state that it starts from, and the state
 * that it leads to. The latter comes from the step's own next observation, so the last one of an episode is learned too.
 */
export function explain(
  model: WorldModel,
  { observation, action, isFirst, next }: SequenceBatch,
  rng: TensorRng,
): { states: tf.Tensor; nextStates: tf.Tensor; terms: WorldModelTerms } {
  const { encoder, dynamics } = model;
  const seen = symlog(observation.features);
  const clear = tf.zeros([seen.shape[1]!, dynamics.size]);
  const { states, beliefs } = scan(
    (carried, step) => {
      const belief = tf.where(step.isFirst, clear, carried);
      const state = dynamics.state(belief, dynamics.posterior(belief, step.embedding), rng);
      const carry = dynamics.advance(state, step.action);
      return { carry, output: { states: state, beliefs: carry } };
    },
    clear,
    { embedding: encoder.apply(seen), action, isFirst },
  ).output;
  const prior = dynamics.prior(beliefs);
  const posterior = dynamics.posterior(beliefs, encoder.apply(symlog(next.observation.features)));
  const nextStates = dynamics.state(beliefs, posterior, rng);

  const decoded = model.decoder.apply(states);
  checkSameShape({ "the decoder's output": decoded, 'the features': seen });
  const squares = tf.mean(tf.sum(tf.squaredDifference(decoded, seen), -1));
  const mask = model.legality && actionMask(observation);
  const goesOn = withoutGradients(() => tf.logicalNot(next.terminated));
  const terms = {
    observation: mask ? tf.add(squares, flagError(model.legality.apply(states), mask)) : squares,
    reward: tf.mean(twoHotError(model.reward.apply(nextStates), next.reward)),
    continuation: flagError(model.continuation.apply(nextStates), goesOn),
    dynamics: freeDivergence(stopGradient(posterior), prior),
    representation: tf.mul(REPRESENTATION_WEIGHT, freeDivergence(posterior, stopGradient(prior))),
  };
  return { states, nextStates, terms };
}
