import type { Guard } from './graph.js';

/** A guard of a compiled step did not hold, such as "the loss is finite". No variable has changed. */
export class GuardError extends Error {
  override name = 'GuardError';

  /**
   * @param code - The guard's, if it was given one. It tells guards apart, whatever their messages say.
   * @param steps - For a guard in the body of a `scan`: the step at which it failed, for each scan around it, outermost
   *   first.
   */
  constructor(
    message: string,
    readonly code?: string,
    readonly steps: readonly number[] = [],
  ) {
    super(message);
  }
}

/**
 * Throws for the first guard that has failed.
 *
 * @param read - The value of the node at this place in `guardNodes`.
 */
export function checkGuards(guards: readonly Guard[], read: (place: number) => number): void {
  let place = 0;
  for (const { message, code, steps } of guards) {
    if (read(place++) === 0) {
      const indices = steps?.map((_, depth) => read(place + depth));
      throw new GuardError(message, code, indices);
    }
    place += steps?.length ?? 0;
  }
}
