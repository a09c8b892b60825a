import { LEVELS } from './columns.js';

/* Regression trees (Breiman et al. 1984), of which only the leaves are kept. Held-out rows are sorted into them too. */

/** What a tree may split by. */
export interface Feature {
  readonly levels: Uint8Array;
  /** Only for a feature of the past: the earlier row that each row reads. */
  readonly source?: Int32Array;
}

/** Rows that get the same prediction. */
export interface Leaf {
  readonly fitted: Int32Array;
  readonly heldOut: Int32Array;
  readonly prediction: number;
}

/** When a leaf is split. */
export interface Growth {
  readonly depth: number;
  /** The fewest fitted rows on either side. */
  readonly leastRows: number;
  /** Whether the split must explain more than the best of so many would by chance. */
  readonly mustBeClear: boolean;
}

/** The rows whose level is from `low` to `high` go to one side. */
interface Split {
  readonly feature: Feature;
  readonly low: number;
  readonly high: number;
}

/** The past often repeats what the present shows, so it must explain this many times as much. */
const PAST_HANDICAP = 1.25;

/** A leaf's mean counts its parent's prediction as one more row. */
function leafWith(fitted: Int32Array, heldOut: Int32Array, target: ArrayLike<number>, parent: number): Leaf {
  let sum = parent;
  for (let i = 0; i < fitted.length; i++) sum += target[fitted[i]];
  return { fitted, heldOut, prediction: sum / (fitted.length + 1) };
}

/** One leaf for the rows of each key. */
export function leavesBy(key: Int32Array, fitted: Int32Array, heldOut: Int32Array, target: ArrayLike<number>): Leaf[] {
  const mean = fitted.reduce((sum, row) => sum + target[row], 0) / fitted.length;
  const groups = new Map<number, [number[], number[]]>();
  [fitted, heldOut].forEach((rows, side) => {
    for (const row of rows) {
      if (!groups.has(key[row])) groups.set(key[row], [[], []]);
      groups.get(key[row])![side].push(row);
    }
  });
  return [...groups.values()].map(([own, held]) => leafWith(Int32Array.from(own), Int32Array.from(held), target, mean));
}

const sums = new Float64Array(LEVELS);
const counts = new Int32Array(LEVELS);

/** Fills `sums` and `counts`. */
function tally({ levels, source }: Feature, rows: Int32Array, deviations: Float64Array): void {
  sums.fill(0);
  counts.fill(0);
  for (let i = 0; i < rows.length; i++) {
    const level = levels[source ? source[rows[i]] : rows[i]];
    sums[level] += deviations[i];
    counts[level]++;
  }
}

/** Tries each threshold, and each level alone, since the levels may be codes. */
function bestSplit(
  rows: Int32Array,
  target: ArrayLike<number>,
  features: readonly Feature[],
  { leastRows, mustBeClear }: Growth,
): Split | undefined {
  const total = rows.length;
  if (total < 2 * leastRows) return undefined;
  const deviations = new Float64Array(total);
  let mean = 0;
  for (let i = 0; i < total; i++) mean += deviations[i] = target[rows[i]] - target[rows[0]];
  mean /= total;
  let variance = 0;
  for (let i = 0; i < total; i++) variance += (deviations[i] -= mean) ** 2 / total;
  if (variance === 0) return undefined;
  const gain = (sum: number, count: number): number =>
    count < leastRows || total - count < leastRows ? 0 : (sum * sum * total) / (count * (total - count));
  const byChance = mustBeClear ? (2 * Math.log(features.length) + 6) * variance : 0;
  let best: Split | undefined;
  let bestGain = 0;
  for (const feature of features) {
    tally(feature, rows, deviations);
    const handicap = feature.source ? PAST_HANDICAP : 1;
    for (let level = 0, sum = 0, count = 0; count < total; level++) {
      if (counts[level] === 0) continue;
      sum += sums[level];
      count += counts[level];
      const upTo = gain(sum, count);
      const most = Math.max(upTo, gain(sums[level], counts[level]));
      if (most <= byChance || most / handicap <= bestGain) continue;
      bestGain = most / handicap;
      best = { feature, low: most === upTo ? 0 : level, high: level };
    }
  }
  return best;
}

function sides(rows: Int32Array, { feature: { levels, source }, low, high }: Split): [Int32Array, Int32Array] {
  const sorted = new Int32Array(rows.length);
  let inside = 0;
  for (let i = 0, outside = rows.length; i < rows.length; i++) {
    const level = levels[source ? source[rows[i]] : rows[i]];
    sorted[level >= low && level <= high ? inside++ : --outside] = rows[i];
  }
  return [sorted.subarray(0, inside), sorted.subarray(inside)];
}

/** Splits leaves further. Those given stay as they are. */
export function grow(
  leaves: readonly Leaf[],
  target: ArrayLike<number>,
  features: readonly Feature[],
  growth: Growth,
): Leaf[] {
  const below = (leaf: Leaf, depth: number): Leaf[] => {
    const split = depth < growth.depth && leaf.heldOut.length > 0 && bestSplit(leaf.fitted, target, features, growth);
    if (!split) return [leaf];
    const heldOut = sides(leaf.heldOut, split);
    return sides(leaf.fitted, split).flatMap((fitted, side) =>
      below(leafWith(fitted, heldOut[side], target, leaf.prediction), depth + 1),
    );
  };
  return leaves.flatMap((leaf) => below(leaf, 0));
}

/** What the leaves predict for their held-out rows, among so many rows. */
export function predictions(leaves: readonly Leaf[], rows: number): Float64Array {
  const result = new Float64Array(rows);
  for (const { heldOut, prediction } of leaves)
    for (let i = 0; i < heldOut.length; i++) result[heldOut[i]] = prediction;
  return result;
}
