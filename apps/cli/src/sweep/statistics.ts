import { Rng } from '@rl/tensor';

const RESAMPLES = 2000;
const CONFIDENCE = 0.95;

/** The mean of what is left without the lowest and the highest ⌊n/4⌋ values. Agarwal et al. 2021, section 4.3. */
export function interquartileMean(values: ArrayLike<number>): number {
  const cut = Math.floor(values.length / 4);
  const middle = Float64Array.from(values)
    .sort()
    .subarray(cut, values.length - cut);
  return middle.reduce((sum, value) => sum + value) / middle.length;
}

/** The 95% percentile bootstrap interval of the interquartile mean. The order of the values does not matter. */
export function confidenceInterval(values: readonly number[]): [low: number, high: number] {
  const [sorted, rng] = [Float64Array.from(values).sort(), new Rng(0)];
  const resampled = (): number => interquartileMean(sorted.map(() => sorted[rng.integer(sorted.length)]));
  const means = Float64Array.from({ length: RESAMPLES }, resampled).sort();
  const tail = Math.round((RESAMPLES * (1 - CONFIDENCE)) / 2);
  return [means[tail], means[RESAMPLES - 1 - tail]];
}
