import { sizeOf } from '@rl/tensor/internal';
import type { ConvolveKernel } from '../schedule/kernel.js';
import type { Machine } from './form.js';
import { CACHED } from './matmul-plan.js';

/* How a convolution is cut up. Sizes count elements, and costs count the time of one multiply-add. */

/** This many independent sums keep a processor's multipliers busy. */
const CHAINS = 8;
/** Loading a vector of the filter, which comes from the second-level cache. */
const STREAMED = 5;
/** Each shape of tile is more code to compile, and counts as this share of the time. */
const PER_SHAPE = 0.004;

/** A convolution, and the sizes of its blocks. */
export interface ConvolvePlan extends ConvolveKernel {
  /** The extents of a tile of accumulators. The last is a whole number of vectors. */
  readonly tile: readonly number[];
  /** The steps along the first of `depths` that are done for all tiles before the next. */
  readonly stretch: number;
}

/** Every box within `extents` that has at most `most` points. */
function boxes([extent, ...rest]: readonly number[], most: number): number[][] {
  if (extent === undefined) return [[]];
  return Array.from({ length: Math.min(extent, most) }, (_, i) => i + 1).flatMap((length) =>
    boxes(rest, Math.floor(most / length)).map((box) => [length, ...box]),
  );
}

/** The tiles that cover `extents`, as how many there are of each shape. */
function cover(extents: readonly number[], tile: readonly number[]): { count: number; shape: number[] }[] {
  return extents.reduce(
    (found, extent, k) =>
      found
        .flatMap(({ count, shape }) => [
          { count: count * Math.floor(extent / tile[k]), shape: [...shape, tile[k]] },
          { count: extent % tile[k] && count, shape: [...shape, extent % tile[k]] },
        ])
        .filter(({ count }) => count > 0),
    [{ count: 1, shape: [] as number[] }],
  );
}

/** The time of one step along the depth for all tiles. The last extent counts vectors. */
function costOf({ a }: ConvolveKernel, extents: readonly number[], tile: readonly number[]): number {
  const tiles = cover(extents, tile);
  const time = tiles.reduce((sum, { count, shape }) => {
    const [rows, vectors] = [sizeOf(shape.slice(0, -1)), shape.at(-1)!];
    return sum + count * (Math.max(rows * vectors, CHAINS, STREAMED * vectors) + (rows + vectors) / 4);
  }, 0);
  // Of two tiles that are as fast, the one whose windows lie closer together shares more cache lines.
  const spread = tile.slice(0, -1).reduce((sum, length, k) => sum + (length - 1) * Math.abs(a.strides[k]), 1);
  return time * (1 + PER_SHAPE * (tiles.length + Math.log2(spread)));
}

export function planConvolve(kernel: ConvolveKernel, { lanes, tile: most }: Machine): ConvolvePlan {
  const { depths } = kernel;
  const [rows, columns] = [kernel.extents.slice(0, -1), kernel.extents.at(-1)!];
  const extents = [...rows, Math.ceil(columns / lanes)];
  const registers = (most.rows + 1) * most.vectors;
  const candidates = boxes(extents.slice(-1), most.vectors).flatMap(([vectors]) =>
    boxes(rows, Math.min(Math.floor(registers / vectors) - 1, 2 * CHAINS)).map((box) => [...box, vectors]),
  );
  const costs = candidates.map((candidate) => costOf(kernel, extents, candidate));
  const best = candidates[costs.indexOf(Math.min(...costs))];

  const perStep = sizeOf(depths.slice(1)) * columns;
  const isLong = depths[0] * perStep > CACHED.second && sizeOf(kernel.extents) <= CACHED.second;
  return {
    ...kernel,
    tile: best.with(-1, best.at(-1)! * lanes),
    stretch: isLong ? Math.ceil((2 * CACHED.first) / perStep) : depths[0],
  };
}
