import type { ObservedArray } from '../../model/inputs/arrays.js';
import { LONGEST_SIDE } from '../../model/inputs/board-cells.js';
import { best, type Sample } from './sample.js';

/* Finds the width of a board with one axis: what moves up or down changes two cells that are one width apart. */

/** The fewest cells of a square board, and of another. */
const LEAST_CELLS = { square: 16, oblong: 40 };
/** One side is at most so many times as long as the other. */
const MOST_OBLONG = 3;
/** How many times more pairs of changes a width needs than the widths beside it, and than that of a square. */
const CLEAR = { neighbours: 1.2, square: 2 };
const COUNTED_CELLS = 200_000;

/** The widths that a board of so many cells could have. */
export function possibleWidths(size: number): number[] {
  return Array.from({ length: LONGEST_SIDE }, (_, i) => i + 1).filter((width) => {
    const height = size / width;
    const isLikely = height <= MOST_OBLONG * width && width <= MOST_OBLONG * height && height <= LONGEST_SIDE;
    return Number.isInteger(height) && isLikely && size >= LEAST_CELLS[height === width ? 'square' : 'oblong'];
  });
}

/** The height and the width, if random play shows them or the cells make a square. */
export function flatShape(array: ObservedArray, sample: Sample): number[] | undefined {
  const { size } = array.spec;
  const [before, after] = [sample.observation, sample.next].map((observation) => array.values(observation));
  const steps = sample.someSteps(COUNTED_CELLS / size);
  const pairsApart = (distance: number): number => {
    let pairs = 0;
    for (const step of steps)
      for (let i = step * size; i < (step + 1) * size - distance; i++)
        if (before[i] !== after[i] && before[i + distance] !== after[i + distance]) pairs++;
    return pairs / (size - distance);
  };
  const standsOut = (width: number): boolean =>
    pairsApart(width) > CLEAR.neighbours * Math.max(pairsApart(width - 1), pairsApart(width + 1));
  const square = Number.isInteger(Math.sqrt(size)) ? Math.sqrt(size) : undefined;
  const least = square === undefined ? 0 : CLEAR.square * pairsApart(square);
  const width = best(possibleWidths(size).filter(standsOut), pairsApart, least) ?? square;
  return width === undefined ? undefined : [size / width, width];
}
