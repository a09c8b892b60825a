import { Rng } from '@rl/tensor';

const RESAMPLES = 2000;
const CONFIDENCE = 0.95;

/** With fewer runs, a bootstrap gives little more than their range, which misses the true value far too often. */
export const LEAST_RUNS = 5;

export type Span = readonly [low: number, high: number];

/** What some runs say of the score that their settings reach. */
export interface Estimate {
  /** Null without runs. */
  readonly interquartileMean: number | null;
  /** Null with fewer than {@link LEAST_RUNS} runs of any task. */
  readonly interval: Span | null;
  /** The lowest and the highest score. Null with fewer than two. */
  readonly range: Span | null;
}

export const mean = (values: Float64Array): number => values.reduce((sum, value) => sum + value) / values.length;

export const rangeOf = (values: readonly number[]): Span => [Math.min(...values), Math.max(...values)];

/** The mean of what is left without the lowest and the highest ⌊n/4⌋ values. Agarwal et al. 2021, section 4.3. */
export function interquartileMean(values: ArrayLike<number>): number {
  const cut = Math.floor(values.length / 4);
  const sorted = Float64Array.from(values).sort();
  return mean(sorted.subarray(cut, values.length - cut));
}

/**
 * The 95% percentile interval of a statistic of all the scores, by a stratified bootstrap: each task's runs are resampled
 * among themselves. Agarwal et al. 2021, section 4.1. The order of a task's scores does not matter.
 */
export function confidenceInterval(
  tasks: readonly (readonly number[])[],
  statistic: (scores: Float64Array) => number = interquartileMean,
): Span | null {
  if (tasks.some((scores) => scores.length < LEAST_RUNS)) return null;
  const strata = tasks.map((scores) => Float64Array.from(scores).sort());
  const sample = Float64Array.from(tasks.flat());
  const rng = new Rng(0);
  const resampled = (): number => {
    let at = 0;
    for (const scores of strata)
      for (let i = 0; i < scores.length; i++) sample[at++] = scores[rng.integer(scores.length)];
    return statistic(sample);
  };
  const values = Float64Array.from({ length: RESAMPLES }, resampled).sort();
  const tail = Math.round((RESAMPLES * (1 - CONFIDENCE)) / 2);
  return [values[tail], values[RESAMPLES - 1 - tail]];
}

/** @param tasks - For each task, the score of each run. */
export function estimate(tasks: readonly (readonly number[])[]): Estimate {
  const scores = tasks.flat();
  return {
    interquartileMean: scores.length > 0 ? interquartileMean(scores) : null,
    interval: confidenceInterval(tasks),
    range: scores.length > 1 ? rangeOf(scores) : null,
  };
}
