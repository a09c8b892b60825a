interface DataByType {
  float32: Float32Array;
  float64: Float64Array;
  int32: Int32Array;
  uint8: Uint8Array;
  bool: Uint8Array;
}

/** An element type. `bool` is stored as one byte, 0 or 1. */
export type DType = keyof DataByType;

/** The typed array that holds elements of a dtype. */
export type TypedArray<D extends DType = DType> = DataByType[D];

const ARRAY_TYPES = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  uint8: Uint8Array,
  bool: Uint8Array,
} as const;

export const DTYPES = Object.keys(ARRAY_TYPES) as readonly DType[];

export function bytesPerElement(dtype: DType): number {
  return ARRAY_TYPES[dtype].BYTES_PER_ELEMENT;
}

export function isFloat(dtype: DType): boolean {
  return dtype === 'float32' || dtype === 'float64';
}

/** A new typed array of zeros. */
export function allocate<D extends DType>(dtype: D, length: number): TypedArray<D> {
  return new ARRAY_TYPES[dtype](length) as TypedArray<D>;
}

/** A typed array over existing memory. */
export function viewOf<D extends DType>(
  dtype: D,
  buffer: ArrayBufferLike,
  byteOffset: number,
  length: number,
): TypedArray<D> {
  return new ARRAY_TYPES[dtype](buffer as ArrayBuffer, byteOffset, length) as TypedArray<D>;
}

/** The bytes behind a typed array, not copied. */
export function bytesOf(data: ArrayBufferView): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

/** The dtype of a typed array, if it has one. Goes by the tag, since `instanceof` fails for another realm's arrays. */
export function dtypeOfData(data: unknown): DType | undefined {
  if (!ArrayBuffer.isView(data)) return undefined;
  const tag = (data as TypedArray)[Symbol.toStringTag];
  return DTYPES.find((dtype) => ARRAY_TYPES[dtype].name === tag);
}

/** Whether a dtype holds `value`: exactly for the integer types, and up to rounding for the floats. */
export function holds(dtype: DType, value: number): boolean {
  switch (dtype) {
    case 'float64':
      return true;
    case 'float32':
      return Number.isFinite(Math.fround(value)) || !Number.isFinite(value);
    case 'int32':
      return (value | 0) === value;
    case 'uint8':
      return (value & 255) === value;
    case 'bool':
      return value === 0 || value === 1;
  }
}
