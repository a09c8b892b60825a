import * as tf from '@tensorflow/tfjs-core';
import type { Collected } from '@rl/collectors';
import { checkSameShape } from '@rl/objectives';
import { compile, guardFinite, type AsArrays } from '@rl/runtime';
import { TensorDict } from '@rl/tensor';
import type { Group } from '../../agents/group.js';
import { groupSteps, type StoredTransitions } from '../../agents/rows.js';
import type { OnPolicyParts } from '../../algorithm/parts.js';

type Steps = StoredTransitions & { readonly demonstration: StoredTransitions };

/** Gives a function that puts an algorithm's `reward` in the place of the environment's. The batch is left as it is. */
export function ownReward(
  name: string,
  group: Group,
  reward: NonNullable<OnPolicyParts['reward']>,
): (batch: TensorDict<Collected>, demonstration: AsArrays<StoredTransitions>) => TensorDict<Collected> {
  const rewards = ({ demonstration, ...steps }: Steps): tf.Tensor => {
    const result = reward({ ...groupSteps(group, steps), demonstration: groupSteps(group, demonstration) });
    checkSameShape({ 'next.reward': steps.next.reward, 'what reward returns': result }, name);
    guardFinite(tf.sum(result), `The reward of ${name}`);
    return result;
  };
  const compiled = group.parts.keep('reward', compile(rewards));
  return ({ fields, batchShape }, demonstration) => {
    const { observation, action, next } = fields;
    const outcome = { observation: next.observation, reward: next.reward, terminated: next.terminated };
    const own = compiled({ observation, action, next: outcome, demonstration });
    return new TensorDict({ ...fields, next: { ...next, reward: own } } as Collected, batchShape);
  };
}
