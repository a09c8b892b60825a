import type { DType, Fields, Path, Shape } from '@rl/tensor';
import { bytesPerElement, leafSpecs, sizeOf, treeFrom, viewOf } from '@rl/tensor/internal';
import type { CompositeSpec } from '@rl/tensor';
import type { Share } from './shares.js';

const CACHE_LINE = 64;

/** Where the arrays of a record lie in one block of memory. */
export interface BlockLayout {
  readonly bytes: number;
  readonly arrays: readonly { path: Path; dtype: DType; shape: Shape; offset: number }[];
}

/** Lays out `spec.zeros(batchShape)`. */
export function blockLayout(spec: CompositeSpec, batchShape: Shape): BlockLayout {
  let bytes = 0;
  const arrays = leafSpecs(spec).map(([path, { dtype, shape }]) => {
    const array = { path, dtype, shape: [...batchShape, ...shape], offset: bytes };
    bytes += Math.ceil((sizeOf(array.shape) * bytesPerElement(dtype)) / CACHE_LINE) * CACHE_LINE;
    return array;
  });
  return { bytes, arrays };
}

/** Views of a block's arrays: whole, or of one share of their first axis. */
export function fieldsIn(memory: ArrayBufferLike, { arrays }: BlockLayout, share?: Share): Fields {
  return treeFrom(
    arrays.map(({ path, dtype, shape, offset }) => {
      const { first, size } = share ?? { first: 0, size: shape[0] };
      const width = sizeOf(shape.slice(1));
      const data = viewOf(dtype, memory, offset + first * width * bytesPerElement(dtype), size * width);
      return [path, { shape: shape.with(0, size), dtype, data }];
    }),
  );
}
