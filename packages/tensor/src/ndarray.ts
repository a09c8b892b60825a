import { allocate, DTYPES, dtypeOfData, holds, isFloat, type DType, type TypedArray } from './dtype.js';
import { UsageError } from './errors.js';
import { checkChoice, checkOptions } from './options.js';
import { checkShape, formatShape, sizeOf, type Shape } from './shape.js';

/** A row-major array with a shape and a dtype. It is plain data, so it can be posted to a worker. */
export interface NdArray<D extends DType = DType> {
  readonly shape: Shape;
  readonly dtype: D;
  readonly data: TypedArray<D>;
}

/** A number, or lists of them nested to any depth. */
export type NestedValues = number | boolean | bigint | ArrayLike<NestedValues>;

/** Whether a value has the form of an {@link NdArray}, also one from another thread or realm. */
export function isNdArray(value: unknown): value is NdArray {
  if (typeof value !== 'object' || value === null) return false;
  const { data, shape, dtype } = value as NdArray;
  return ArrayBuffer.isView(data) && Array.isArray(shape) && typeof dtype === 'string';
}

/** An array of zeros; float32 unless a dtype is given. */
export function zeros<D extends DType = 'float32'>(shape: Shape, dtype: D = 'float32' as D): NdArray<D> {
  checkChoice('zeros', 'dtype', dtype, DTYPES);
  return { shape: [...checkShape('zeros', shape)], dtype, data: allocate(dtype, sizeOf(shape)) };
}

function isList(value: unknown): value is ArrayLike<NestedValues> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** Converts one element, or returns undefined if it would change by more than a float's rounding. */
function convert(value: unknown, dtype: DType, exact: boolean): number | undefined {
  if (typeof value !== 'number' && typeof value !== 'boolean' && typeof value !== 'bigint') return undefined;
  const number = Number(value);
  if (typeof value === 'bigint' && !Number.isSafeInteger(number)) return undefined;
  if ((exact || typeof value === 'bigint') && dtype === 'float32' && Math.fround(number) !== number) return undefined;
  return holds(dtype, number) ? number : undefined;
}

/**
 * Copies numbers, nested lists or a typed array into a new array. A value that the dtype cannot hold is an error, so
 * 64-bit integers (`bigint`) are kept exactly or refused.
 *
 * @param options.dtype - Defaults to a typed array's own type, and otherwise to float32.
 * @param options.shape - Defaults to the nesting of `values`.
 */
export function ndarray(values: Float64Array, options?: { shape?: Shape }): NdArray<'float64'>;
export function ndarray(values: Int32Array, options?: { shape?: Shape }): NdArray<'int32'>;
export function ndarray(values: Uint8Array, options?: { shape?: Shape }): NdArray<'uint8'>;
export function ndarray<D extends DType = 'float32'>(
  values: NestedValues,
  options?: { shape?: Shape; dtype?: D },
): NdArray<D>;
export function ndarray(values: NestedValues, options: { shape?: Shape; dtype?: DType } = {}): NdArray {
  checkOptions('ndarray', options, ['shape', 'dtype']);
  const nesting: number[] = [];
  for (let level = values; isList(level); level = level[0]) nesting.push(level.length);
  const result = zeros(options.shape ?? nesting, options.dtype ?? dtypeOfData(values) ?? 'float32');
  if (result.data.length !== sizeOf(nesting)) {
    throw new UsageError(`ndarray: ${sizeOf(nesting)} values do not fill the shape ${formatShape(result.shape)}.`);
  }
  let next = 0;
  const copy = (level: NestedValues, depth: number): void => {
    if (depth === nesting.length) {
      const value = convert(level, result.dtype, false);
      if (value === undefined) throw new UsageError(`ndarray: ${result.dtype} cannot hold ${level} (element ${next}).`);
      result.data[next++] = value;
    } else if (isList(level) && level.length === nesting[depth]) {
      for (let i = 0; i < level.length; i++) copy(level[i], depth + 1);
    } else {
      throw new UsageError(`ndarray: every list at depth ${depth} must have ${nesting[depth]} entries.`);
    }
  };
  copy(values, 0);
  return result;
}

/** Copies an array into another dtype. Floats may round; an integer that would change is an error. */
export function cast<D extends DType>(array: NdArray, dtype: D): NdArray<D> {
  const result = zeros(array.shape, dtype);
  const exact = !isFloat(array.dtype);
  for (let i = 0; i < array.data.length; i++) {
    const value = convert(array.data[i], dtype, exact);
    if (value === undefined) throw new UsageError(`cast: ${dtype} cannot hold ${array.data[i]} (element ${i}).`);
    result.data[i] = value;
  }
  return result;
}

/** A copy that shares no memory with the original. */
export function cloneArray<D extends DType>(array: NdArray<D>): NdArray<D> {
  const data = allocate(array.dtype, array.data.length);
  data.set(array.data);
  return { shape: array.shape, dtype: array.dtype, data };
}

/** `float32 [2, 3]` */
export function describeArray({ dtype, shape }: { dtype: string; shape: Shape }): string {
  return `${dtype} ${formatShape(shape)}`;
}
