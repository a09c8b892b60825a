const ROUNDS = 7;

/** An operation to time, with any untimed work between its calls. */
export interface Workload {
  run(): void;
  reset?(): void;
  close?(): void;
}

/** Times one turn of about this many seconds, and gives the mean seconds of a call. */
export type Contestant = (seconds: number) => number | Promise<number>;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** A turn's mean, unlike its median, includes the garbage collections that the calls cause. */
export function contestant({ run, reset }: Workload): Contestant {
  return (seconds) => {
    let [calls, total] = [0, 0];
    for (const end = performance.now() + seconds * 1000; calls < 3 || performance.now() < end; calls++) {
      const start = performance.now();
      run();
      total += performance.now() - start;
      reset?.();
    }
    return total / 1000 / calls;
  };
}

/** Warms the contestants up and lets them take turns, since a shared core's speed drifts. Gives each one's times. */
export async function takeTurns(contestants: readonly Contestant[], turnSeconds = 0.1): Promise<number[][]> {
  for (const turn of contestants) await turn(3 * turnSeconds);
  const times = contestants.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, turn] of contestants.entries()) times[i].push(await turn(turnSeconds));
  }
  return times;
}

/** The median, over the rounds, of one contestant's time over another's. */
export function pairedRatio(numerators: readonly number[], denominators: readonly number[]): number {
  return median(numerators.map((value, round) => value / denominators[round]));
}
