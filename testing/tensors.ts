import { expect } from '@jest/globals';

type Readable = { dataSync(): ArrayLike<number> } | { data: ArrayLike<number> };

/** The flat values of a tensor or an array. */
export const valuesOf = (x: Readable): number[] => Array.from('dataSync' in x ? x.dataSync() : x.data);

/** Holds a tensor or an array to literals that are written to this many decimals. */
export function expectValues(x: Readable, wanted: readonly number[], decimals = 4): void {
  expect(valuesOf(x)).toEqual(wanted.map((value) => expect.closeTo(value, decimals)));
}
