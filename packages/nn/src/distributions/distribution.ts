import type * as tf from '@tensorflow/tfjs-core';
import type { TensorRng, Tensors } from '@rl/runtime';
import { UsageError, type Shape } from '@rl/tensor';
import { formatShape, sameShape } from '@rl/tensor/internal';

/** A draw, with its log-probability. */
export interface Draw<Value extends Tensors = tf.Tensor> {
  readonly value: Value;
  readonly logProb: tf.Tensor;
}

/**
 * A batch of distributions. The last axis of the parameters is the event, and log-probabilities, entropies and
 * divergences have the shape of the axes before it. Use one inside `tf.tidy`, `tf.variableGrads` or `compile`.
 *
 * @typeParam Value - A tensor, or for a composite action a record of them.
 */
export interface Distribution<Value extends Tensors = tf.Tensor> {
  /** A continuous draw is reparameterised: gradients flow through it to the parameters. */
  sample(rng: TensorRng): Draw<Value>;
  logProb(value: Value): tf.Tensor;
  /** Exact where there is a formula. Otherwise it is estimated from one draw of `rng`. */
  entropy(rng?: TensorRng): tf.Tensor;
  /** The value to use when there must be no randomness. */
  deterministicSample(): Value;
  /** KL(this ‖ other), for another distribution of the same kind. */
  kl(other: Distribution<Value>): tf.Tensor;
  /** The tensors that define it, each with the batch axes, to store beside an action. */
  parameters(): Record<string, tf.Tensor>;
  /** The same kind of distribution, with the same bounds, from stored parameters. */
  withParameters(parameters: Readonly<Record<string, tf.Tensor>>): Distribution<Value>;
}

export function checkShapeIs(where: string, name: string, x: tf.Tensor, shape: Shape): void {
  if (sameShape(x.shape, shape)) return;
  throw new UsageError(`${where}: ${name} is ${formatShape(x.shape)}, but must be ${formatShape(shape)}.`);
}

export function sameKind<T>(kind: new (...parameters: never[]) => T, other: Distribution<Tensors>): T {
  if (other instanceof kind) return other;
  throw new UsageError(`kl: a ${kind.name} can only be compared with another.`);
}
