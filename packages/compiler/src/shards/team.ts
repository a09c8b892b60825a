import { checkNumber } from '@rl/tensor/internal';
import type { Target } from '../target.js';
import type { Stage } from './stages.js';

/** What a helping thread compiles. */
export interface Assignment {
  readonly runtime: Target['name'];
  readonly stages: readonly Stage[];
  readonly memory: SharedArrayBuffer;
}

/**
 * Threads that help the calling one. Each method runs `own` meanwhile, and returns when all have finished. If a thread
 * fails or hangs, all are stopped, and that call and every later one throws.
 */
export interface Team {
  /** How many threads there are, with the calling one. */
  readonly size: number;
  /** Gives each helper an assignment, and returns the number to run them by. */
  load(assignments: readonly Assignment[], own: () => void): number;
  run(assignment: number, stage: number, own: () => void): void;
  /** It may be called twice. */
  close(): void;
}

/** Each is a thread with a JavaScript heap of its own. */
const MAX_SHARDS = 64;

/** Returns the option `shards`, or its default. */
export function checkShards(where: string, shards: number | undefined): number {
  return checkNumber(where, 'shards', shards ?? 1, { min: 1, max: MAX_SHARDS, integer: true });
}
