import type { DType, TypedArray } from '@rl/tensor';

/*
 * Checked copies into a column, for the usual forms of an observation. Each returns false if a value may not fit, and
 * leaves it to the caller to say which. Every loop meets at most two kinds of column: one loop for all is far slower.
 */

/** Copies a typed array into a column, from an index on. */
export type TypedCopy = (values: TypedArray, at: number) => boolean;

const BYTES = ['Uint8Array', 'Uint8ClampedArray'];
const INTEGERS = [...BYTES, 'Int8Array', 'Int16Array', 'Uint16Array', 'Int32Array'];
/** The classes of which a dtype can hold every value. */
const ALWAYS_FITTING: Record<DType, readonly string[]> = {
  bool: [],
  uint8: BYTES,
  int32: INTEGERS,
  float32: INTEGERS,
  float64: INTEGERS,
};

/** Whether some numbers have a finite sum, which they cannot if one of them is not finite. It reads eight at a time. */
function haveFiniteSum(column: TypedArray, start: number, end: number): boolean {
  let sum = 0;
  let i = start;
  for (; i + 8 <= end; i += 8) {
    const first = column[i] + column[i + 1] + (column[i + 2] + column[i + 3]);
    sum += first + (column[i + 4] + column[i + 5] + (column[i + 6] + column[i + 7]));
  }
  for (; i < end; i++) sum += column[i];
  return sum - sum === 0;
}

/** Whether some bytes are all 0 or 1. It reads four at a time. */
function areFlags(bytes: DataView, start: number, end: number): boolean {
  let bits = 0;
  let i = start;
  for (; i + 4 <= end; i += 4) bits |= bytes.getInt32(i, true);
  for (; i < end; i++) bits |= bytes.getUint8(i);
  return (bits & ~0x01010101) === 0;
}

/** The copy for typed arrays of the class of `example`, if the engine's own `set` can do the most of it. */
export function typedCopy(example: TypedArray, column: TypedArray, dtype: DType): TypedCopy | undefined {
  const className = example[Symbol.toStringTag];
  const checkedBy =
    (fit: (start: number, end: number) => boolean): TypedCopy =>
    (values, at) => {
      column.set(values, at);
      return fit(at, at + values.length);
    };
  if (ALWAYS_FITTING[dtype].includes(className)) return checkedBy(() => true);
  if (dtype === 'bool' && BYTES.includes(className)) {
    const bytes = new DataView(column.buffer, column.byteOffset, column.byteLength);
    return checkedBy((start, end) => areFlags(bytes, start, end));
  }
  const areFloats = dtype.startsWith('float') && className.startsWith('Float');
  return areFloats ? checkedBy((start, end) => haveFiniteSum(column, start, end)) : undefined;
}

/** Copies a flat list of finite numbers. */
export function copyFloats(list: readonly unknown[], column: TypedArray, at: number): boolean {
  for (let i = 0; i < list.length; i++) {
    const value = list[i];
    if (typeof value !== 'number') return false;
    column[at + i] = value;
    if (column[at + i] - column[at + i] !== 0) return false;
  }
  return true;
}

/** Copies a flat list of booleans, or of whole numbers that have no bits but those of `mask`. */
export function copyIntegers(list: readonly unknown[], column: TypedArray, at: number, mask: number): boolean {
  for (let i = 0; i < list.length; i++) {
    const entry = list[i];
    const value = typeof entry === 'boolean' ? +entry : entry;
    if (typeof value !== 'number' || (value & mask) !== value) return false;
    column[at + i] = value;
  }
  return true;
}
