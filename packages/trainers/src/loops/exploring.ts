import * as tf from '@tensorflow/tfjs-core';
import type { Actor } from '@rl/nn';
import { UsageError } from '@rl/tensor';
import type { Acting, GroupPolicy } from '../agents/acting.js';
import type { OffPolicyParts } from '../algorithm/parts.js';
import type { ModelOptions } from '../model/options.js';
import { actorPolicy } from './sequence-model.js';

/** How a group acts while it collects. */
export function exploringPolicy(
  name: string,
  parts: Pick<OffPolicyParts, 'actor' | 'sequenceModel' | 'exploration' | 'exploringPolicy'>,
  { memory }: Pick<ModelOptions, 'memory'>,
): GroupPolicy {
  const { exploration, exploringPolicy: own } = parts;
  if (own && exploration)
    throw new UsageError(`${name}: build returns both exploration and exploringPolicy. Keep one.`);
  const { heldNoise } = parts.actor as Actor;
  if (heldNoise && parts.sequenceModel)
    throw new UsageError(`${name}: an actor that keeps its noise does not combine with a sequenceModel. Remove one.`);
  if (memory && (heldNoise || exploration?.stateSize))
    throw new UsageError(`${name}: exploration that drifts does not combine with memory. Remove one of them.`);
  if (own) return { policy: own };
  const acting = actorPolicy(parts, 'random', exploration);
  return heldNoise ? { ...acting, memorySize: heldNoise.stateSize } : acting;
}

/** The policy whose exploration stays where its schedule is when the policy is traced. */
export function withHeldSchedule({ act, output }: Acting, policySteps: () => number): Acting {
  return { output, act: (input) => act({ ...input, policySteps: tf.fill(input.isFirst.shape, policySteps()) }) };
}
