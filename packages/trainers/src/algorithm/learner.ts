import type * as tf from '@tensorflow/tfjs-core';
import { checkShards } from '@rl/compiler/internal';
import { defineModule, type Evaluation, type Optimizer } from '@rl/nn';
import { advance, counter, periodically } from '@rl/nn/internal';
import { totalLoss, type LossResult } from '@rl/objectives';
import {
  compile,
  guardFinite,
  tensorRng,
  withGradients,
  type Argument,
  type AsArrays,
  type TensorRng,
} from '@rl/runtime';
import { UsageError, type Rng, type Stateful } from '@rl/tensor';
import { checkCount, checkOptions, checkRng, statefulGroup } from '@rl/tensor/internal';

/** What a learner does with the gradients. */
export interface Updates<Result = LossResult> {
  /** Each takes one step along the gradient of the sum of the terms. */
  readonly optimizers: readonly Optimizer[];
  /** What is updated after the optimizers, in order: target networks, temperatures, a KL penalty. */
  readonly after?: readonly { update(result: Result): void }[];
}

/** Options of {@link learner}. */
export interface LearnerOptions<Batch, Result extends LossResult> extends Updates<NoInfer<Result>> {
  /** Any function that returns named terms. `step` is an int32 scalar: the number of updates so far. */
  readonly loss: (batch: Batch, rng: TensorRng, step: tf.Tensor) => Result;
  /** More of the same, which follows only on every `period`-th update, as TD3's actor does. */
  readonly delayed?: Updates<NoInfer<Result>> & { readonly period: number };
  /** Seeds the loss's random draws. */
  readonly rng: Rng;
  /**
   * The threads that each take a shard of the batch's first axis, on `native` or `wasm`. Any loss gives the update of
   * the whole batch, up to rounding. Default 1.
   */
  readonly shards?: number;
}

/** Its saved state is its step count and its random state; networks and optimizers save their own. */
export interface Learner<Batch, Result> extends Stateful, Disposable {
  /**
   * One whole update as one compiled call: loss, gradients, optimizers and targets. If the loss or a gradient is not
   * finite, it throws a `GuardError` and nothing changes.
   *
   * @param into - An earlier result to overwrite.
   */
  update(batch: Argument<Batch>, into?: AsArrays<Result>): AsArrays<Result>;
  /** The same update as a plain function of tensors, for the body of a `scan` that makes many in one compiled call. */
  step(batch: Batch): Result;
  /** The time that has gone into compiling. */
  readonly compileSeconds: number;
  /** Frees the compiled step. The networks and optimizers stay yours. It may be called twice. */
  close(): void;
}

/** Joins a loss to its optimizers and target updates, and compiles them on the current runtime. */
export function learner<Batch, Result extends LossResult>(
  options: LearnerOptions<Batch, Result>,
): Learner<Batch, Result> {
  checkOptions('learner', options, ['loss', 'optimizers', 'after', 'delayed', 'rng', 'shards']);
  checkRng('learner', options.rng);
  const { loss, optimizers = [], delayed } = options;
  if (delayed) {
    checkOptions('learner: delayed', delayed, ['period', 'optimizers', 'after']);
    checkCount('learner', 'delayed.period', delayed.period);
  }
  const variables = [...optimizers, ...(delayed?.optimizers ?? [])].flatMap(({ trains }) => trains);
  if (variables.length === 0) throw new UsageError('learner: give it at least one optimizer.');
  if (new Set(variables).size < variables.length) {
    throw new UsageError('learner: two optimizers train the same variable. Give a shared network to one of them.');
  }

  const step = (batch: Batch): Result => {
    const compute = (): Result => loss(batch, rng, clock.variables.steps);
    const evaluate = (): Evaluation => {
      const again = compute();
      return { loss: totalLoss(again), metrics: again.metrics };
    };
    const { result, value, gradients } = withGradients(compute, totalLoss, variables);
    guardFinite(value, 'The loss');
    const apply = (updates: Updates<Result>): void => {
      updates.optimizers?.forEach((optimizer) => optimizer.step(gradients, evaluate));
      updates.after?.forEach((part) => part.update(result));
    };
    apply(options);
    if (delayed) periodically(clock.variables.sinceDelayed, delayed.period, () => apply(delayed));
    advance(clock.variables.steps);
    return result;
  };
  // This may refuse the shards, so it comes before anything that would have to be freed.
  const update = compile(step, { shards: checkShards('learner', options.shards) });
  const rng = tensorRng(options.rng);
  const clock = defineModule('a learner', { steps: counter(), sinceDelayed: counter() });

  const close = (): void => [update, rng, clock].forEach((part) => part.close());
  return {
    ...statefulGroup('a learner', { rng, clock }),
    update,
    step,
    get compileSeconds() {
      return update.compileSeconds;
    },
    close,
    [Symbol.dispose]: close,
  };
}
