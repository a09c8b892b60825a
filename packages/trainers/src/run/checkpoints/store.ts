import type { Awaitable } from '@rl/envs';
import type { State } from '@rl/tensor';
import type { TrainedPolicy } from '../../policy/trained-policy.js';

/** All that a run needs to go on, as versioned plain data. `encodeState` turns it into bytes. */
export type Checkpoint = State & {
  /** The run's steps so far. */
  readonly steps: number;
};

/** The policy at one moment of a run. */
export interface Candidate {
  readonly steps: number;
  /** The mean return of the last 20 training episodes. */
  readonly recentReturn: number;
  /** Only with search and several players: the latest Elo rating, which then tells the best policy. */
  readonly rating?: number;
  /** Copies the weights out, which takes some milliseconds. Call it before `offer` has settled. */
  policy(): TrainedPolicy;
}

/** Where a run keeps its checkpoints. A run folder of `@rl/trainers/node` has one. */
export interface CheckpointStore {
  /**
   * The latest checkpoint that is whole, or undefined if none was ever saved.
   *
   * @param warn - Tells the user of one that was passed over.
   */
  load(warn: (message: string) => void): Awaitable<State | undefined>;
  /**
   * Keeps a checkpoint whole or not at all. Training waits meanwhile. The rows of a replay buffer are copied only when
   * they are read, so write or copy the checkpoint before this settles.
   */
  save(checkpoint: Checkpoint): Awaitable<void>;
  /** Sees the policy at each checkpoint and at the end, and may keep the best. */
  offer?(candidate: Candidate): Awaitable<void>;
}

/** What has happened to a run's checkpoints. A warning never stops the run. */
export type CheckpointEvent =
  | { readonly kind: 'saved'; readonly steps: number; readonly seconds: number }
  | { readonly kind: 'resumed'; readonly steps: number }
  | { readonly kind: 'warning'; readonly message: string };

/** The option `checkpoints` of `train`. */
export interface CheckpointOptions {
  readonly store: CheckpointStore;
  /** The time from one checkpoint to the next. Default: 30, or 50 times as long as the last one took if that is more. */
  readonly seconds?: number;
  /** Default: warnings go to `console.warn`. */
  readonly onEvent?: (event: CheckpointEvent) => void;
}
