import type * as tf from '@tensorflow/tfjs-core';
import type { TensorRng } from '@rl/runtime';
import type { LeafSpec, Spec, SpecEntries } from '@rl/tensor';

/**
 * The values of a spec for many environments: a tensor `[count, ...shape]`, and for a composite spec a record of them.
 * Floats are float32, integers int32, and binary values bool.
 */
export type SpecTensors<S extends Spec> = S extends LeafSpec
  ? tf.Tensor
  : S extends { readonly entries: infer E extends SpecEntries }
    ? { readonly [K in keyof E]: SpecTensors<E[K]> }
    : never;

/** What the `step` of a tensor environment returns. Each tensor but those of the state is `[count]` or `[count, 1]`. */
export interface TensorStep<S> {
  /** The next state, with the keys, shapes and dtypes that `reset` gave. */
  readonly state: S;
  readonly reward: tf.Tensor;
  /** bool: the task itself ended, by success or by failure. */
  readonly terminated: tf.Tensor;
  /** bool: the episode was cut off while the task went on. Default false. Time limits are the job of `maxSteps`. */
  readonly truncated?: tf.Tensor;
  /** Numbers and booleans to report. They reach the log and the evaluation, not the agent. */
  readonly info?: { readonly [name: string]: tf.Tensor };
}

/**
 * The rules of many environments at once. The first axis of every tensor has a row for each environment, and so must
 * every random draw. The functions are traced, so their JavaScript does not run again for each step.
 *
 * @typeParam S - The state: a record of tensors `[count, ...]`, which may be nested.
 */
export interface TensorRules<O extends Spec = Spec, A extends Spec = Spec, S extends object = object> {
  /** The states at the start of `count` episodes. */
  reset(rng: TensorRng, count: number): S;
  /** What the agent sees of each state. */
  observe(state: S): SpecTensors<O>;
  /** One step of every environment. It neither resets them nor counts steps for the time limit. */
  step(state: S, action: SpecTensors<A>, rng: TensorRng, count: number): TensorStep<NoInfer<S>>;
}
