import { UsageError } from '@rl/tensor';
import type { CategoricalSpec, LeafSpec, NdArray, NestedValues, Rng, Spec, SpecEntries } from '@rl/tensor';
import type { Stateful, TypedArray } from '@rl/tensor';
import { checkCount, isRecord, isSpec } from '@rl/tensor/internal';

/**
 * An observation as an environment may give it: a number, a list (flat in row-major order, or nested), a typed array or
 * an `NdArray`, and for a composite spec a record of those.
 */
export type ObservationOf<S extends Spec> = S extends LeafSpec
  ? NestedValues | NdArray
  : S extends { readonly entries: infer E extends SpecEntries }
    ? string extends keyof E
      ? { readonly [key: string]: unknown }
      : { readonly [K in keyof E]: ObservationOf<E[K]> }
    : never;

/**
 * An action as an environment receives it: a number for a categorical spec, a record for a composite, and otherwise a
 * flat typed array.
 */
export type ActionOf<S extends Spec> = S extends CategoricalSpec
  ? number
  : S extends LeafSpec
    ? TypedArray<S['dtype']>
    : S extends { readonly entries: infer E extends SpecEntries }
      ? string extends keyof E
        ? { readonly [key: string]: unknown }
        : { readonly [K in keyof E]: ActionOf<E[K]> }
      : never;

/** What an action earned, and whether it ended the episode. */
export interface Feedback {
  readonly reward: number;
  /** The task itself ended, by success or by failure. */
  readonly terminated: boolean;
  /** The episode was cut off while the task went on. Default false. Time limits are the job of `maxSteps`. */
  readonly truncated?: boolean;
}

/** What one step of an {@link Env} gives. */
export interface StepResult<O extends Spec = Spec> extends Feedback {
  readonly observation: ObservationOf<O>;
}

/**
 * One running environment. It never resets itself and knows no time limit: `batchEnv` does both. Whatever it returns
 * is valid until its next call, so it may reuse the memory. Its saved state includes its generator's.
 */
export interface Env<O extends Spec = Spec, A extends Spec = Spec> extends Stateful {
  /** Starts an episode and returns its first observation. */
  reset(): ObservationOf<O>;
  /** Applies an action. The action's arrays are lent for this call only. */
  step(action: ActionOf<A>): StepResult<O>;
  /** Releases whatever the instance holds. */
  close(): void;
}

/** A kind of environment: its specs, which are known without an instance, and a way to make instances. */
export interface EnvDefinition<O extends Spec = Spec, A extends Spec = Spec> {
  /** A name for messages and listings. */
  readonly id?: string;
  readonly observation: O;
  readonly action: A;
  /** An episode is truncated on this step. Without it, only the environment ends episodes. */
  readonly maxSteps?: number;
  /** Makes an instance that shares nothing with any other, and draws all its randomness from `rng`. */
  create(rng: Rng): Env<O, A>;
}

/** Whether a value is an environment definition, also one made by another copy of this package. */
export function isEnvDefinition(value: unknown): value is EnvDefinition {
  return isRecord(value) && isSpec(value.observation) && isSpec(value.action) && typeof value.create === 'function';
}

/** Throws unless `value` is a definition with a valid time limit. */
export function checkDefinition(where: string, value: unknown): void {
  if (!isEnvDefinition(value)) {
    const fix = typeof value === 'string' ? `builtInEnv(${JSON.stringify(value)})` : 'defineEnv() or builtInEnv()';
    throw new UsageError(`${where}: expected an environment definition; make one with ${fix}.`);
  }
  if (value.maxSteps !== undefined) checkCount(where, 'maxSteps', value.maxSteps);
}
