import { isImageSpec } from '@rl/nn/internal';
import { KEYS, type LeafSpec } from '@rl/tensor';
import type { ObservedArray } from '../../model/inputs/arrays.js';
import { LONGEST_SIDE } from '../../model/inputs/board-cells.js';
import { allowedRange, MOST_CODES, tally } from './cell-codes.js';
import { flatShape, possibleWidths } from './flat-boards.js';
import type { Sample } from './sample.js';
import { Things } from './things.js';

/* Tells boards, lists and plain numbers apart, unless the spec says which an array is. */

export type Reading = 'board' | 'list' | 'numbers';

/** The shortest side of a board that the spec does not declare. */
const LEAST_SIDE = { codes: 3, amounts: 5 };
/** The most columns of a list that the spec does not declare: one of codes, and one of amounts. */
const WIDEST_LIST = { codes: 6, amounts: 16 };

const isWhole = (spec: LeafSpec): boolean =>
  !spec.dtype.startsWith('float') || allowedRange(spec).every(Number.isInteger);

const hasCommonBounds = (spec: LeafSpec): boolean =>
  spec.kind !== 'bounded' || [spec.low, spec.high].every((bounds) => bounds.every((bound) => bound === bounds[0]));

/** Whether an array might be a board or a list, by its spec. */
export function mayHaveLayout({ spec, path }: ObservedArray, readsImages: boolean): boolean {
  if (spec.layout) return spec.layout !== 'numbers';
  if (path[0] === KEYS.actionMask || spec.size === 0) return false;
  const { shape } = spec;
  if (isImageSpec(spec)) return !readsImages && shape.length < 4 && Math.max(...shape) <= LONGEST_SIDE;
  if (shape.length !== 1) return shape.length <= 3 && shape.filter((side) => side > 1).length >= 2;
  const isSquare = Number.isInteger(Math.sqrt(spec.size));
  return possibleWidths(spec.size).length > 0 && hasCommonBounds(spec) && (isSquare || isWhole(spec));
}

/** Whether each row moves on to the neighbouring slot with every step, as in a stack of frames. */
function isHistory({ array, columns, slots }: Things, sample: Sample): boolean {
  const [before, after] = [sample.observation, sample.next].map((observation) => array.values(observation));
  const shifts = (from: number, to: number): boolean => {
    for (let step = 0; step < sample.steps; step++) {
      const start = step * slots * columns;
      for (let i = 0; i < (slots - 1) * columns; i++)
        if (before[start + from + i] !== after[start + to + i]) return false;
    }
    return true;
  };
  return shifts(columns, 0) || shifts(0, columns);
}

function isBoardOfCodes(things: Things): boolean {
  const { slots, columns, padding } = things;
  // A full square loses nothing as a board, and the codes of a puzzle may well differ between its edges.
  const isSquare = slots === columns && padding === undefined;
  return (
    Math.min(slots, columns) >= LEAST_SIDE.codes && (isSquare || columns > WIDEST_LIST.codes || !things.areCodesOfList)
  );
}

function isBoardOfAmounts(things: Things): boolean {
  const { slots, columns, padding } = things;
  if (Math.min(slots, columns) < LEAST_SIDE.amounts || Math.max(slots, columns) > LONGEST_SIDE) return false;
  if (columns > WIDEST_LIST.amounts) return !things.hasUnlikeScales;
  if (slots === columns && columns > WIDEST_LIST.codes) return !things.hasUnlikeScales && !things.isPacked;
  return !things.areAmountsOfList && padding === undefined;
}

function matrixLayout(array: ObservedArray, sample: Sample, holdsCodes: boolean): Reading {
  const things = new Things(array, sample);
  const { slots, columns, filled, padding } = things;
  const isTooWide = columns > WIDEST_LIST[holdsCodes ? 'codes' : 'amounts'];
  if (filled.length === 0) {
    // Nothing has shown what it will hold, and a board would lose any value beyond its codes.
    const [low, high] = allowedRange(array.spec);
    const isWide = columns > WIDEST_LIST.amounts;
    const isCoded = high - low < MOST_CODES && (isWide || !array.spec.dtype.startsWith('float'));
    if (isCoded && Math.min(slots, columns) >= LEAST_SIDE.codes) return 'board';
    return isWide ? 'numbers' : 'list';
  }
  if (holdsCodes ? isBoardOfCodes(things) : isBoardOfAmounts(things)) return 'board';
  return isTooWide || (padding === undefined && slots < 3) || isHistory(things, sample) ? 'numbers' : 'list';
}

/** How to read an array for which {@link mayHaveLayout} holds. */
export function layoutOf(array: ObservedArray, sample: Sample): Reading {
  const { spec } = array;
  const { shape } = spec;
  if (spec.layout) return spec.layout === 'list' ? 'list' : 'board';
  const values = array.values(sample.observation);
  const seen = tally(Math.min(values.length, 2 ** 18), (i) => values[i]);
  if (isImageSpec(spec)) return seen && Math.max(...seen.keys()) < MOST_CODES ? 'board' : 'numbers';
  if (shape.length === 1) return seen && seen.size > 1 && flatShape(array, sample) ? 'board' : 'numbers';
  // Only what plainly is a board is refused for its size. A large array of fractions may be a picture.
  const isLarge = Math.max(...shape) > LONGEST_SIDE;
  const holdsCodes = seen !== undefined && (!isLarge || [...seen.keys()].every(Number.isInteger));
  if (shape.length === 2) return matrixLayout(array, sample, holdsCodes);
  const sides = shape.filter((side) => side >= LEAST_SIDE[holdsCodes ? 'codes' : 'amounts']);
  return sides.length >= 2 && shape[1] >= LEAST_SIDE.codes && (holdsCodes || !isLarge) ? 'board' : 'numbers';
}
