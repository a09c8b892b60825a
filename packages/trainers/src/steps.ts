import * as tf from '@tensorflow/tfjs-core';
import { withoutGradients, type Tensors } from '@rl/runtime';
import { entryOf, narrow, rebatched, repeated } from './axes.js';
import type { Encoded } from './features.js';
import type { Group } from './group.js';
import type { Memory, MemoryInput, Remembered } from './memory.js';
import { withNStepReturns } from './sequences.js';
import type { View } from './vision.js';

/* From steps as they were collected to the rows that a loss takes. No loss knows of sequences or groups. */

/** Steps of all groups: `[rows]`, or with memory `[sequences, time]`. Estimates among them are already one group's. */
export type StoredSteps = {
  readonly observation: Tensors;
  readonly action: Tensors;
  readonly next?: {
    readonly observation: Tensors;
    readonly reward: tf.Tensor;
    readonly agentReward?: Readonly<Record<string, tf.Tensor>>;
    readonly terminated: tf.Tensor;
  };
  readonly isFirst?: tf.Tensor;
  /** The policy's, for all agents. Only that of each sequence's first step is read. */
  readonly recurrentState?: tf.Tensor;
  readonly priorityWeight?: tf.Tensor;
  readonly stepsToNextObs?: tf.Tensor;
};

/** One group's steps, with the same batch axes and then, if it has a name, one of its agents. */
export type GroupSteps = Pick<StoredSteps, 'action' | 'priorityWeight' | 'stepsToNextObs'> & {
  readonly observation: Encoded;
  readonly state?: View;
  readonly next?: {
    readonly observation: Encoded;
    readonly state?: View;
    readonly reward: tf.Tensor;
    readonly terminated: tf.Tensor;
  };
};

/** How a group's steps become rows. */
export interface RowOptions {
  /** With memory: the leading steps of each sequence that only bring its state up to date. */
  readonly burnIn?: number;
  /** With memory: the n-step returns to make of each sequence. */
  readonly window?: { readonly steps: number; readonly gamma: number };
  /** A row is then a step of the whole group: it keeps the axis of agents, and has one reward and this state. */
  readonly team?: { stateOf?(observation: Tensors): View };
}

/** A scalar of each step, `[...batch, 1]`, as one of each of a group's agents. */
export function forEachAgent({ name, count }: Group, x: tf.Tensor): tf.Tensor {
  return name === undefined ? x : repeated(x, x.rank - 1, count);
}

/** From `[...batch, all agents × size]`, a group's `[...batch, agents, size]`. */
export function shareOf({ name, first, count }: Group, x: tf.Tensor, size: number): tf.Tensor {
  if (name === undefined) return x;
  return tf.reshape(narrow(x, x.rank - 1, first * size, count * size), [...x.shape.slice(0, -1), count, size]);
}

/** Runs a memory along sequences. No gradient flows into the burn-in. */
function recall(memory: Memory, { recurrentState, next, ...steps }: MemoryInput, burnIn: number): Remembered {
  const warm = (): tf.Tensor =>
    entryOf(memory.apply({ ...narrow(steps, 1, 0, burnIn), recurrentState }).states, 1, burnIn - 1);
  const rest = narrow({ ...steps, ...(next && { next }) }, 1, burnIn);
  return memory.apply({ ...rest, recurrentState: burnIn > 0 ? withoutGradients(warm) : recurrentState });
}

/** The steps after the burn-in, whose features include what is remembered. */
function remembered(group: Group, steps: GroupSteps, stored: StoredSteps, options: RowOptions): GroupSteps {
  const [memory, { targetMemory }, { burnIn = 0, window }] = [group.memory!, group, options];
  const input = {
    observation: steps.observation,
    next: steps.next?.observation,
    isFirst: forEachAgent(group, stored.isFirst!),
    recurrentState: shareOf(group, entryOf(stored.recurrentState!, 1, 0), memory.stateSize),
  };
  const { features, nextFeatures } = recall(memory, input, burnIn);
  const { next: following, ...own } = narrow(steps, 1, burnIn);
  const current = { ...own, observation: { ...own.observation, features } };
  if (!following) return current;
  return withoutGradients(() => {
    const target = targetMemory && { targetFeatures: recall(targetMemory, input, burnIn).nextFeatures! };
    const next = { ...following, observation: { ...following.observation, features: nextFeatures!, ...target } };
    if (!window || window.steps === 1) return { ...current, next };
    return { ...current, ...withNStepReturns(next, narrow(stored.isFirst!, 1, burnIn), window) };
  });
}

/** A group's view of some steps. Continuous actions are flat, and unless it is a team each agent has its own scalars. */
export function stepsOf(group: Group, stored: StoredSteps, options: RowOptions = {}): GroupSteps {
  const { observation, action, next, isFirst, recurrentState, ...others } = stored;
  const { context, name } = group;
  const { team } = options;
  const seen = (step: { observation: Tensors; action?: Tensors }): Pick<GroupSteps, 'observation' | 'state'> => ({
    observation: { ...group.encoded(step.observation), ...(context && { context: context.of(step) }) },
    ...(team?.stateOf && { state: team.stateOf(step.observation) }),
  });
  const current = seen({ observation, action });
  const flat = current.observation.features.shape.with(-1, group.actionSize);
  const own: GroupSteps = {
    ...others,
    ...current,
    action: group.isContinuous ? tf.reshape(group.pick(action) as tf.Tensor, flat) : group.pick(action),
    ...(next && {
      next: {
        ...withoutGradients(() => seen({ observation: next.observation })),
        reward: name === undefined || team ? next.reward : next.agentReward![name],
        terminated: next.terminated,
      },
    }),
  };
  const steps = group.memory ? remembered(group, own, stored, options) : own;
  if (team) return steps;
  const { priorityWeight, stepsToNextObs } = steps;
  return {
    ...steps,
    ...(priorityWeight && { priorityWeight: forEachAgent(group, priorityWeight) }),
    ...(stepsToNextObs && { stepsToNextObs: forEachAgent(group, stepsToNextObs) }),
    ...(steps.next && { next: { ...steps.next, terminated: forEachAgent(group, steps.next.terminated) } }),
  };
}

/** {@link stepsOf}, with the axes of sequences, time and agents as one. */
export function rowsOf(group: Group, stored: StoredSteps, options: RowOptions): GroupSteps {
  const rank = 1 + Number(group.memory !== undefined) + Number(group.name !== undefined && !options.team);
  const steps = stepsOf(group, stored, options);
  return rank === 1 ? steps : rebatched(steps, rank);
}
