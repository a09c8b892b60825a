import { GuardError } from '@rl/runtime';

/* A loop counts the updates of a phase only once all are made. The error of one that fails says how many came before it. */

const earlierUpdates = new WeakMap<object, number>();

/** Runs a phase. `before` gives the updates ahead of one that failed, from the steps of the scans around its guard. */
export function countingFailure<T>(phase: () => T, before: (steps: readonly number[]) => number): T {
  try {
    return phase();
  } catch (error) {
    if (error instanceof GuardError) earlierUpdates.set(error, before(error.steps));
    throw error;
  }
}

/** How many updates came before the one that threw this, beyond those that its loop has counted. */
export const uncountedUpdates = (error: unknown): number => earlierUpdates.get(error as object) ?? 0;
