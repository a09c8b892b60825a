import { callBatch, type AsArrays } from '@rl/runtime';
import { UsageError, type Spec } from '@rl/tensor';
import type { Iteration, IterationResult } from '../loops/loop.js';
import { oneCallObstacle } from './one-call.js';
import { trainWith, type Agent, type train, type TrainOptions } from './train.js';

/** Runs that make their iterations together. */
export interface SeedBatch {
  /** As {@link train}, for a run whose iterations are one compiled call each. Start all the runs before you await one. */
  readonly train: typeof train;
}

/**
 * Trains several seeds of one run on a tensor environment as one batch: on `cuda` in the launches of a single seed, and on
 * `native` each on one of the threads. Each ends with the weights that it gets alone. A run that ends or fails leaves the
 * batch, and one that pauses holds up the others. Runs whose settings differ take turns.
 *
 * @example
 * const batch = seedBatch();
 * const agents = await Promise.all([0, 1, 2].map((seed) => batch.train({ env, algorithm: ppo(), seed })));
 */
export function seedBatch(): SeedBatch {
  const calls = callBatch();
  async function trainOne<O extends Spec, A extends Spec>(options: TrainOptions<O, A>): Promise<Agent<O, A>> {
    let iteration: Iteration;
    // From here on the others wait for this run, so the batch starts whole.
    using iterate = calls.compile(() => iteration.body());
    // Node warns of a leak if many runs listen to one signal.
    const signal = options.signal && AbortSignal.any([options.signal]);
    // A checkpoint is written between two rounds, so a run that is stopped ends its round at once.
    signal?.addEventListener('abort', calls.flush);
    try {
      return await trainWith({ ...options, signal }, (loop, { request, config, parts }) => {
        const obstacle = oneCallObstacle(request, config);
        if (obstacle !== undefined)
          throw new UsageError(`seedBatch: this run cannot be one of a batch, since ${obstacle}. Use train.`);
        iteration = loop.iteration!;
        parts.keep('batched iteration', iterate);
        let latest: AsArrays<IterationResult> | undefined;
        const round = (): Promise<void> =>
          iterate(undefined, latest).then(
            (result) => iteration.finish(() => (latest = result)),
            (error: unknown) =>
              iteration.finish(() => {
                throw error;
              }),
          );
        return { ...loop, round };
      });
    } finally {
      signal?.removeEventListener('abort', calls.flush);
    }
  }
  return { train: trainOne };
}
