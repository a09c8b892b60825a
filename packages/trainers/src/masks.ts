import type * as tf from '@tensorflow/tfjs-core';
import type { EnvDefinition } from '@rl/envs';
import type { Network } from '@rl/nn';
import { binary, KEYS, sameSpec, UsageError, type Spec } from '@rl/tensor';

/** The spec of the observation's `actionMask`, if it has one. A mask that could not be obeyed is refused. */
export function maskSpecOf({ observation, action }: EnvDefinition): Spec | undefined {
  const mask: Spec | undefined = observation.kind === 'composite' ? observation.entries[KEYS.actionMask] : undefined;
  if (!mask) return undefined;
  if (action.kind !== 'categorical') {
    throw new UsageError(`train: an actionMask needs a categorical action, not ${action}. Give it another name.`);
  }
  if (sameSpec(mask, binary({ shape: [action.count] }))) return mask;
  throw new UsageError(
    `train: the actionMask is ${mask}, but the action is ${action}. Use binary({ shape: [${action.count}] }).`,
  );
}

/** A network of flat rows, as one of `{ features, actionMask }`. */
export function onFeatures(network: Network): Network {
  return { ...network, apply: (input, options) => network.apply((input as { features: tf.Tensor }).features, options) };
}
