import * as tf from '@tensorflow/tfjs-core';
import { narrow, rebatched, type ActionTensors, type PolicyFunction, type PolicyTensors } from '@rl/nn';
import { clamp, type Tensors } from '@rl/runtime';
import { actionKind, composite, unbounded, UsageError, zeros } from '@rl/tensor';
import type { CompositeSpec, LeafSpec, NdArray, Fields, Spec } from '@rl/tensor';
import type { EncodedObservation } from '../model/preprocessor.js';
import type { Agents } from './agents.js';
import type { Group } from './group.js';
import { zeroIfAbsent } from './presence.js';
import { forEachAgent } from './rows.js';

/** How a group acts. */
export interface GroupPolicy {
  /** On encoded observations, with one row for each agent of each environment. */
  readonly policy: PolicyFunction<Tensors>;
  /** The length of what the policy itself remembers, as drifting noise does. Default 0. */
  readonly memorySize?: number;
}

/** A policy on the environment's observations. */
export interface Acting {
  readonly act: PolicyFunction<Tensors>;
  /** The spec of one row of what it gives. */
  readonly output: CompositeSpec;
}

type Step = Pick<PolicyTensors, 'observation' | 'isFirst' | 'recurrentState'>;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** The batch axes of a group in one step of some environments. */
export const batchAxes = ({ name, count }: Group, { isFirst }: Step): number[] =>
  name === undefined ? [isFirst.shape[0]] : [isFirst.shape[0], count];

/** A group's columns of the state that all groups share, given each one's width. */
export function ownState(joint: tf.Tensor | undefined, widths: readonly number[], i: number): tf.Tensor | undefined {
  return widths[i] > 0 ? narrow(joint!, 1, sum(widths.slice(0, i)), widths[i]) : undefined;
}

/** One step's observation as a group's networks read it. With memory, also its state after that step. */
export function encodeStep(group: Group, step: Step): { observation: EncodedObservation; states?: tf.Tensor } {
  const observation = group.encode(step.observation);
  if (!group.memory) return { observation };
  const recurrentState = tf.reshape(step.recurrentState!, [...batchAxes(group, step), -1]);
  const isFirst = forEachAgent(group, step.isFirst);
  const { features, states } = group.memory.apply({ observation, isFirst, recurrentState });
  return { observation: { ...observation, features }, states };
}

/** A key for each agent: the environment's, plus the agent's number in its second word. */
function agentKeys(group: Group, key: tf.Tensor): tf.Tensor {
  if (group.name === undefined) return key;
  const offsets = Array.from({ length: group.count }, (_, i) => [0, group.first + i]);
  return tf.add(forEachAgent(group, key), tf.tensor(offsets, undefined, 'int32'));
}

/** One group's step. Its `recurrentState` and `actionLogProb` have its agents side by side, in one row. */
function actAs(group: Group, { policy }: GroupPolicy, input: PolicyTensors): ActionTensors<Tensors> {
  const batch = batchAxes(group, input);
  const { observation, states } = encodeStep(group, input);
  const rows = {
    observation,
    isFirst: forEachAgent(group, input.isFirst),
    key: agentKeys(group, input.key),
    ...(input.policySteps && { policySteps: forEachAgent(group, input.policySteps) }),
    ...(input.recurrentState && !states && { recurrentState: tf.reshape(input.recurrentState, [...batch, -1]) }),
  };
  const output = policy(rebatched(rows, batch.length));
  if (!output?.action) throw new UsageError('A policy must return a record with its action, as in { action }.');
  const kept = states ?? output.recurrentState;
  // An agent that joins starts with a clear memory.
  const state = kept && zeroIfAbsent(group, input.observation, tf.reshape(kept, [...batch, -1]));
  return {
    action: group.actionView.fromLearned(output.action, batch),
    actionLogProb: output.actionLogProb && tf.reshape(output.actionLogProb, [batch[0], -1]),
    recurrentState: state && tf.reshape(state, [batch[0], -1]),
  };
}

/**
 * The policies of a run's groups, as one.
 *
 * @param withLogProb - Whether to give `actionLogProb`, which then has a column for each agent.
 */
export function jointPolicy(
  { env, groups }: Agents,
  policyAt: (i: number) => GroupPolicy,
  withLogProb = false,
): Acting {
  const policies = groups.map((_, i) => policyAt(i));
  const widths = groups.map(({ count, memory }, i) => count * (memory?.stateSize ?? policies[i].memorySize ?? 0));
  const output = composite({
    action: env.action,
    ...(withLogProb && { actionLogProb: unbounded({ shape: [sum(groups.map(({ count }) => count))] }) }),
    ...(sum(widths) > 0 && { recurrentState: unbounded({ shape: [sum(widths)] }) }),
  });
  const act: Acting['act'] = (input) => {
    const outputs = groups.map((group, i) =>
      actAs(group, policies[i], { ...input, recurrentState: ownState(input.recurrentState, widths, i) }),
    );
    const joined = (key: 'actionLogProb' | 'recurrentState'): object | false => {
      const columns = outputs.map((own) => own[key]!);
      return key in output.entries && { [key]: tf.concat(columns, 1) };
    };
    const action = env.agents
      ? Object.fromEntries(groups.map(({ name }, i) => [name, outputs[i].action]))
      : outputs[0].action;
    return { action, ...joined('actionLogProb'), ...joined('recurrentState') };
  };
  return { act, output };
}

/** Zeros in the shape of what a collector gives a policy for some environments, but for `policySteps`. */
export function exampleInput(
  observation: Spec,
  { output }: Acting,
  rows: number,
): { observation: NdArray | Fields; isFirst: NdArray; key: NdArray; recurrentState?: NdArray } {
  const recurrentState = output.entries.recurrentState as LeafSpec | undefined;
  return {
    observation: observation.zeros([rows]),
    isFirst: zeros([rows, 1], 'bool'),
    key: zeros([rows, 2], 'int32'),
    ...(recurrentState && { recurrentState: recurrentState.zeros([rows]) }),
  };
}

/** The bounds of a continuous action, as tensors. */
export type ActionBounds = Record<'middle' | 'half' | 'low' | 'high', tf.Tensor>;

/** Changes each array of an action that has finite bounds. */
export function mapBounded(
  spec: Spec,
  action: Tensors,
  change: (x: tf.Tensor, bounds: ActionBounds) => tf.Tensor,
): Tensors {
  if (spec.kind === 'composite') {
    const entries = Object.entries(spec.entries);
    return Object.fromEntries(
      entries.map(([key, entry]) => [key, mapBounded(entry, (action as Record<string, Tensors>)[key], change)]),
    );
  }
  if (spec.kind !== 'bounded' || actionKind(spec) !== 'bounded') return action;
  const each = (value: (low: number, high: number) => number): tf.Tensor => {
    const values = spec.low.map((low, i) => value(low, spec.high[i]));
    return tf.tensor(values, [...spec.shape]);
  };
  const middle = each((low, high) => (high + low) / 2);
  const half = each((low, high) => (high - low) / 2);
  return change(action as tf.Tensor, { middle, half, low: each(Math.min), high: each(Math.max) });
}

/** Does to a policy's actions what `rescaleActions` does at the edge of an environment that takes `action`. */
export function inEnvUnits({ act, output }: Acting, action: Spec): Acting {
  const scale = (x: tf.Tensor, { middle, half, low, high }: ActionBounds): tf.Tensor =>
    clamp(tf.add(middle, tf.mul(half, x)), low, high);
  return {
    act(input) {
      const result = act(input);
      return { ...result, action: mapBounded(action, result.action, scale) };
    },
    output: composite({ ...output.entries, action }),
  };
}
