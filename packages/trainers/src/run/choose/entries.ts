import { KEYS } from '@rl/tensor';
import type { ObservedArray } from '../../model/inputs/arrays.js';
import type { Entry } from '../../model/inputs/settings.js';
import type { Sample } from './sample.js';

/** One number of the observation, which may be a coordinate of the player. */
export interface Coordinate {
  readonly entry: Entry;
  reader(observation: unknown): (step: number) => number;
}

/** A longer vector is not searched for coordinates, and neither are the numbers after so many. */
const MOST_ENTRIES = 24;

/** `count` numbers of an array, from the index `from` on. */
export function entriesIn(array: ObservedArray, count = array.spec.size, from = 0): Coordinate[] {
  return Array.from({ length: count }, (_, i) => from + i).map((index) => ({
    entry: { array: array.name, index },
    reader(observation) {
      const values = array.values(observation);
      return (step) => values[step * array.spec.size + index];
    },
  }));
}

/** The numbers of the observation's scalars and short vectors, in order. */
export function plainEntries({ arrays }: Sample): Coordinate[] {
  return arrays.all
    .filter(
      ({ spec, path }) =>
        spec.shape.filter((side) => side > 1).length < 2 && spec.size <= MOST_ENTRIES && path[0] !== KEYS.actionMask,
    )
    .filter(({ spec }) => spec.kind !== 'binary')
    .flatMap((array) => entriesIn(array))
    .slice(0, MOST_ENTRIES);
}
