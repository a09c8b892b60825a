import * as tf from '@tensorflow/tfjs-core';
import { narrow, rebatched, sliceAt } from '@rl/nn';
import { mapTensors, zipTensors } from '@rl/nn/internal';
import type { LossResult } from '@rl/objectives';
import { scan, when, type Tensors } from '@rl/runtime';
import type { Group } from '../../agents/group.js';
import { presence } from '../../agents/presence.js';
import type { StoredSteps } from '../../agents/rows.js';
import type { Learner } from '../../algorithm/learner.js';
import type { Estimates, Rollout } from './estimate.js';
import type { PhaseSizes } from './sizes.js';

export type Minibatch = StoredSteps & Estimates & Pick<Rollout, 'demonstration'>;

/**
 * Estimates a rollout and makes all the updates from it, for use inside `compile`. `orders`, int32 `[epochs, rows]`, has
 * the order of the rows in each epoch. It is not read if an epoch is one minibatch.
 */
export type Phase = (rollout: Rollout, orders: tf.Tensor) => LossResult;

/** A learner, and how a batch is cut up for it. A phase is one stage, or with `wholeBatch` two. */
export interface Stage {
  readonly learner: Learner<Minibatch, LossResult>;
  readonly sizes: PhaseSizes;
}

/** The terms and metrics of some stages. Of two with one name, the later is kept. */
export function joinStages<T>(
  results: readonly Record<'losses' | 'metrics', Readonly<Record<string, T>>>[],
): Record<'losses' | 'metrics', Readonly<Record<string, T>>> {
  return results.reduce((a, b) => ({ losses: { ...a.losses, ...b.losses }, metrics: { ...a.metrics, ...b.metrics } }));
}

/** What is kept of each update. */
type Outcome = Pick<LossResult, 'losses' | 'metrics'> & { readonly isMade?: tf.Tensor };

/** From `[envs, time]` to `[rows]`, or with memory `[rows, length]` and only the first step's state. */
function asRows(steps: Minibatch, { rows, length }: PhaseSizes): Minibatch {
  if (!steps.recurrentState) return rebatched(steps as Tensors, 2) as Minibatch;
  const sequences = rebatched(steps as Tensors, 2, [rows, length]) as Minibatch;
  return { ...sequences, recurrentState: narrow(sequences.recurrentState!, 1, 0, 1) };
}

/** Scans without a carry. */
const forEach = <Output extends Tensors>(sequence: tf.Tensor, body: (slice: tf.Tensor) => Output): Output =>
  scan((carry, slice) => ({ carry, output: body(slice) }), {}, sequence).output;

/** The outcomes of all updates, stacked in their order. */
function eachUpdate(
  rows: Minibatch,
  sizes: PhaseSizes,
  orders: tf.Tensor,
  update: (minibatch: Minibatch) => Outcome,
): Outcome {
  const { size, minibatches, epochs, updates } = sizes;
  // A scan would copy the weights and their moments in and out.
  if (updates === 1) return rebatched(update(rows), 0);
  if (minibatches === 1) return forEach(tf.zeros([epochs]), () => update(rows));
  const updateAt = (indices: tf.Tensor): Outcome =>
    update(mapTensors(rows as Tensors, (x) => tf.gather(x, indices)) as Minibatch);
  if (sizes.rows % size === 0) return forEach(tf.reshape(orders, [updates, size]), updateAt);

  const inWholeOnes = (minibatches - 1) * size;
  const byEpoch = forEach(orders, (order) => {
    const whole = forEach(tf.reshape(narrow(order, 0, 0, inWholeOnes), [-1, size]), updateAt);
    const short = rebatched(updateAt(narrow(order, 0, inWholeOnes)), 0);
    return zipTensors([whole, short], (parts) => tf.concat(parts));
  });
  return rebatched(byEpoch, 2);
}

/** The updates of a phase that came before the one whose guard failed, given that error's `steps`. */
export function updatesBefore([first, second]: readonly number[], sizes: PhaseSizes): number {
  const { rows, size, minibatches } = sizes;
  if (first === undefined) return 0;
  return rows % size === 0 ? first : first * minibatches + (second ?? minibatches - 1);
}

/**
 * All the updates from one batch, for use inside `compile`: a pass over its rows in each of the `orders`.
 *
 * @param steps - `[envs, time]`, with their estimates.
 * @returns What the last update returned.
 */
export function learnInPhase(
  group: Group,
  learner: Learner<Minibatch, LossResult>,
  sizes: PhaseSizes,
  steps: Minibatch,
  orders: tf.Tensor,
): LossResult {
  const { isMade, ...results } = eachUpdate(asRows(steps, sizes), sizes, orders, (minibatch) => {
    let outcome!: Outcome;
    const update = (): void => {
      const { losses, metrics } = learner.step(minibatch);
      outcome = { losses, metrics };
    };
    const present = presence(group, minibatch.observation);
    // Without a present agent the gradient is 0, but an optimizer's momentum would still move the weights.
    const hasAgents = present && tf.any(present);
    if (hasAgents) when(hasAgents, update);
    else update();
    return { ...outcome, ...(hasAgents && { isMade: hasAgents }) };
  });
  if (!isMade) return sliceAt(results, 0, sizes.updates - 1);
  const last = tf.max(tf.mul(tf.range(0, sizes.updates, 1, 'int32'), tf.cast(isMade, 'int32')));
  return mapTensors(results, (x) => tf.gather(x, last));
}
