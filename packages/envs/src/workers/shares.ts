import { Rng, UsageError, type State } from '@rl/tensor';

/** The environments of one worker: `size` of them, numbered from `first`. */
export interface Share {
  readonly first: number;
  readonly size: number;
}

/** Spreads environments over workers in order, as evenly as can be. */
export function sharesOf(where: string, envs: number, workers: number): Share[] {
  if (workers > envs) {
    throw new UsageError(`${where}: ${workers} workers need at least as many environments, but there are ${envs}.`);
  }
  const start = (worker: number): number => Math.ceil((worker * envs) / workers);
  return Array.from({ length: workers }, (_, i) => ({ first: start(i), size: start(i + 1) - start(i) }));
}

/** A generator that has come from another thread as its saved state. */
export function rngFrom(state: State): Rng {
  const rng = new Rng(0);
  rng.restoreState(state);
  return rng;
}
