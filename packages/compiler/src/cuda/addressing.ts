import type { Context } from './driver.js';
import type { Holdings } from './memory.js';
import { aligned, type Place } from './plan.js';

/** How the kernels of a program find their buffers. */
export interface Addressing {
  /** Goes before the source. */
  readonly definitions: string;
  /** A launch's one parameter, a `Pointers`. */
  parameter(places: readonly Place[]): BigUint64Array;
}

/**
 * The kernels of one copy are given addresses. Several copies are the rows of one grid: their kernels are given places,
 * and look up their row's bases in a table.
 *
 * @param bases - For each copy, the addresses of its arena and its variables.
 */
export function addressing(context: Context, holdings: Holdings, bases: readonly (readonly bigint[])[]): Addressing {
  const [first] = bases;
  if (bases.length === 1) {
    const addressOf = ({ base, offset }: Place): bigint => first[base] + BigInt(4 * offset);
    return { definitions: '', parameter: (places) => BigUint64Array.from(places, addressOf) };
  }
  const words = new Int32Array(BigUint64Array.from(bases.flat()).buffer);
  const table = holdings.hold(context.allocate(aligned(words.length)), 'cuMemFree_v2');
  context.upload(table, words, Int32Array);
  const packed = ({ base, offset }: Place): bigint => (BigInt(base) << 40n) | BigInt(offset);
  return {
    definitions: `#define BASES ${first.length}\n`,
    parameter: (places) => BigUint64Array.of(table, ...places.map(packed)),
  };
}
