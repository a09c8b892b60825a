import type { LeafSpec, Path } from '@rl/tensor';
import { categoryCounts } from '@rl/tensor/internal';

/* What an array of an observation most likely is, by its spec alone. A spec's `layout` settles it. */

/** One array of an observation. Among many agents, one agent's part of it. */
export interface Source {
  readonly name: string;
  readonly spec: LeafSpec;
  readonly path: Path;
  /** Where its values start in the array at `path`. */
  readonly start: number;
}

/** Cells in rows and columns, each with some channels. */
export interface Grid {
  readonly rows: number;
  readonly columns: number;
  readonly channels: number;
  index(row: number, column: number, channel: number): number;
}

export type Reading = { readonly kind: 'board' | 'image'; readonly grid: Grid } | { readonly kind: 'list' | 'numbers' };

/** A grid with more cells than this is shown as an image, whatever it holds. */
const MOST_CELLS = 48 * 48;
/** Bytes that may be larger than this are brightness, and not codes. */
const MOST_CODE = 32;
const LEAST_GREY_SIDE = 16;
const WIDEST_LIST = 16;

/** The values that an element may have. They are infinite where the spec has no bounds. */
export function rangeAt(spec: LeafSpec, element: number): [low: number, high: number] {
  if (spec.kind === 'bounded') return [spec.low[element], spec.high[element]];
  if (spec.kind === 'unbounded') return spec.dtype === 'uint8' ? [0, 255] : [-Infinity, Infinity];
  const counts = categoryCounts(spec) ?? [2];
  return [0, counts[element % counts.length] - 1];
}

function hasCommonBounds(spec: LeafSpec): boolean {
  return spec.kind !== 'bounded' || [spec.low, spec.high].every((all) => all.every((bound) => bound === all[0]));
}

function channelsLast(rows: number, columns: number, channels: number): Grid {
  return { rows, columns, channels, index: (row, column, channel) => (row * columns + column) * channels + channel };
}

function channelsFirst(channels: number, rows: number, columns: number): Grid {
  return { rows, columns, channels, index: (row, column, channel) => (channel * rows + row) * columns + column };
}

/** As a network reads it: the two axes that make a square are the sides, and otherwise the channels are the shorter end. */
function withChannels({ layout }: LeafSpec, [first, middle, last]: readonly number[]): Grid {
  const seemsFirst = first !== middle && (middle === last || first < last);
  const isFirst = layout === 'channels-first' || (layout !== 'channels-last' && seemsFirst);
  return isFirst ? channelsFirst(first, middle, last) : channelsLast(first, middle, last);
}

/** The grid that an array holds, if any. */
function gridIn(spec: LeafSpec): Grid | undefined {
  const { shape, layout, dtype } = spec;
  if (shape.length === 3) return withChannels(spec, shape);
  if (shape.length === 4) {
    // A stack of frames, of which the last is the present.
    const frame = withChannels(spec, shape.slice(1));
    const start = spec.size - spec.size / shape[0];
    return { ...frame, index: (row, column, channel) => start + frame.index(row, column, channel) };
  }
  if (shape.length === 0 || shape.length > 4) return undefined;
  const [rows, columns] = shape.length === 2 ? shape : [1, shape[0]];
  if (layout === 'board') return channelsLast(rows, columns, 1);
  if (!hasCommonBounds(spec)) return undefined;
  const isWhole = !dtype.startsWith('float');
  const side = Math.sqrt(columns);
  // Flat squares, perhaps one for each player. A few floats are more often plain numbers.
  if (rows < 3 && Number.isInteger(side) && side >= (isWhole ? 3 : 5)) return channelsFirst(rows, side, side);
  const isBoard = isWhole ? Math.min(rows, columns) >= 3 : rows > 2 && columns > (rows === columns ? 3 : 6);
  const isLong = rows > 3 * columns && columns <= WIDEST_LIST;
  return isBoard && !isLong ? channelsLast(rows, columns, 1) : undefined;
}

export function readingOf(spec: LeafSpec): Reading {
  const { layout, shape, dtype } = spec;
  if (layout === 'numbers' || (layout === 'list' && shape[1] < 2)) return { kind: 'numbers' };
  if (layout === 'list') return { kind: 'list' };
  const grid = gridIn(spec);
  if (!grid) return { kind: shape.length === 2 && shape[1] >= 2 && shape[1] <= WIDEST_LIST ? 'list' : 'numbers' };
  const { rows, columns } = grid;
  const isBright = !layout && dtype === 'uint8' && rangeAt(spec, 0)[1] > MOST_CODE;
  const isImage = isBright && (shape.length > 2 || Math.min(rows, columns) >= LEAST_GREY_SIDE);
  return { kind: isImage || rows * columns > MOST_CELLS ? 'image' : 'board', grid };
}

/** The range in which to show some values: that of their spec, and where that is open, all that has been seen. */
export class Extent {
  low: number;
  high: number;

  constructor([low, high]: readonly [number, number]) {
    // Bounds such as ±3.4e38 stand for none.
    this.low = Math.abs(low) < 1e6 ? low : Math.min(high, 0);
    this.high = Math.abs(high) < 1e6 ? high : Math.max(low, 0);
  }

  /** Widens by doubling, so that the picture is seldom scaled anew. */
  see(value: number): void {
    if (value >= this.low && value <= this.high) return;
    const reach = 2 ** Math.ceil(Math.log2(Math.max(Math.abs(value), 1)));
    if (value < this.low) this.low = -reach;
    else if (value > this.high) this.high = reach;
  }

  /** From 0 at `low` to 1 at `high`. */
  share(value: number): number {
    return Math.min(Math.max((value - this.low) / (this.high - this.low), 0), 1) || 0;
  }
}
