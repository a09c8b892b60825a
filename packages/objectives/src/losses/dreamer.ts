import * as tf from '@tensorflow/tfjs-core';
import { asActor, asNetwork, narrow, networkSchema, rebatched, sliceAt } from '@rl/nn';
import type { Actor, ActorLike, NetworkLike } from '@rl/nn';
import { scan, stopGradient, withoutGradients, type TensorRng } from '@rl/runtime';
import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import { defineLoss, type Loss } from '../blocks/loss.js';
import { perStep } from '../blocks/shapes.js';
import { twoHotError, twoHotMean } from '../blocks/two-hot.js';
import { tdLambda } from '../estimators/estimators.js';
import type { ReturnEnds, ReturnRange } from '../return-range.js';
import { explain, timeFirst } from './world-model.js';
import type { FlatObservation, SequenceBatch, WorldModel, WorldModelTerms } from './world-model.js';

/** Options of {@link dreamerLoss}. */
export interface DreamerLossOptions {
  readonly model: WorldModel;
  /** Takes `{ features, actionMask }`, whose features are a state of the model. */
  readonly actor: ActorLike;
  /** From a state of the model to two-hot logits of its value. */
  readonly critic: NetworkLike;
  /** A slow copy of the critic, which the critic is held close to. */
  readonly targetCritic: NetworkLike;
  /** Call its `update` with each result. */
  readonly returnRange: ReturnRange;
  /** Default 0.997. */
  readonly gamma?: number;
  /** The λ of the returns. Default 0.95. */
  readonly lambda?: number;
  /** The steps of an imagined trajectory. Default 15. */
  readonly horizon?: number;
  /** Trajectories are imagined from this many of each sequence's last steps. Default: all. */
  readonly starts?: number;
  /** Default 3e-4. */
  readonly entropyWeight?: number;
}

/** What {@link dreamerLoss} returns. */
export type DreamerResult = {
  readonly losses: WorldModelTerms & Record<'actor' | 'critic' | 'replayCritic', tf.Tensor>;
  readonly metrics: ReturnEnds & Record<'value' | 'entropy', tf.Tensor>;
};

const has = (key: string) => (value: unknown) => Object(value)[key] !== undefined;
const OPTIONS = {
  model: schema.record({
    ...{ encoder: networkSchema, decoder: networkSchema, reward: networkSchema, continuation: networkSchema },
    dynamics: schema.custom(has('advance'), 'an rssm()'),
    legality: schema.optional(networkSchema),
  }),
  actor: networkSchema,
  critic: networkSchema,
  targetCritic: networkSchema,
  returnRange: schema.custom(has('including'), 'a returnRange()'),
  gamma: option(schema.fraction, 0.997),
  lambda: option(schema.fraction, 0.95),
  horizon: option(schema.count, 15),
  starts: schema.optional(schema.count),
  entropyWeight: option(schema.nonNegative, 3e-4),
};
const KEYS = [
  'observation.features',
  'action',
  'isFirst',
  'next.observation.features',
  'next.reward',
  'next.terminated',
];

const REPLAY_WEIGHT = 0.3;

/** An imagined state as the actor takes it. The likeliest action always counts as legal. */
function asObservation({ legality }: WorldModel, features: tf.Tensor): FlatObservation {
  if (!legality) return { features };
  const logits = legality.apply(features);
  return { features, actionMask: tf.greaterEqual(logits, tf.minimum(tf.max(logits, -1, true), 0)) };
}

/** Lets the actor play in the model from states `[rows, stateSize]`. The results are `[horizon, rows, …]`. */
function imagine(
  model: WorldModel,
  actor: Actor,
  first: tf.Tensor,
  horizon: number,
  rng: TensorRng,
): { observation: FlatObservation; action: tf.Tensor; reached: tf.Tensor } {
  const { dynamics } = model;
  return scan(
    (state) => {
      const observation = asObservation(model, state);
      const action = actor.apply(observation).sample(rng).value;
      const belief = dynamics.advance(state, action);
      const reached = dynamics.state(belief, dynamics.prior(belief), rng);
      return { carry: reached, output: { observation, action, reached } };
    },
    first,
    tf.zeros([horizon]),
  ).output;
}

/** Each step's successor in time, and `last` after the last. */
const following = (x: tf.Tensor, last: tf.Tensor): tf.Tensor =>
  x.shape[0] === 1 ? last : tf.concat([narrow(x, 0, 1), last], 0);

/**
 * DreamerV3: a world model learns from stored sequences, and an actor and a critic from trajectories that it imagines.
 * With R the λ-return of an imagined state s, w the discounted chance of reaching it, and S the `returnRange`:
 *
 * - observation, reward, continuation: the errors of the model's predictions
 * - dynamics = E[max(1, KL(sg(posterior) ‖ prior))], and representation = 0.1·E[max(1, KL(posterior ‖ sg(prior)))]
 * - actor = −E[w·(sg(R − V(s)) / max(1, S)·log π(a|s) + `entropyWeight`·H(π(s)))]
 * - critic = E[w·(twoHotError(V(s), R) + twoHotError(V(s), V⁻(s)))]
 * - replayCritic: 0.3 times the same on the stored steps, whose λ-returns bootstrap from R. It trains the model too.
 *
 * Hafner et al. 2023, in its revision of 2024.
 */
export function dreamerLoss(options: DreamerLossOptions): Loss<SequenceBatch, DreamerResult> {
  const { gamma, lambda, horizon, starts, entropyWeight } = parseOptions('dreamerLoss', OPTIONS, options);
  const { model, returnRange } = options;
  const actor = asActor(options.actor);
  const [critic, targetCritic] = [options.critic, options.targetCritic].map((network) => asNetwork(network));
  const valueAt = (states: tf.Tensor): tf.Tensor => twoHotMean(critic.apply(states));
  const slowValueAt = (states: tf.Tensor): tf.Tensor => withoutGradients(() => twoHotMean(targetCritic.apply(states)));
  const { encoder, dynamics, decoder, reward, continuation, legality } = model;
  const core = { encoder, dynamics };
  const trains = {
    observation: { ...core, decoder, ...(legality && { legality }) },
    reward: { ...core, reward },
    continuation: { ...core, continuation },
    dynamics: core,
    representation: core,
    actor: { actor },
    critic: { critic },
    replayCritic: { ...core, critic },
  };

  /** The terms of the imagined trajectories, and the return of each of their first states. */
  const dreamFrom = (first: tf.Tensor, rng: TensorRng) => {
    const { observation, action, reached } = withoutGradients(() => imagine(model, actor, first, horizon, rng));
    const logits = critic.apply(observation.features);
    const { value, advantage, valueTarget, weight } = withoutGradients(() => {
      const value = twoHotMean(logits);
      const discount = tf.mul(gamma, tf.sigmoid(continuation.apply(reached)));
      const never = tf.zeros(value.shape, 'bool');
      const nextValue = following(value, valueAt(narrow(reached, 0, horizon - 1)));
      const steps = { reward: twoHotMean(reward.apply(reached)), value, nextValue, terminated: never, done: never };
      const estimate = tdLambda(steps, { gamma: discount, lambda, timeAxis: 0 });
      return { ...estimate, value, weight: tf.cumprod(discount, 0, true) };
    });
    const ends = returnRange.including(valueTarget);
    const scaled = tf.div(advantage, tf.maximum(tf.sub(ends.returnHigh, ends.returnLow), 1));
    const policy = actor.apply(observation);
    const entropy = perStep(policy.entropy(rng));
    const gain = tf.add(tf.mul(scaled, perStep(policy.logProb(action))), tf.mul(entropyWeight, entropy));
    const error = twoHotError(logits, valueTarget, slowValueAt(observation.features));
    return {
      losses: { actor: tf.neg(tf.mean(tf.mul(weight, gain))), critic: tf.mean(tf.mul(weight, error)) },
      metrics: { ...ends, value: tf.mean(value), entropy: tf.mean(entropy) },
      returns: sliceAt(valueTarget, 0, 0),
    };
  };

  /** The λ-returns of stored steps. Where no trajectory was imagined from the next state, the critic values it. */
  const storedReturns = ({ isFirst, next }: SequenceBatch, nextStates: tf.Tensor, imagined: tf.Tensor): tf.Tensor => {
    const row = imagined.shape.with(0, 1);
    const done = tf.logicalOr(next.terminated, following(isFirst, tf.ones(row, 'bool')));
    const nextValue = tf.where(done, valueAt(nextStates), following(imagined, tf.zeros(row)));
    const steps = { reward: next.reward, value: imagined, nextValue, terminated: next.terminated, done };
    return tdLambda(steps, { gamma, lambda, timeAxis: 0 }).valueTarget;
  };

  return defineLoss('dreamerLoss', { keys: KEYS, trains }, (given: SequenceBatch, { rng }) => {
    if (given.observation.actionMask && !legality)
      throw new UsageError('the observation has an actionMask, so the model needs a legality network to imagine it.');
    const { observation, action, isFirst, next } = given;
    const whole = withoutGradients(() => timeFirst({ observation, action, isFirst, next }));
    const { terms, ...explained } = explain(model, whole, rng);
    const skipped = Math.max(whole.isFirst.shape[0] - (starts ?? Infinity), 0);
    const { states, nextStates } = narrow(explained, 0, skipped);
    const { losses, metrics, returns } = dreamFrom(stopGradient(rebatched(states, 2)), rng);
    const target = withoutGradients(() =>
      storedReturns(narrow(whole, 0, skipped), nextStates, tf.reshape(returns, states.shape.with(-1, 1))),
    );
    const replayCritic = tf.mul(REPLAY_WEIGHT, tf.mean(twoHotError(critic.apply(states), target, slowValueAt(states))));
    return { losses: { ...terms, ...losses, replayCritic }, metrics };
  });
}
