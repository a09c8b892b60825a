import { isNdArray, TensorDict, UsageError } from '@rl/tensor';
import type { DType, Fields, NdArray, Path, Shape, Spec, StateValue, TypedArray } from '@rl/tensor';
import { allocate, bytesPerElement, checkChoice, checkShape, describeArray, DTYPES } from '@rl/tensor/internal';
import { entryAt, formatPath, isRecord, isSpec, leafSpecs, leavesOf } from '@rl/tensor/internal';
import { sizeOf, StateReader, treeFrom } from '@rl/tensor/internal';

/** One array of a row. */
export interface Leaf {
  readonly path: Path;
  readonly dtype: DType;
  /** Without the batch axes. */
  readonly shape: Shape;
}

export const bytesPerRow = ({ dtype, shape }: Pick<Leaf, 'dtype' | 'shape'>): number =>
  sizeOf(shape) * bytesPerElement(dtype);

/** The keys, dtypes and shapes that every row has. It turns records into flat lists of arrays, and back. */
export class Layout {
  readonly leaves: readonly Leaf[];
  /** The number of elements that each leaf has in one row. */
  readonly widths: readonly number[];

  constructor(leaves: readonly Leaf[]) {
    this.leaves = leaves;
    this.widths = leaves.map(({ shape }) => sizeOf(shape));
  }

  static ofSpec(where: string, spec: Spec): Layout {
    if (!isSpec(spec) || spec.kind !== 'composite') throw new UsageError(`${where}: spec must come from composite().`);
    return new Layout(leafSpecs(spec).map(([path, { dtype, shape }]) => ({ path, dtype, shape })));
  }

  static ofBatch(fields: Fields, batchShape: Shape): Layout {
    const leaves = leavesOf(fields);
    return new Layout(
      leaves.map(([path, { dtype, shape }]) => ({ path, dtype, shape: shape.slice(batchShape.length) })),
    );
  }

  /** The inverse of {@link toState}. */
  static ofState(owner: string, state: readonly StateValue[]): Layout {
    const leaves = state.map((entry): Leaf => {
      const saved = new StateReader(owner, entry, ['path', 'dtype', 'shape']);
      const path = saved.list('path').map(String);
      const dtype = checkChoice(owner, 'dtype', saved.string('dtype'), DTYPES);
      return { path, dtype, shape: checkShape(owner, saved.list('shape')) };
    });
    treeFrom(leaves.map((leaf) => [leaf.path, leaf]));
    return new Layout(leaves);
  }

  toState(): StateValue[] {
    return this.leaves.map(({ path, dtype, shape }) => ({ path: [...path], dtype, shape: [...shape] }));
  }

  /** The data of every leaf, in order. A missing, extra or misshapen key is an error that names it. */
  dataOf(where: string, fields: unknown, batchShape: Shape): TypedArray[] {
    const { leaves, widths } = this;
    const rows = sizeOf(batchShape);
    const data = new Array<TypedArray>(leaves.length);
    for (let i = 0; i < leaves.length; i++) {
      const array = entryAt(fields, leaves[i].path);
      if (!isNdArray(array) || !matches(array, leaves[i], batchShape) || array.data.length !== rows * widths[i]) {
        throw misfit(where, leaves[i], array, batchShape);
      }
      data[i] = array.data;
    }
    if (countLeaves(fields) !== leaves.length) {
      const known = new Set(leaves.map(({ path }) => formatPath(path)));
      const extra = leavesOf(fields as Fields).filter(([path]) => !known.has(formatPath(path)));
      throw new UsageError(
        `${where}: ${extra.map(([path]) => formatPath(path)).join(', ')} is not among the keys of the stored rows ` +
          `(${[...known].join(', ')}). Drop it with exclude().`,
      );
    }
    return data;
  }

  /** Arrays of zeros for this many rows. */
  allocate(rows: number): TypedArray[] {
    return this.leaves.map(({ dtype }, i) => allocate(dtype, rows * this.widths[i]));
  }

  /** The inverse of {@link dataOf}. Shares memory. */
  batchOf(data: readonly TypedArray[], batchShape: Shape): TensorDict {
    const arrays = this.leaves.map(({ path, dtype, shape }, i): [Path, NdArray] => {
      return [path, { shape: [...batchShape, ...shape], dtype, data: data[i] }];
    });
    return new TensorDict(treeFrom(arrays), batchShape);
  }
}

/** Whether a value is a TensorDict, also one from another copy of its package or one that crossed a thread. */
export function isBatch(value: unknown): value is TensorDict {
  return isRecord(value) && isRecord(value.fields) && Array.isArray(value.batchShape);
}

const TAGS: Record<DType, string> = {
  float32: 'Float32Array',
  float64: 'Float64Array',
  int32: 'Int32Array',
  uint8: 'Uint8Array',
  bool: 'Uint8Array',
};

function matches({ dtype, shape, data }: NdArray, leaf: Leaf, batchShape: Shape): boolean {
  const rank = batchShape.length;
  if (dtype !== leaf.dtype || shape.length !== rank + leaf.shape.length) return false;
  for (let axis = 0; axis < shape.length; axis++) {
    if (shape[axis] !== (axis < rank ? batchShape[axis] : leaf.shape[axis - rank])) return false;
  }
  return data[Symbol.toStringTag] === TAGS[dtype];
}

function countLeaves(entry: unknown): number {
  if (isNdArray(entry) || !isRecord(entry)) return 1;
  let count = 0;
  for (const key in entry) count += countLeaves(entry[key]);
  return count;
}

function misfit(where: string, leaf: Leaf, found: unknown, batchShape: Shape): UsageError {
  const wanted = describeArray({ dtype: leaf.dtype, shape: [...batchShape, ...leaf.shape] });
  let got = found === undefined ? 'is missing' : 'is not an NdArray';
  if (isNdArray(found)) {
    got = `is ${describeArray(found)}`;
    if (got === `is ${wanted}`) got = `holds ${found.data.length} values in a ${found.data[Symbol.toStringTag]}`;
  }
  return new UsageError(`${where}: ${formatPath(leaf.path)} ${got}, but the stored rows need ${wanted} there.`);
}
