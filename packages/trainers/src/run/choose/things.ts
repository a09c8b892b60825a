import { RunningMoments } from '@rl/envs';
import { ndarray } from '@rl/tensor';
import type { ObservedArray } from '../../model/inputs/arrays.js';
import { isFilled } from '../../model/inputs/list.js';
import { best, type Sample } from './sample.js';

/** A value pads a list if it fills at least this share of the rows. */
const PADDED = 0.01;
/** About so many numbers are looked at. */
const COUNTED = 100_000;

/** The rows of an array with two axes, as random play showed them. */
export class Things {
  readonly slots: number;
  readonly columns: number;
  /** What the commonest row of equal values holds, if there are enough of them. */
  readonly padding?: number;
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
    const blanks = new Map<number, number>();
    for (const at of starts)
      if (!isFilled(values, at, columns, values[at])) blanks.set(values[at], (blanks.get(values[at]) ?? 0) + 1);
    // Things at (3, 3) are rows of equal values too, but they are spread over many values.
    const total = [...blanks.values()].reduce((a, b) => a + b, 0);
    this.padding = best([...blanks.keys()], (value) => blanks.get(value)!, Math.max(PADDED * starts.length, total / 2));
    this.filled = starts.flatMap((at) =>
      isFilled(values, at, columns, this.padding) ? Array.from(values.subarray(at, at + columns)) : [],
    );
    const moments = new RunningMoments([columns]);
    const shape = [this.filled.length / columns, columns];
    if (this.filled.length > 0) moments.update(ndarray(Float64Array.from(this.filled), { shape }));
    this.means = moments.mean.data;
    this.deviations = moments.variance.data.map(Math.sqrt);
  }

  /** Whether the columns are about different quantities, as those of a list are and those of a board are not. */
  get areColumnsUnlike(): boolean {
    const widest = Math.max(...this.deviations);
    const spread = Math.max(...this.means) - Math.min(...this.means);
    return spread > 0.6 * widest || Math.min(...this.deviations) < 0.6 * widest;
  }
}
