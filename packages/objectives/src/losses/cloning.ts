import * as tf from '@tensorflow/tfjs-core';
import { asNetwork, type Actor, type Network, type NetworkLike } from '@rl/nn';
import { checkOptions } from '@rl/tensor/internal';
import { checkSameShape, perStep } from '../shapes.js';
import { defineLoss, type Loss } from './loss.js';
import { meanOver } from './reduction.js';
import { type TransitionBatch } from './transitions.js';

/** Observations with the actions to imitate. */
export type CloningBatch = Pick<TransitionBatch, 'observation' | 'action' | 'priorityWeight' | 'valid'>;

/**
 * Behaviour cloning: actor = −E[log π(a|s)]. For an actor that gives the action itself, it is the mean of (π(s) − a)²
 * over all elements.
 */
export function cloningLoss(options: {
  readonly actor: Actor | NetworkLike;
}): Loss<CloningBatch, { readonly losses: { readonly actor: tf.Tensor }; readonly metrics: Record<string, never> }> {
  const name = 'cloningLoss';
  checkOptions(name, options, ['actor']);
  const actor = asNetwork(options.actor as NetworkLike) as Actor | Network;
  return defineLoss(name, { keys: ['observation', 'action'], trains: { actor: { actor } } }, (batch: CloningBatch) => {
    const output = actor.apply(batch.observation, { training: true });
    if (output instanceof tf.Tensor) checkSameShape(name, { action: batch.action, "the actor's action": output });
    const error =
      output instanceof tf.Tensor
        ? tf.mean(tf.squaredDifference(output, batch.action), -1)
        : tf.neg(output.logProb(batch.action));
    return { losses: { actor: meanOver(name, batch, perStep(error)) }, metrics: {} };
  });
}
