import type { CategoricalSpec, LeafSpec, NdArray, NestedValues, Spec, SpecEntries, TypedArray } from '@rl/tensor';
import type { Info } from './info.js';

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
 * An action as an environment receives it: a number for one discrete action, a record for a composite, and otherwise a
 * flat typed array.
 */
export type ActionOf<S extends Spec> = S extends CategoricalSpec
  ? S['shape'] extends readonly [number, ...number[]]
    ? Int32Array
    : number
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
  /** Numbers and booleans to report, such as `{ success: true }`. They reach the log and the evaluation, not the agent. */
  readonly info?: Info;
}
