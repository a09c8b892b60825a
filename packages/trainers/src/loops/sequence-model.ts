import * as tf from '@tensorflow/tfjs-core';
import { policy, sliceAt, type Actor, type Exploration, type PolicyMode } from '@rl/nn';
import { keyedRng } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { formatShape, sameShape } from '@rl/tensor/internal';
import type { GroupPolicy } from '../agents/acting.js';
import type { Group } from '../agents/group.js';
import { modelledStep } from '../agents/modelled-step.js';
import type { LoopOptions } from '../algorithm/options.js';
import type { OfflineParts, OffPolicyParts, ReplayRows } from '../algorithm/parts.js';
import type { SequenceModel } from '../algorithm/sequence-model.js';
import type { EncodedObservation } from '../model/preprocessor.js';
import type { SequenceShape } from './stored-sequences.js';

/* What the replay loops do for an algorithm whose `build` returns a `sequenceModel`. */

/** The sequences that the loss takes, if it takes any. It refuses what does not combine with them. */
export function modelledSequences(
  name: string,
  { sequenceModel, exploration, exploringPolicy }: OffPolicyParts,
  group: Group,
  { nSteps }: LoopOptions<'offline'>,
): SequenceShape | undefined {
  if (!sequenceModel) return undefined;
  const refusals = [
    [group.name !== undefined, 'trains one agent, but the environment has many. Use mappo, maddpg or qmix'],
    [group.memory, 'has a state of its own. Remove memory'],
    [nSteps > 1, 'makes its own returns. Set nSteps to 1'],
    [exploringPolicy ?? exploration?.stateSize, 'takes no exploringPolicy, and no exploration that drifts. Remove it'],
  ] as const;
  const refusal = refusals.find(([applies]) => applies);
  if (refusal) throw new UsageError(`${name} learns from whole sequences, and ${refusal[1]}.`);
  return { burnIn: 0, length: sequenceModel.length };
}

/** Two independent keys for each row's one. A uniform draw has 23 bits. */
function forked(key: tf.Tensor): tf.Tensor[] {
  const words = tf.mul(keyedRng(key).uniform([key.shape[0], 4]), 2 ** 23);
  return tf.split(tf.cast(words, 'int32'), 2, 1);
}

/** The policy of an algorithm's actor, behind its sequence model if it has one. */
export function actorPolicy(
  { actor, sequenceModel: model }: Pick<OfflineParts, 'actor' | 'sequenceModel'>,
  mode: PolicyMode,
  exploration?: Exploration,
): GroupPolicy {
  const choose = policy(actor as Actor, mode, exploration);
  if (!model) return { policy: choose, memorySize: exploration?.stateSize };
  return {
    memorySize: model.stateSize,
    policy({ recurrentState, ...input }) {
      const [key, modelKey] = mode === 'random' ? forked(input.key) : [input.key];
      const rng = modelKey && keyedRng(modelKey);
      const step = { ...input, observation: input.observation as EncodedObservation, recurrentState: recurrentState! };
      const { observation, state } = modelledStep(model, step, rng);
      const { action } = choose({ ...input, key, observation });
      const next = model.remember?.(state, action) ?? state;
      if (sameShape(next.shape, recurrentState!.shape)) return { action, recurrentState: next };
      const [wanted, given] = [recurrentState!.shape, next.shape].map(formatShape);
      throw new UsageError(`The sequenceModel's stateSize makes its state ${wanted}, but it leaves ${given}.`);
    },
  };
}

/** The first step of each of a batch's sequences, as the actor would get it at the start of an episode. */
export function firstSteps(model: SequenceModel, batch: ReplayRows): Pick<ReplayRows, 'observation' | 'action'> {
  const { action, ...step } = sliceAt(
    { observation: batch.observation, action: batch.action, isFirst: batch.isFirst! },
    1,
    0,
  );
  const recurrentState = tf.zeros([action.shape[0], model.stateSize]);
  return { observation: modelledStep(model, { ...step, recurrentState }).observation, action };
}
