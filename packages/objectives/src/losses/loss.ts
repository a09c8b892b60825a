import * as tf from '@tensorflow/tfjs-core';
import { variablesOf, type Parts } from '@rl/nn';
import type { TensorRng } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { checkKeys } from '../shapes.js';

/** What a loss returns. */
export type LossResult = {
  /** Named scalars. Minimise their sum: each reaches only the variables that it should train. */
  readonly losses: Readonly<Record<string, tf.Tensor>>;
  /** Named scalars to watch. */
  readonly metrics: Readonly<Record<string, tf.Tensor>>;
  /** From a loss that learns action values: each row's error, `[batch, 1]`, to use as its priority. */
  readonly tdError?: tf.Tensor;
};

/** A result with these terms and metrics, and each row's error. */
export type TdResult<Term extends string, Metric extends string = never> = {
  readonly losses: Readonly<Record<Term, tf.Tensor>>;
  readonly metrics: Readonly<Record<Metric, tf.Tensor>>;
  readonly tdError: tf.Tensor;
};

/** A function of a batch of tensors. It changes neither the batch nor any weight, and works eagerly or compiled. */
export interface Loss<Batch, Result extends LossResult = LossResult> {
  /**
   * @param rng - Needed by a loss that samples.
   * @param step - An int32 scalar, usually the number of updates so far. Needed if an option is a schedule.
   */
  (batch: Batch, rng?: TensorRng, step?: tf.Tensor): Result;
  /** The variables that each term trains. */
  readonly trains: Readonly<Record<string, readonly tf.Variable[]>>;
}

/** What the body of a loss is given besides the batch. Using one that the caller left out is an error. */
export interface Context {
  readonly rng: TensorRng;
  /** The caller's generator if there is one, for noisy layers. */
  readonly noise: TensorRng | undefined;
  step(): tf.Tensor;
}

/** What all losses share: the check of the keys, the disposal of intermediates, and the list of what is trained. */
export function defineLoss<Batch extends object, Result extends LossResult>(
  name: string,
  declared: { readonly keys: readonly string[]; readonly trains: Readonly<Record<string, Parts>> },
  body: (batch: Batch, context: Context) => Result,
): Loss<Batch, Result> {
  const lacking = (what: string) => (): never => {
    throw new UsageError(`${name} ${what}.`);
  };
  const noRng = lacking('samples, so pass it a tensorRng() as its second argument');
  const noStep = lacking('has a scheduled option, so pass it the step as its third argument');
  const loss = (batch: Batch, noise?: TensorRng, step?: tf.Tensor): Result => {
    checkKeys(name, batch, declared.keys);
    const context = { rng: noise ?? { normal: noRng, uniform: noRng }, noise, step: () => step ?? noStep() };
    return tf.tidy(() => body(batch, context) as tf.TensorContainer) as Result;
  };
  const trainable = (parts: Parts): tf.Variable[] => Object.values(variablesOf(parts)).filter((v) => v.trainable);
  return Object.assign(loss, {
    trains: Object.fromEntries(Object.entries(declared.trains).map(([term, parts]) => [term, trainable(parts)])),
  });
}

/** The sum of a loss's terms. */
export function totalLoss({ losses }: LossResult): tf.Scalar {
  return tf.addN(Object.values(losses)) as tf.Scalar;
}
