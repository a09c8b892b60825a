import { isImageSpec } from '@rl/nn/internal';
import { KEYS, type LeafSpec } from '@rl/tensor';
import type { ObservedArray } from '../../model/inputs/arrays.js';
import { LONGEST_SIDE } from '../../model/inputs/board-cells.js';
import { allowedRange, MOST_CODES, tally } from './cell-codes.js';
import type { Sample } from './sample.js';
import { Things } from './things.js';

/* Tells boards, lists and plain numbers apart, unless the spec says which an array is. */

export type Reading = 'board' | 'list' | 'numbers';

/** An array with one axis may be a square board from this side on. */
const LEAST_FLAT_SIDE = 4;
/** The most columns of a list that the spec does not declare: one of codes, and one of amounts. */
const WIDEST_LIST = { codes: 6, amounts: 16 };

const isWhole = (spec: LeafSpec): boolean =>
  !spec.dtype.startsWith('float') || allowedRange(spec).every(Number.isInteger);

/** Whether an array might be a board or a list, by its spec. */
export function mayHaveLayout({ spec, path }: ObservedArray, readsImages: boolean): boolean {
  if (spec.layout) return spec.layout !== 'numbers';
  if (path[0] === KEYS.actionMask || spec.size === 0) return false;
  const { shape } = spec;
  if (isImageSpec(spec)) return !readsImages && shape.length < 4 && Math.max(...shape) <= LONGEST_SIDE;
  if (shape.length !== 1) return shape.length <= 3 && shape.filter((side) => side > 1).length >= 2;
  return Number.isInteger(Math.sqrt(spec.size)) && spec.size >= LEAST_FLAT_SIDE ** 2 && isWhole(spec);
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

function matrixLayout(array: ObservedArray, sample: Sample, holdsCodes: boolean): Reading {
  const [slots, columns] = array.spec.shape;
  const isBoardShaped = Math.min(slots, columns) >= (holdsCodes ? 3 : 5);
  if (columns > WIDEST_LIST[holdsCodes ? 'codes' : 'amounts'] || (slots === columns && columns > 6))
    return isBoardShaped && (holdsCodes || columns <= LONGEST_SIDE) ? 'board' : 'numbers';
  const things = new Things(array, sample);
  const { filled, padding } = things;
  if (filled.length === 0) return isBoardShaped && isWhole(array.spec) ? 'board' : 'list';
  if (isBoardShaped) {
    const isBoard = holdsCodes ? !things.areCodesOfList : !things.areAmountsOfList && padding === undefined;
    if (isBoard) return 'board';
  }
  return (padding === undefined && slots < 3) || isHistory(things, sample) ? 'numbers' : 'list';
}

/** How to read an array for which {@link mayHaveLayout} holds. */
export function layoutOf(array: ObservedArray, sample: Sample): Reading {
  const { spec } = array;
  if (spec.layout) return spec.layout === 'list' ? 'list' : 'board';
  const values = array.values(sample.observation);
  const seen = tally(Math.min(values.length, 2 ** 18), (i) => values[i]);
  if (isImageSpec(spec)) return seen && Math.max(...seen.keys()) < MOST_CODES ? 'board' : 'numbers';
  if (spec.shape.length === 1) return seen && [...seen.keys()].every(Number.isInteger) ? 'board' : 'numbers';
  if (spec.shape.length === 2) return matrixLayout(array, sample, seen !== undefined);
  return spec.shape.filter((side) => side >= (seen ? 3 : 5)).length >= 2 && spec.shape[1] >= 3 ? 'board' : 'numbers';
}
