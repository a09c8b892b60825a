import type { LeafSpec, Rng, Spec, SpecEntries, TypedArray } from '@rl/tensor';
import type { Awaitable } from './awaitable.js';
import type { DrawingOptions } from './drawing.js';
import type { Goal } from './goals/goal.js';
import type { ModuleExport } from './module-export.js';
import type { ActionOf, Feedback, ObservationOf } from './step-values.js';
import type { EasyToHard, Parameter } from './parameters.js';

/** Room for one observation: a flat typed array, or for a composite spec a record of them. */
export type ObservationBuffer<S extends Spec> = S extends LeafSpec
  ? TypedArray<S['dtype']>
  : S extends { readonly entries: infer E extends SpecEntries }
    ? { readonly [K in keyof E]: ObservationBuffer<E[K]> }
    : never;

/**
 * Options of `defineEnv`.
 *
 * @typeParam S - The state of one episode, or a promise of it.
 * @typeParam Saved - What `save` turns that state into.
 * @typeParam F - What `step` returns.
 * @typeParam P - The names of the parameters.
 */
export interface DefineEnvOptions<
  O extends Spec,
  A extends Spec,
  S extends object,
  Saved = unknown,
  F extends Awaitable<Feedback> = Feedback,
  P extends string = never,
> {
  /** A name for messages. */
  readonly id?: string;
  readonly observation: O;
  readonly action: A;
  /** An episode is truncated on this step. Default: no limit. */
  readonly maxSteps?: number;
  /** Where workers find this definition, such as `{ module: import.meta.url, export: 'default' }`. */
  readonly source?: ModuleExport;
  /**
   * Numbers for `reset`. One with `{ min, max }` is drawn anew for each episode. One with `{ easy, hard }` follows the
   * difficulty, which training raises as it succeeds. Outside training it is `hard`.
   */
  readonly parameters?: { readonly [Name in P]: Parameter };
  /** Needed with a parameter that goes from easy to hard: the return from which an episode counts as a success. */
  readonly successReturn?: number | EasyToHard;
  /** If the observation holds a goal: how the rewards of `step` depend on it. The option `hindsight` needs this. */
  readonly goal?: Goal;
  /** The state at the start of an episode: a new object that holds everything that changes. It may be async. */
  reset(rng: Rng, parameters: [P] extends [never] ? void : { readonly [Name in P]: number }): S;
  /** What the agent sees of a state. To allocate nothing, fill `out` and return it. */
  observe(state: Awaited<S>, out: ObservationBuffer<O>): ObservationOf<O>;
  /** Changes `state` in place. It may be async. The action's arrays are lent until the result is there. */
  step(state: Awaited<S>, action: ActionOf<A>, rng: Rng): F;
  /** How to draw a state, for a page's canvas and for `rl eval --video`. */
  readonly drawing?: DrawingOptions<NoInfer<Awaited<S>>>;
  /**
   * Turns a state into plain data. Without it, plain data is saved as it is, and any other state is restored by
   * replaying its episode. Give it, with `restore`, if a replay is impossible or too slow.
   */
  save?(state: Awaited<S>): Saved;
  /** The inverse of `save`. */
  restore?(saved: Saved): Awaited<S>;
}

/** What the other ways of defining an environment share with {@link DefineEnvOptions}. */
export interface SharedRules<S extends object, Saved> extends Pick<
  DefineEnvOptions<Spec, Spec, S, Saved>,
  'id' | 'maxSteps' | 'source' | 'drawing' | 'save' | 'restore'
> {
  /** The state at the start of an episode: a new object that holds everything that changes. */
  reset(rng: Rng): S;
}
