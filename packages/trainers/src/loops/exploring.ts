import * as tf from '@tensorflow/tfjs-core';
import { policy, type Actor } from '@rl/nn';
import { UsageError } from '@rl/tensor';
import type { Acting, GroupPolicy } from '../agents/acting.js';
import type { OffPolicyParts } from '../algorithm/parts.js';
import type { ModelOptions } from '../model/options.js';

/** How a group acts while it collects. */
export function exploringPolicy(
  name: string,
  parts: Pick<OffPolicyParts, 'actor' | 'exploration' | 'exploringPolicy'>,
  { memory }: Pick<ModelOptions, 'memory'>,
): GroupPolicy {
  const { actor, exploration, exploringPolicy: own } = parts;
  if (own && exploration)
    throw new UsageError(`${name}: build returns both exploration and exploringPolicy. Keep one.`);
  if (memory && exploration?.stateSize)
    throw new UsageError(`${name}: exploration that drifts does not combine with memory. Remove one of them.`);
  return { policy: own ?? policy(actor as Actor, 'random', exploration), memorySize: exploration?.stateSize };
}

/** The policy whose exploration stays where its schedule is when the policy is traced. */
export function withHeldSchedule({ act, output }: Acting, policySteps: () => number): Acting {
  return { output, act: (input) => act({ ...input, policySteps: tf.fill(input.isFirst.shape, policySteps()) }) };
}
