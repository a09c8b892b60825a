import * as tf from '@tensorflow/tfjs-core';
import { keyedRng, type Tensors } from '@rl/runtime';
import { checkChoice } from '@rl/tensor/internal';
import type { Actor } from './actors.js';

/** Whether a policy explores, or always takes its best guess. */
export type PolicyMode = 'random' | 'deterministic';

/** What a collector gives a policy, for N environments. */
export type PolicyTensors = {
  readonly observation: Tensors;
  /** bool `[N, 1]`. The observation starts an episode. */
  readonly isFirst: tf.Tensor;
  /** int32 `[N, 2]`. Each row's random bits. */
  readonly key: tf.Tensor;
};

/** What a policy answers. */
export type ActionTensors = {
  readonly action: tf.Tensor;
  /** `[N, 1]`, from a policy that samples its actor. */
  readonly actionLogProb?: tf.Tensor;
};

/** Chooses actions. Give it to `compile` or `traceProgram`. */
export type PolicyFunction = (input: PolicyTensors) => ActionTensors;

/** An actor's policy. In `random` mode each row is drawn from its own key; in `deterministic` mode nothing is drawn. */
export function policy(actor: Actor, mode: PolicyMode): PolicyFunction {
  checkChoice('policy', 'mode', mode, ['random', 'deterministic']);
  return ({ observation, key }) =>
    tf.tidy(() => {
      const distribution = actor.apply(observation);
      if (mode === 'deterministic') return { action: distribution.deterministicSample() };
      const { value, logProb } = distribution.sample(keyedRng(key));
      return { action: value, actionLogProb: tf.expandDims(logProb, -1) };
    });
}
