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

/** How often each value occurs, unless there are more than {@link MOST_CODES}. */
export function tally(length: number, valueAt: (i: number) => number): Map<number, number> | undefined {
  const counts = new Map<number, number>();
  for (let i = 0; i < length && counts.size <= MOST_CODES; i++) {
    const value = valueAt(i) + 0;
    counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return counts.size <= MOST_CODES ? counts : undefined;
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

const wholeNumbers = (low: number, high: number): number[] => Array.from({ length: high - low + 1 }, (_, i) => low + i);

/** The values that were seen, in rising order, and those that better play is likely to show. */
function likelyCodes(seen: readonly number[], [low, high]: readonly number[]): number[] {
  if (!seen.every(Number.isInteger)) return [...seen];
  if (high - low < MOST_CODES) return wholeNumbers(Math.ceil(low), Math.floor(high));
  const top = seen.at(-1)!;
  const positive = seen.filter((value) => value > 0);
  const growth = positive.slice(1).map((value, i) => value / positive[i]);
  if (growth.length >= 2 && top >= 8 && growth.every((ratio) => ratio >= 1.5)) {
    const ratio = Math.min(...growth.slice(-2));
    const larger = Array.from({ length: SPARE.doublings }, (_, i) => Math.round(top * ratio ** (i + 1)));
    return [...seen, ...larger.filter((value) => value <= high)];
  }
  if (top + SPARE.codes - seen[0] < MOST_CODES) return wholeNumbers(seen[0], Math.min(top + SPARE.codes, high));
  return [...seen];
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
