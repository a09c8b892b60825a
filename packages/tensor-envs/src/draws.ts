import type { Rng } from '@rl/tensor';

/*
 * An environment's draws come from a key of two words. The first counts its episodes and the second the steps of the
 * episode, of which the reset is step 0. Each starts from a random number. So an instance and a row of a batch that
 * were given the same generator draw the same values.
 */

/** The words start below this, so that int32 has room to count on. */
const START_LIMIT = 2 ** 30;

/** The key of an environment's first reset. */
export function firstKey(rng: Rng): [episode: number, step: number] {
  return [rng.integer(START_LIMIT), rng.integer(START_LIMIT)];
}
