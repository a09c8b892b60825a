import type { Infer, Outcome, Rng, Spec, State, Stateful, StepPosition } from '@rl/tensor';
import type { Awaitable } from '../awaitable.js';
import type { EnvDefinition } from '../env.js';
import type { EpisodeInfo } from '../info.js';

/** Options of `batchEnv`. */
export interface BatchEnvOptions {
  /** How many environments. */
  readonly size: number;
  /** Environment number n draws from `rng.split('env', n)`. Nothing is drawn from `rng` itself. */
  readonly rng: Rng;
  /** The number of the first environment, so that several batches can act as the parts of one. Default 0. */
  readonly firstStream?: number;
}

/** Options of `asyncBatchEnv`. */
export interface AsyncBatchEnvOptions extends BatchEnvOptions {
  /** How many worker threads the environments are spread over. Default 0: they step on this thread. */
  readonly workers?: number;
  /** The seconds that a worker may take over one step before it counts as hung. Default 60. */
  readonly workerTimeout?: number;
}

/**
 * Environments that step together, and may have to be waited for: await each call before the next. Its arrays have one
 * row for each environment, are allocated once, and are overwritten by every call: copy what you keep.
 */
export interface AsyncBatchedEnv<O extends Spec = Spec, A extends Spec = Spec> extends AsyncDisposable {
  readonly definition: EnvDefinition<O, A>;
  readonly size: number;
  /** What the next action answers: the latest observation, from a step or from a reset. */
  readonly observation: Infer<O>;
  /** Where the next step stands in each environment's history. */
  readonly position: StepPosition;
  /** What the latest step gave. A reset leaves it alone. */
  readonly outcome: Outcome<Infer<O>>;
  /** Steps every environment and returns `outcome`. Numbers outside a bounded action's limits are passed on. */
  step(action: Infer<A>): Awaitable<Outcome<Infer<O>>>;
  /**
   * The totals of the `info` of an episode that has just ended, or undefined if it reported none. Call it for a row
   * whose `outcome.done` is 1, before `resetFinished`.
   */
  episodeInfo(row: number): EpisodeInfo | undefined;
  /** Starts a new episode in the environments that are done, and only in those. Call it before the next `step`. */
  resetFinished(): Awaitable<void>;
  /** For an environment with a `successReturn`: the difficulty of the episodes that begin from now on, from 0 to 1. */
  setDifficulty(difficulty: number): Awaitable<void>;
  saveState(): Awaitable<State>;
  /** Continues exactly from a snapshot of a batch with the same options. Any other is refused. */
  restoreState(state: State): Awaitable<void>;
  /** Closes every environment. It may be called twice. */
  close(): Awaitable<void>;
}

/** An {@link AsyncBatchedEnv} that never has to be waited for. */
export interface BatchedEnv<O extends Spec = Spec, A extends Spec = Spec>
  extends AsyncBatchedEnv<O, A>, Stateful, Disposable {
  step(action: Infer<A>): Outcome<Infer<O>>;
  resetFinished(): void;
  setDifficulty(difficulty: number): void;
  saveState(): State;
  restoreState(state: State): void;
  close(): void;
}
