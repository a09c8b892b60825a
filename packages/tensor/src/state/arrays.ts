import { cloneArray, isNdArray, type NdArray } from '../ndarray.js';
import { mapFields, type Fields } from '../tree.js';
import { StateReader } from './reader.js';
import type { State, Stateful } from './state.js';

/** Each array of `fields` with the saved one that matches it. */
function match(owner: string, fields: Fields, state: State): [NdArray, NdArray][] {
  const saved = new StateReader(owner, state, Object.keys(fields));
  return Object.entries(fields).flatMap(([key, entry]) =>
    isNdArray(entry) ? [[entry, saved.array(key, entry.dtype, entry.shape)]] : match(owner, entry, saved.record(key)),
  );
}

/** Saves a record of arrays and restores it in place, whole or not at all. */
export function statefulArrays(owner: string, fields: Fields): Stateful {
  return {
    saveState: () => mapFields(fields, cloneArray),
    restoreState(state) {
      for (const [array, saved] of match(owner, fields, state)) array.data.set(saved.data);
    },
  };
}
