import { mean } from '@rl/collectors/internal';
import { standardError } from '../../trials.js';
import type { History } from './history.js';

/** What the past must do, on held-out rows, to count. */
export interface Margin {
  /** The least share of the target's variance that the present leaves unexplained. */
  readonly unexplained: number;
  /** The least share of that which the past explains. */
  readonly explained: number;
}

/** Predictions of one target, by row. Of each side the best counts. */
export interface Contest {
  readonly target: ArrayLike<number>;
  readonly heldOut: Int32Array;
  readonly present: readonly ArrayLike<number>[];
  readonly past: readonly ArrayLike<number>[];
}

const STANDARD_ERRORS = 4;
const LEAST_EPISODES = 6;

/** The rows to fit and those to hold out, which are of other episodes. */
export function halves({ episode }: History, rows: Int32Array, heldOutHalf = 1): [Int32Array, Int32Array] {
  return [
    rows.filter((row) => episode[row] % 2 !== heldOutHalf),
    rows.filter((row) => episode[row] % 2 === heldOutHalf),
  ];
}

/** Whether gains are above 0 by more than chance. Those of one episode depend on each other, so they count as one. */
export function isSignificant({ episode }: History, rows: ArrayLike<number>, gains: ArrayLike<number>): boolean {
  const byEpisode = new Map<number, number>();
  for (let i = 0; i < rows.length; i++)
    byEpisode.set(episode[rows[i]], (byEpisode.get(episode[rows[i]]) ?? 0) + gains[i]);
  // The root keeps one large gain from hiding that all are positive.
  const totals = [...byEpisode.values()].map((gain) => Math.sign(gain) * Math.sqrt(Math.abs(gain)));
  return totals.length >= LEAST_EPISODES && mean(totals) > STANDARD_ERRORS * standardError(totals);
}

/** Predicts the mean of the fitted rows with the same observation and action, and otherwise as `fallback` does. */
export function recall(
  { situation, rows }: History,
  fitted: Int32Array,
  target: ArrayLike<number>,
  fallback: Float64Array,
): Float64Array {
  const sums = new Float64Array(rows);
  const counts = new Int32Array(rows);
  for (const row of fitted) {
    sums[situation[row]] += target[row];
    counts[situation[row]]++;
  }
  return fallback.map((value, row) => (counts[situation[row]] ? sums[situation[row]] / counts[situation[row]] : value));
}

export function total(values: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

export function squaredErrors(target: ArrayLike<number>, predicted: ArrayLike<number>, rows: Int32Array): Float64Array {
  const errors = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) errors[i] = (target[rows[i]] - predicted[rows[i]]) ** 2;
  return errors;
}

/** The share of the present's squared error that the past removes, if that is significant and meets one of the margins. */
export function shareExplained(
  history: History,
  { target, heldOut, present, past }: Contest,
  margins: readonly Margin[],
): number | undefined {
  const values = new Float64Array(heldOut).map((row) => target[row]);
  const leastErrors = (candidates: readonly ArrayLike<number>[]): Float64Array =>
    candidates
      .map((predicted) => squaredErrors(target, predicted, heldOut))
      .reduce((best, errors) => (total(errors) < total(best) ? errors : best));
  const average = total(values) / values.length;
  const spread = values.map((value) => (value - average) ** 2);
  const fitted = leastErrors(present);
  const without = total(fitted) < total(spread) ? fitted : spread;
  const errors = leastErrors(past);
  const gains = without.map((error, i) => error - errors[i]);
  const share = total(gains) / total(without);
  const counts = margins.some(
    ({ unexplained, explained }) => total(without) > unexplained * total(spread) && share > explained,
  );
  return counts && isSignificant(history, heldOut, gains) ? share : undefined;
}

/** A share as whole per cent. */
export const percent = (share: number): string => `${Math.round(100 * share)}%`;
