import type { LeafSpec } from '@rl/tensor';
import { categoryCounts } from '@rl/tensor/internal';
import type { BoardCells } from '../../model/inputs/board-cells.js';
import { best } from './sample.js';

/** Cells with more different values than this hold amounts. */
export const MOST_CODES = 32;
/** Where the spec allows them, so many codes beyond the highest that random play has shown. */
const SPARE = { codes: 3, doublings: 11 };
/** About so many cells of a channel are looked at. */
const COUNTED_CELLS = 200_000;

/** How often each value occurs, unless there are more than `most`. */
export function tally(
  length: number,
  valueAt: (i: number) => number,
  most = MOST_CODES,
): Map<number, number> | undefined {
  const counts = new Map<number, number>();
  for (let i = 0; i < length && counts.size <= most; i++) {
    const value = valueAt(i) + 0;
    counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return counts.size <= most ? counts : undefined;
}

/** The lowest and the highest value that a spec allows in some of its elements. */
export function allowedRange(spec: LeafSpec, isCounted = (_: number): boolean => true): [number, number] {
  if (spec.kind === 'binary') return [0, 1];
  if (spec.kind === 'unbounded') return spec.dtype === 'uint8' ? [0, 255] : [-Infinity, Infinity];
  if (spec.kind !== 'bounded') return [0, categoryCounts(spec)!.reduce((a, b) => Math.max(a, b)) - 1];
  const extreme = (bounds: readonly number[], pick: typeof Math.min): number =>
    bounds.filter((_, element) => isCounted(element)).reduce((a, b) => pick(a, b));
  return [extreme(spec.low, Math.min), extreme(spec.high, Math.max)];
}

/** What float32 may add to a quotient of two observed numbers. */
export const ROUNDING = 1e-3;

export const isNearlyWhole = (value: number): boolean => Math.abs(value - Math.round(value)) < ROUNDING;

/** @param values - Different ones, in rising order. */
export const smallestGap = (values: readonly number[]): number =>
  Math.min(...values.slice(1).map((value, i) => value - values[i]));

const wholeNumbers = (low: number, high: number): number[] => Array.from({ length: high - low + 1 }, (_, i) => low + i);

/** The whole numbers that were seen, in rising order, and those that better play is likely to show. */
function likelyWholeCodes(seen: readonly number[], [low, high]: readonly number[]): number[] {
  if (high - low < MOST_CODES) return wholeNumbers(Math.ceil(low), Math.floor(high));
  const top = seen.at(-1)!;
  const positive = seen.filter((value) => value > 0);
  const growth = positive.slice(1).map((value, i) => value / positive[i]);
  if (growth.length >= 2 && top >= 8 && growth.every((ratio) => ratio >= 1.5 && ratio <= 3)) {
    const ratio = Math.min(...growth.slice(-2));
    const larger = Array.from({ length: SPARE.doublings }, (_, i) => Math.round(top * ratio ** (i + 1)));
    return [...seen, ...larger.filter((value) => value <= high)];
  }
  const lowest = Number.isFinite(low) ? Math.max(Math.ceil(low), seen[0] - 1) : seen[0];
  if (top + SPARE.codes - lowest < MOST_CODES) return wholeNumbers(lowest, Math.min(top + SPARE.codes, high));
  return [...seen];
}

/** Fractions are often whole codes that were scaled, such as to the range from 0 to 1. */
function likelyCodes(seen: readonly number[], [low, high]: readonly number[]): number[] {
  if (seen.every(Number.isInteger)) return likelyWholeCodes(seen, [low, high]);
  const unit = smallestGap(seen);
  if (seen.length < 2 || !seen.every((value) => isNearlyWhole(value / unit))) return [...seen];
  const whole = seen.map((value) => Math.round(value / unit));
  const range = [Math.ceil(low / unit - ROUNDING), Math.floor(high / unit + ROUNDING)];
  return likelyWholeCodes(whole, range).map((code) => seen[whole.indexOf(code)] ?? Math.fround(code * unit));
}

/** The codes of one channel of a board, the commonest first, or none if it holds amounts. */
export function cellCodes(cells: BoardCells, channel: number, observation: unknown): number[] {
  const { array, start, stride } = cells.channels[channel];
  const read = cells.reader(observation, channel);
  const steps = cells.stepsIn(observation);
  const every = Math.ceil((steps * cells.count) / COUNTED_CELLS);
  const length = Math.floor(steps / every) * cells.count;
  const counts = tally(length, (i) => read(Math.floor(i / cells.count) * every, i % cells.count));
  if (!counts) return [];
  const isOwn = (element: number): boolean =>
    element >= start && (element - start) % stride === 0 && (element - start) / stride < cells.count;
  const seen = [...counts.keys()].sort((a, b) => a - b);
  const codes = likelyCodes(seen, allowedRange(array.spec, isOwn));
  const empty = codes.length === 2 ? codes[0] : best(seen, (value) => counts.get(value)!)!;
  return codes.length < 2 ? [] : [empty, ...codes.filter((code) => code !== empty)];
}
