import { binary, bounded, categorical, composite, multiCategorical, unbounded } from '@rl/tensor';
import type { DType, LeafSpec, Path, Shape, Spec, Tree, TypedArray } from '@rl/tensor';
import { bytesPerElement, entryAt, isSpec, sizeOf, treeFrom, viewOf } from '@rl/tensor/internal';

/** One array of a space, as python/rl_bridge/spaces.py describes it. */
export interface Leaf {
  readonly path: Path;
  readonly shape: Shape;
  readonly dtype: DType;
  /** Each element is an index from 0 to `high`. */
  readonly isChoice: boolean;
  /** One bound for each element, or one for all. Null is infinite. */
  readonly low: readonly (number | null)[];
  readonly high: readonly (number | null)[];
}

const ALIGNMENT = 8;

function leafSpec({ shape, dtype, isChoice, low, high }: Leaf): LeafSpec {
  if (dtype === 'bool') return binary({ shape });
  if (isChoice) {
    const counts = Array.from({ length: sizeOf(shape) }, (_, i) => high[i % high.length]! + 1);
    return shape.length === 0 ? categorical(counts[0]) : multiCategorical(counts);
  }
  if ([...low, ...high].every((bound) => bound === null)) return unbounded({ shape, dtype });
  const limit = (bounds: Leaf['low'], infinite: number): number | number[] =>
    bounds.length === 1 ? (bounds[0] ?? infinite) : bounds.map((bound) => bound ?? infinite);
  return bounded({ shape, dtype, low: limit(low, -Infinity), high: limit(high, Infinity) });
}

/** A lone value for the empty path, and otherwise nested records. */
function nest<T>(leaves: readonly Leaf[], values: readonly T[]): T | Tree<T> {
  return leaves[0]?.path.length === 0 ? values[0] : treeFrom(leaves.map(({ path }, i) => [path, values[i]]));
}

function asSpec(tree: LeafSpec | Tree<LeafSpec>): Spec {
  if (isSpec(tree)) return tree;
  return composite(Object.fromEntries(Object.entries(tree).map(([key, entry]) => [key, asSpec(entry)])));
}

export function specOf(leaves: readonly Leaf[]): Spec {
  return asSpec(nest(leaves, leaves.map(leafSpec)));
}

/** Room for one value of a space, as it crosses the pipe: the arrays in order, each padded to a multiple of 8 bytes. */
export class Packed {
  readonly bytes: Uint8Array;
  /** The arrays, as views of `bytes`. */
  readonly value: TypedArray | Tree<TypedArray>;
  private readonly arrays: TypedArray[];

  /** @param start - The bytes that come before the value. */
  constructor(
    private readonly leaves: readonly Leaf[],
    start = 0,
  ) {
    const offsets = [start];
    for (const { shape, dtype } of leaves) {
      offsets.push(offsets.at(-1)! + Math.ceil((sizeOf(shape) * bytesPerElement(dtype)) / ALIGNMENT) * ALIGNMENT);
    }
    this.bytes = new Uint8Array(offsets.at(-1)!);
    this.arrays = leaves.map(({ shape, dtype }, i) => viewOf(dtype, this.bytes.buffer, offsets[i], sizeOf(shape)));
    this.value = nest(leaves, this.arrays);
  }

  /** Copies a value in, whose leaves are numbers or flat arrays. Returns `bytes`. */
  write(value: unknown): Uint8Array {
    this.leaves.forEach(({ path }, i) => {
      const entry = entryAt(value, path) as number | ArrayLike<number>;
      if (typeof entry === 'number') this.arrays[i][0] = entry;
      else this.arrays[i].set(entry);
    });
    return this.bytes;
  }
}
