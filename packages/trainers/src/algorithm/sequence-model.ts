import type * as tf from '@tensorflow/tfjs-core';
import type { TensorRng } from '@rl/runtime';
import { schema } from '@rl/tensor';
import type { EncodedObservation } from '../model/preprocessor.js';

/** One step of N environments, as a {@link SequenceModel} gets it. */
export interface SequenceStep {
  readonly observation: EncodedObservation;
  /** bool `[N, 1]`. The observation starts an episode. */
  readonly isFirst: tf.Tensor;
  /** `[N, stateSize]`: what the step before left, and zeros at the start of an episode. */
  readonly recurrentState: tf.Tensor;
}

/**
 * For an algorithm that models time itself, as a world model does. Its loss gets whole sequences, and its policy
 * carries a state from step to step, in exports too.
 */
export interface SequenceModel {
  /**
   * The steps of a sequence. A batch has the axes `[batchSize / length, length]`. A sequence may start anywhere, and
   * runs on across the ends of episodes, which the batch's `isFirst` marks.
   */
  readonly length: number;
  /** The length of a row of state. */
  readonly stateSize: number;
  /**
   * Takes in an observation. The actor then gets that observation with these `features`.
   *
   * @param rng - Absent when the policy is greedy.
   */
  observe(step: SequenceStep, rng?: TensorRng): { readonly features: tf.Tensor; readonly state: tf.Tensor };
  /** From the `state` that `observe` gave and the action that was chosen, the next step's. Default: that state. */
  remember?(state: tf.Tensor, action: tf.Tensor): tf.Tensor;
  /**
   * Only offline: is given the rewards of each of the dataset's finished episodes, before the first update. The batches then
   * have `returnToGo` and `stepCount`. A resumed run does not call it, so keep what it finds in variables.
   */
  readEpisodes?(rewards: readonly (readonly number[])[]): void;
}

const { callback, count, optional } = schema;

export const SEQUENCE_MODEL = schema.record({
  length: count,
  stateSize: count,
  observe: callback(),
  remember: optional(callback()),
  readEpisodes: optional(callback()),
});
