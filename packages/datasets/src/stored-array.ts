import { UsageError, type DType, type Path, type Shape, type TypedArray } from '@rl/tensor';
import { allocate, dtypeOfData, holds, isFloat, treeFrom } from '@rl/tensor/internal';
import type { Values } from './dataset.js';

/** NumPy's name for each element type that can be read, with its typed array and the dtype that it becomes. */
export const ELEMENT_TYPES = {
  bool: [Uint8Array, 'bool'],
  uint8: [Uint8Array, 'uint8'],
  int8: [Int8Array, 'int32'],
  uint16: [Uint16Array, 'int32'],
  int16: [Int16Array, 'int32'],
  uint32: [Uint32Array, 'int32'],
  int32: [Int32Array, 'int32'],
  uint64: [BigUint64Array, 'int32'],
  int64: [BigInt64Array, 'int32'],
  float32: [Float32Array, 'float32'],
  float64: [Float64Array, 'float64'],
} as const;

export type ElementType = keyof typeof ELEMENT_TYPES;
export type Elements = ArrayLike<number | bigint>;

export const isElementType = (name: unknown): name is ElementType =>
  typeof name === 'string' && Object.hasOwn(ELEMENT_TYPES, name);

/** The most that deflate can shrink data. A file that claims to hold more than this times its size is lying. */
export const MAX_COMPRESSION = 1032;

/** Reads an array from its first row on. */
export interface RowReader {
  /** The elements of the next `rows` rows. */
  read(rows: number): Promise<Elements> | Elements;
  close?(): void;
}

/** An array in a file. Its size has been checked against the file's. */
export interface StoredArray {
  /** The file and the key, for messages. */
  readonly name: string;
  readonly shape: Shape;
  readonly type: ElementType;
  reader(): Promise<RowReader> | RowReader;
}

/**
 * Elements in a dtype. Floats may round; any other change of a value is an error.
 *
 * @param offset - Subtracted first, from the element at each position in a row.
 */
export function convert<D extends DType>(
  name: string,
  from: Elements,
  dtype: D,
  offset?: readonly number[],
): TypedArray<D> {
  if (dtypeOfData(from) === dtype && !offset) return from as TypedArray<D>;
  const to = allocate(dtype, from.length);
  for (let i = 0; i < from.length; i++) {
    const value = Number(from[i]) - (offset ? offset[i % offset.length] : 0);
    const isRounded = typeof from[i] === 'bigint' && isFloat(dtype) && !Number.isSafeInteger(value);
    if (isRounded || !holds(dtype, value))
      throw new UsageError(`${name} holds ${from[i]}, which does not fit ${dtype}.`);
    to[i] = value;
  }
  return to;
}

/** Nests leaves by their paths. A single leaf with the empty path stands alone. */
export function nest<Leaf = Values>(leaves: readonly (readonly [Path, Leaf])[]): Leaf {
  return leaves[0][0].length === 0 ? leaves[0][1] : (treeFrom(leaves) as Leaf);
}
