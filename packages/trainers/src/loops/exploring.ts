import * as tf from '@tensorflow/tfjs-core';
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
  if (memory && exploration?.stateSize)
    throw new UsageError(`${name}: exploration that drifts does not combine with memory. Remove one of them.`);
  return own ? { policy: own } : actorPolicy(parts, 'random', exploration);
}

/** The policy whose exploration stays where its schedule is when the policy is traced. */
export function withHeldSchedule({ act, output }: Acting, policySteps: () => number): Acting {
  return { output, act: (input) => act({ ...input, policySteps: tf.fill(input.isFirst.shape, policySteps()) }) };
}
