import * as tf from '@tensorflow/tfjs-core';
import { narrow, rebatched, repeated, sliceAt } from '@rl/nn';
import { oneStepLater, withNStepReturns } from '@rl/objectives';
import { withoutGradients, type Tensors } from '@rl/runtime';
import type { Memory, MemoryInput, Remembered } from '../model/memory.js';
import type { EncodedObservation, Preprocessed } from '../model/preprocessor.js';
import type { CriticContext } from './central.js';
import type { Group } from './group.js';
import { anyAgent, presence, withTruncatedPresent } from './presence.js';

/* From steps as they were collected to the rows that a loss takes. No loss knows of sequences or groups. */

/** Steps of all groups: `[rows]`, or with memory `[sequences, time]`. Estimates among them are already one group's. */
export type StoredSteps = {
  readonly observation: Tensors;
  readonly action: Tensors;
  readonly next?: {
    readonly observation: Tensors;
    readonly reward: tf.Tensor;
    readonly agentReward?: Readonly<Record<string, tf.Tensor>>;
    readonly agentTruncated?: Readonly<Record<string, tf.Tensor>>;
    readonly terminated: tf.Tensor;
  };
  readonly isFirst?: tf.Tensor;
  /** The policy's, for all agents. Only that of each sequence's first step is read. A dataset has none. */
  readonly recurrentState?: tf.Tensor;
  readonly priorityWeight?: tf.Tensor;
  readonly stepsToNextObs?: tf.Tensor;
};

/** Stored steps with what followed each. */
export type StoredTransitions = StoredSteps & Required<Pick<StoredSteps, 'next'>>;

/** One group's steps, with the same batch axes and then, if it has a name, one of its agents. */
export type GroupSteps = Pick<StoredSteps, 'action' | 'priorityWeight' | 'stepsToNextObs'> & {
  readonly observation: EncodedObservation;
  readonly state?: Preprocessed;
  /** Where agents join and leave: whether the row's agent acted, or for a team any of its agents. */
  readonly valid?: tf.Tensor;
  /** For a team whose agents join and leave: those whose values count. */
  readonly agentPresent?: tf.Tensor;
  readonly next?: {
    readonly observation: EncodedObservation;
    readonly state?: Preprocessed;
    readonly agentPresent?: tf.Tensor;
    readonly reward: tf.Tensor;
    readonly terminated: tf.Tensor;
  };
};

/** What some stored steps become: the group's view of them, with `next` if they had it, and their other fields. */
export type Rows<Stored> = Omit<Stored, keyof StoredSteps> &
  GroupSteps &
  (Stored extends { readonly next: object } ? Required<Pick<GroupSteps, 'next'>> : unknown);

/** How a group's steps become rows. */
export interface RowOptions {
  /** For a central critic. */
  readonly context?: CriticContext;
  /** With memory and a target network: the memory that the target reads. */
  readonly targetMemory?: Memory;
  /** With memory: the leading steps of each sequence that only bring its state up to date. */
  readonly burnIn?: number;
  /** With memory: the n-step returns to make of each sequence. */
  readonly window?: { readonly steps: number; readonly gamma: number };
  /** A row is then a step of the whole group: it keeps the axis of agents, and has one reward and this state. */
  readonly team?: { state?(observation: Tensors): Preprocessed };
}

/** A scalar of each step, `[...batch, 1]`, as one of each of a group's agents. */
export function forEachAgent({ name, count }: Group, x: tf.Tensor): tf.Tensor {
  return name === undefined ? x : repeated(x, x.rank - 1, count);
}

/** From `[...batch, all agents × size]`, a group's `[...batch, agents, size]`. */
export function groupColumns({ name, first, count }: Group, x: tf.Tensor, size: number): tf.Tensor {
  if (name === undefined) return x;
  return tf.reshape(narrow(x, x.rank - 1, first * size, count * size), [...x.shape.slice(0, -1), count, size]);
}

/** Runs a memory along sequences. No gradient flows into the burn-in. */
function recall(memory: Memory, { recurrentState, next, ...steps }: MemoryInput, burnIn: number): Remembered {
  const warm = (): tf.Tensor =>
    sliceAt(memory.apply({ ...narrow(steps, 1, 0, burnIn), recurrentState }).states, 1, burnIn - 1);
  const rest = narrow({ ...steps, ...(next && { next }) }, 1, burnIn);
  return memory.apply({ ...rest, recurrentState: burnIn > 0 ? withoutGradients(warm) : recurrentState });
}

/** Where each agent's memory is clear along sequences: at the start of an episode, and after an absence. */
function memoryStarts(group: Group, stored: StoredSteps): Pick<MemoryInput, 'isFirst' | 'nextIsFirst'> {
  const isFirst = forEachAgent(group, stored.isFirst!);
  const present = presence(group, stored.observation);
  if (!present) return { isFirst };
  const absent = tf.logicalNot(present);
  return { isFirst: tf.logicalOr(isFirst, oneStepLater(absent)), nextIsFirst: absent };
}

/** The steps of sequences that no n-step window runs into: an episode's first, and any after an agent has left. */
function windowStarts(group: Group, stored: StoredSteps): tf.Tensor {
  const present = presence(group, stored.observation);
  if (!present) return stored.isFirst!;
  const leaves = tf.logicalAnd(present, tf.logicalNot(presence(group, stored.next!.observation)!));
  return tf.logicalOr(stored.isFirst!, oneStepLater(anyAgent(leaves)));
}

/** The steps after the burn-in, whose features include what is remembered. */
function remembered(group: Group, steps: GroupSteps, stored: StoredSteps, options: RowOptions): GroupSteps {
  const { burnIn = 0, window, targetMemory } = options;
  const memory = group.memory!;
  const input = {
    observation: steps.observation,
    next: steps.next?.observation,
    ...memoryStarts(group, stored),
    recurrentState: stored.recurrentState
      ? groupColumns(group, sliceAt(stored.recurrentState, 1, 0), memory.stateSize)
      : tf.zeros(steps.observation.features.shape.toSpliced(1, 1).with(-1, memory.stateSize)),
  };
  const { features, nextFeatures } = recall(memory, input, burnIn);
  const { next: following, ...own } = narrow(steps, 1, burnIn);
  const current = { ...own, observation: { ...own.observation, features } };
  if (!following) return current;
  return withoutGradients(() => {
    const target = targetMemory && recall(targetMemory, input, burnIn);
    if (target) current.observation = { ...current.observation, targetFeatures: target.features };
    const seenNext = { features: nextFeatures!, ...(target && { targetFeatures: target.nextFeatures }) };
    const next = { ...following, observation: { ...following.observation, ...seenNext } };
    if (!window || window.steps === 1) return { ...current, next };
    return { ...current, ...withNStepReturns(next, narrow(windowStarts(group, stored), 1, burnIn), window) };
  });
}

/** Gives each agent its own scalars. One that is gone from the next observation has terminated. */
function asAgentSteps(group: Group, { agentPresent, ...steps }: GroupSteps): GroupSteps {
  const { priorityWeight, stepsToNextObs } = steps;
  const own = {
    ...steps,
    ...(agentPresent && { valid: agentPresent }),
    ...(priorityWeight && { priorityWeight: forEachAgent(group, priorityWeight) }),
    ...(stepsToNextObs && { stepsToNextObs: forEachAgent(group, stepsToNextObs) }),
  };
  if (!steps.next) return own;
  const { agentPresent: goesOn, ...next } = steps.next;
  const all = forEachAgent(group, next.terminated);
  return { ...own, next: { ...next, terminated: goesOn ? tf.logicalOr(all, tf.logicalNot(goesOn)) : all } };
}

/** A team acts while any of its agents is present, and terminates with the last of them. */
function asTeamSteps(steps: GroupSteps): GroupSteps {
  const { agentPresent, next } = steps;
  if (!agentPresent || !next?.agentPresent) return steps;
  const byAgent = (flags: tf.Tensor): tf.Tensor => tf.reshape(flags, flags.shape.slice(0, -1));
  const terminated = tf.logicalOr(next.terminated, tf.logicalNot(anyAgent(next.agentPresent)));
  return {
    ...steps,
    valid: anyAgent(agentPresent),
    agentPresent: byAgent(agentPresent),
    next: { ...next, terminated, agentPresent: byAgent(next.agentPresent) },
  };
}

/** A group's view of some steps. Continuous actions are flat, and unless it is a team each agent has its own scalars. */
export function groupSteps<S extends StoredSteps>(group: Group, stored: S, options: RowOptions = {}): Rows<S> {
  const { observation, action, next, isFirst, recurrentState, ...others } = stored;
  const { team, context } = options;
  const seen = (step: Parameters<CriticContext>[0]): Pick<GroupSteps, 'observation' | 'state' | 'agentPresent'> => {
    const agentPresent = presence(group, step.observation);
    return {
      observation: { ...group.encode(step.observation), ...(context && { context: context(step) }) },
      ...(team?.state && { state: team.state(step.observation) }),
      ...(agentPresent && { agentPresent }),
    };
  };
  const current = seen({ observation, action });
  const own: GroupSteps = {
    ...others,
    ...current,
    action: group.actionView.toLearned(group.pick(action)),
    ...(next && {
      next: {
        ...withoutGradients(() => seen({ observation: withTruncatedPresent(next) })),
        reward: group.name === undefined || team ? next.reward : next.agentReward![group.name],
        terminated: next.terminated,
      },
    }),
  };
  const steps = group.memory ? remembered(group, own, stored, options) : own;
  return (team ? asTeamSteps(steps) : asAgentSteps(group, steps)) as Rows<S>;
}

/** {@link groupSteps}, with the axes of sequences, time and agents as one. */
export function lossRows<S extends StoredSteps>(group: Group, stored: S, options: RowOptions): Rows<S> {
  const rank = 1 + Number(group.memory !== undefined) + Number(group.name !== undefined && !options.team);
  const steps = groupSteps(group, stored, options);
  return rank === 1 ? steps : (rebatched<GroupSteps>(steps, rank) as Rows<S>);
}
