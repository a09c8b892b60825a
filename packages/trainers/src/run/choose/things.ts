import { RunningMoments } from '@rl/envs';
import { ndarray, type NdArray } from '@rl/tensor';
import type { ObservedArray } from '../../model/inputs/arrays.js';
import { isFilled } from '../../model/inputs/list.js';
import type { ListInput } from '../../model/inputs/settings.js';
import { tally } from './cell-codes.js';
import { best, type Sample } from './sample.js';

/** A value pads a list if it fills at least this share of the rows. */
const PADDED = 0.01;
/** Lists are padded with 0, or with what no thing would hold, such as −1 or 999. */
const mayPad = (value: number): boolean => value <= 0 || value >= 99;
/** Two columns are unlike if they have less than this share in common. */
const UNLIKE = 0.6;
/** About so many numbers are looked at. */
const COUNTED = 100_000;
/** Columns whose largest values differ by more than this factor hold different quantities. */
const UNLIKE_SCALE = 10;

type Values = NdArray['data'];

/** What the commonest row of equal values holds, if there are enough of them. */
function paddingValue(values: Values, starts: readonly number[], columns: number): number | undefined {
  const blanks = new Map<number, number>();
  for (const at of starts)
    if (!isFilled(values, at, columns, values[at])) blanks.set(values[at], (blanks.get(values[at]) ?? 0) + 1);
  // Things at (3, 3) are rows of equal values too, but they are spread over many values.
  const total = [...blanks.values()].reduce((a, b) => a + b, 0);
  return best(
    [...blanks.keys()].filter(mayPad),
    (value) => blanks.get(value)!,
    Math.max(PADDED * starts.length, total / 2),
  );
}

/** A row such as (−1, −1, 0), if it is what the last two slots hold whenever they are equal. */
function paddingRow(values: Values, lastStarts: readonly number[], columns: number): number[] | undefined {
  const rowAt = (at: number): number[] => Array.from(values.subarray(at, at + columns));
  const repeated = lastStarts.filter((at) => !isFilled(values, at - columns, columns, rowAt(at)));
  if (repeated.length <= PADDED * lastStarts.length) return undefined;
  const row = rowAt(repeated[0]);
  const isOnlyOne = repeated.every((at) => !isFilled(values, at, columns, row));
  return isOnlyOne && row.some((value) => value < 0 || value >= 999) ? row : undefined;
}

/** The rows of an array with two axes, as random play showed them. */
export class Things {
  readonly slots: number;
  readonly columns: number;
  readonly padding: ListInput['padding'];
  /** Whether there is padding, and no thing ever comes after it. */
  readonly isPacked: boolean;
  /** The numbers of some rows that are not padding. */
  readonly filled: readonly number[];
  /** Of each column, over those rows. */
  readonly means: Float64Array;
  readonly deviations: Float64Array;

  constructor(
    readonly array: ObservedArray,
    sample: Sample,
  ) {
    const [slots, columns] = ([this.slots, this.columns] = array.spec.shape);
    const values = array.values(sample.observation);
    const every = Math.ceil(values.length / COUNTED);
    const starts: number[] = [];
    for (let step = 0; step < sample.steps; step += every)
      for (let slot = 0; slot < slots; slot++) starts.push((step * slots + slot) * columns);
    const lastStarts = starts.filter((_, i) => slots > 1 && i % slots === slots - 1);
    this.padding = paddingValue(values, starts, columns) ?? paddingRow(values, lastStarts, columns);
    const isThing = starts.map((at) => isFilled(values, at, columns, this.padding));
    this.isPacked = this.padding !== undefined && isThing.every((is, i) => !is || i % slots === 0 || isThing[i - 1]);
    this.filled = starts.flatMap((at, i) => (isThing[i] ? Array.from(values.subarray(at, at + columns)) : []));
    const moments = new RunningMoments([columns]);
    const shape = [this.filled.length / columns, columns];
    if (this.filled.length > 0) moments.update(ndarray(Float64Array.from(this.filled), { shape }));
    this.means = moments.mean.data;
    this.deviations = moments.variance.data.map(Math.sqrt);
  }

  /* The columns of a list are about different quantities, and those of a board are not. */

  get hasUnlikeScales(): boolean {
    const largest = new Float64Array(this.columns);
    this.filled.forEach(
      (value, i) => (largest[i % this.columns] = Math.max(largest[i % this.columns], Math.abs(value))),
    );
    const scales = largest.filter(Boolean).sort();
    return scales.at(-1)! > UNLIKE_SCALE * scales[0];
  }

  get areAmountsOfList(): boolean {
    const widest = Math.max(...this.deviations);
    const spread = Math.max(...this.means) - Math.min(...this.means);
    return spread > UNLIKE * widest || Math.min(...this.deviations) < UNLIKE * widest;
  }

  /** A board is also mostly of one code, or has the same codes at its left and right edges. */
  get areCodesOfList(): boolean {
    const { filled, columns } = this;
    const rows = filled.length / columns;
    const all = tally(filled.length, (i) => filled[i]);
    if (!all) return this.areAmountsOfList;
    const [left, right] = [0, columns - 1].map((column) => tally(rows, (row) => filled[row * columns + column])!);
    const shared = [...left].reduce((sum, [code, times]) => sum + Math.min(times, right.get(code) ?? 0), 0);
    return Math.max(...all.values()) < filled.length / 2 && shared < UNLIKE * rows;
  }
}
