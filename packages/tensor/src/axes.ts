import { UsageError } from './errors.js';
import { describeArray, zeros, type NdArray } from './ndarray.js';
import { sameShape, sizeOf } from './shape.js';

/** Below this many elements a loop is quicker than making a subarray to copy from. */
const SHORT_RUN = 32;

/** Copies `length` elements between arrays of one dtype. */
export function copyRun(from: NdArray['data'], start: number, to: NdArray['data'], at: number, length: number): void {
  if (length >= SHORT_RUN) to.set(from.subarray(start, start + length), at);
  else for (let i = 0; i < length; i++) to[at + i] = from[start + i];
}

/** Copies the entries at `indices`, which are in range, along one axis. */
export function takeAlong(array: NdArray, indices: ArrayLike<number>, axis: number): NdArray {
  const { shape, data } = array;
  const result = zeros(shape.with(axis, indices.length), array.dtype);
  const outer = sizeOf(shape.slice(0, axis));
  const inner = sizeOf(shape.slice(axis + 1));
  for (let block = 0, at = 0; block < outer; block++) {
    for (let i = 0; i < indices.length; i++, at += inner) {
      copyRun(data, (block * shape[axis] + indices[i]) * inner, result.data, at, inner);
    }
  }
  return result;
}

/** Joins arrays along an axis that they all have. */
export function joinAlong(where: string, arrays: readonly NdArray[], axis: number): NdArray {
  const [first] = arrays;
  const others = (array: NdArray): number[] => array.shape.toSpliced(axis, 1);
  const odd = arrays.find((array) => array.dtype !== first.dtype || !sameShape(others(array), others(first)));
  if (odd) throw new UsageError(`${where} is ${describeArray(first)} in one and ${describeArray(odd)} in another.`);

  const length = arrays.reduce((sum, array) => sum + array.shape[axis], 0);
  const result = zeros(first.shape.with(axis, length), first.dtype);
  const outer = sizeOf(first.shape.slice(0, axis));
  for (let block = 0, at = 0; block < outer; block++) {
    for (const { data } of arrays) {
      const run = data.length / outer;
      copyRun(data, block * run, result.data, at, run);
      at += run;
    }
  }
  return result;
}
