import * as tf from '@tensorflow/tfjs-core';
import { actionMask, type Distribution } from '@rl/nn';
import { gae } from '@rl/objectives';
import type { Tensors } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import type { Group } from '../../agents/group.js';
import { presence } from '../../agents/presence.js';
import { forEachAgent, groupColumns, groupSteps, type RowOptions, type StoredTransitions } from '../../agents/rows.js';
import type { LoopOptions } from '../../algorithm/options.js';
import type { LoopParts, OnPolicyRows } from '../../algorithm/parts.js';
import { nextValues, type Ends } from './ends.js';

type Options = LoopOptions<'on-policy'>;
type Parts = LoopParts['on-policy'];

/** What is estimated for each step of a group, once a batch is whole. */
export type Estimates = Partial<Omit<OnPolicyRows, 'observation' | 'action' | 'valid' | 'demonstration'>>;

/** A batch of `[envs, time]` steps, with its rewards as they are learned from. */
export type Rollout = StoredTransitions & {
  readonly done: tf.Tensor;
  readonly actionLogProb?: tf.Tensor;
  readonly ends?: Ends;
  readonly demonstration?: StoredTransitions;
};

export function distribution({ actor }: Parts, observation: OnPolicyRows['observation']): Distribution<Tensors> {
  const output = actor.apply(observation);
  if (!(output instanceof tf.Tensor)) return output;
  throw new UsageError('withOldPolicy needs an actor that gives a distribution, as task.actor() does.');
}

/** What a group's loss needs beside the collected steps. */
export function estimate(
  group: Group,
  { gamma, lambda, context }: Pick<Options, 'gamma' | 'lambda'> & Pick<RowOptions, 'context'>,
  parts: Parts,
  batch: Rollout,
): Estimates {
  const { critic, actionTargets, estimator = (steps) => gae(steps, { gamma, lambda, timeAxis: 1 }) } = parts;
  const { observation, action, next, ends } = groupSteps(group, batch, { context });
  const actionLogProb = batch.actionLogProb && groupColumns(group, batch.actionLogProb, 1);
  const stays = presence(group, batch.next.observation);
  const allDone = forEachAgent(group, batch.done);
  const done = stays ? tf.logicalOr(allDone, tf.logicalNot(stays)) : allDone;
  const collected = {
    ...(actionLogProb && { actionLogProb }),
    oldPolicy: parts.withOldPolicy ? distribution(parts, observation).parameters() : {},
  };
  if (actionTargets) {
    const nextActionValues = critic.apply(next.observation);
    const nextActionMask = actionMask(next.observation);
    return { ...collected, valueTarget: actionTargets({ ...next, done, nextActionValues, nextActionMask }) };
  }
  const value = critic.apply(observation);
  const nextValue = ends
    ? nextValues(value, critic.apply(group.encode(ends.observation)), ends)
    : critic.apply(next.observation);
  const logProbs = (): Record<'logProb' | 'actionLogProb', tf.Tensor> => {
    if (!actionLogProb) throw new UsageError('With exploration, actions have no log-probability for the estimator.');
    return { actionLogProb, logProb: tf.expandDims(distribution(parts, observation).logProb(action), -1) };
  };
  return { ...collected, stateValue: value, ...estimator({ ...next, done, value, nextValue }, logProbs) };
}

type Kept = 'observation' | 'action' | 'isFirst' | 'recurrentState' | 'demonstration';

/** The part of a rollout that minibatches hold beside its estimates. A state that only holds noise is left out. */
export function learnedFrom<R extends Partial<Record<Kept, unknown>>>({ memory }: Group, rollout: R): Pick<R, Kept> {
  const { observation, action, isFirst, recurrentState, demonstration } = rollout;
  const shown = demonstration !== undefined && { demonstration };
  return { observation, action, ...(memory && { isFirst, recurrentState }), ...shown } as Pick<R, Kept>;
}
