import type { Workload } from './row.js';

/** Times one turn of about this many seconds, at least one call, and gives the mean seconds of a call. */
export type Contestant = (seconds: number) => Promise<number>;

const ROUNDS = { usual: 7, slow: 3 };
/** A round that takes longer is repeated fewer times. */
const SLOW_ROUND_SECONDS = 1.5;
/** Calls are timed in groups that take about this long, so that reading the clock does not count. */
const GROUP_MS = 0.1;

/** A turn's mean, unlike its median, includes the garbage collections that the calls cause. */
export function contestant({ run, reset }: Workload): Contestant {
  return async (seconds) => {
    let [calls, total, group] = [0, 0, 1];
    const end = performance.now() + seconds * 1000;
    do {
      const start = performance.now();
      for (let i = 0; i < group; i++) {
        const result = run();
        if (result instanceof Promise) await result;
      }
      const took = performance.now() - start;
      [calls, total] = [calls + group, total + took];
      if (reset) reset();
      else if (took < GROUP_MS) group *= 2;
    } while (performance.now() < end);
    return total / 1000 / calls;
  };
}

/** Warms the contestants up and lets them take turns, since a shared core's speed drifts. Gives each one's times. */
export async function takeTurns(contestants: readonly Contestant[], turnSeconds: number): Promise<number[][]> {
  // The first call may compile.
  for (const turn of contestants) await turn(0);
  let roundSeconds = 0;
  for (const turn of contestants) roundSeconds += await turn(2 * turnSeconds);
  const times = contestants.map((): number[] => []);
  for (let round = 0; round < (roundSeconds > SLOW_ROUND_SECONDS ? ROUNDS.slow : ROUNDS.usual); round++) {
    for (const [i, turn] of contestants.entries()) times[i].push(await turn(turnSeconds));
  }
  return times;
}
