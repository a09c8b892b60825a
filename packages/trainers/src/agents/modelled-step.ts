import * as tf from '@tensorflow/tfjs-core';
import type { TensorRng } from '@rl/runtime';
import type { SequenceModel, SequenceStep } from '../algorithm/sequence-model.js';
import type { EncodedObservation } from '../model/preprocessor.js';

/** What the actor of a sequence model reads in a step, and the model's state ahead of the action. */
export function modelledStep(
  model: SequenceModel,
  { observation, isFirst, recurrentState }: SequenceStep,
  rng?: TensorRng,
): { observation: EncodedObservation; state: tf.Tensor } {
  const cleared = tf.where(isFirst, tf.zeros(recurrentState.shape), recurrentState);
  const { features, state } = model.observe({ observation, isFirst, recurrentState: cleared }, rng);
  return { observation: { ...observation, features }, state };
}
