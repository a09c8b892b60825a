import { isNdArray, TensorDict, UsageError } from '@rl/tensor';
import type { DType, Fields, NdArray, Path, Shape, Spec, StateValue, Tree, TypedArray } from '@rl/tensor';
import { allocate, checkChoice, checkShape, describeArray, DTYPES } from '@rl/tensor/internal';
import { entryAt, formatPath, isRecord, isSpec, leafSpecs, leavesOf } from '@rl/tensor/internal';
import { setEntry, sizeOf, StateReader, treeFrom, viewOf } from '@rl/tensor/internal';
import { bytesPerRow, type ColumnType } from './table.js';

const LARGEST_PACKED_BYTES = 2 ** 14;

/** One array of a row. */
export interface Leaf {
  readonly path: Path;
  readonly dtype: DType;
  /** Without the batch axes. */
  readonly shape: Shape;
}

/** The keys of a record, each with its column or with a further record. */
type Branch = readonly (readonly [string, number | Branch])[];

const branchOf = (tree: Tree<number>): Branch =>
  Object.entries(tree).map(([key, entry]) => [key, typeof entry === 'number' ? entry : branchOf(entry)]);

/** The keys, dtypes and shapes that every row has. It turns records into flat lists of arrays, and back. */
export class Layout {
  readonly leaves: readonly Leaf[];
  /** The column that holds each leaf. */
  readonly types: readonly ColumnType[];
  private readonly rowBytes: readonly number[];
  private readonly root: Branch;
  private readonly columns: Tree<number>;

  constructor(leaves: readonly Leaf[]) {
    this.leaves = leaves;
    if (leaves.length === 0) throw new UsageError('A row must hold at least one array, but this record is empty.');
    this.types = leaves.map(({ dtype, shape }) => ({ dtype, width: sizeOf(shape) }));
    this.rowBytes = this.types.map((type) => bytesPerRow([type]));
    this.columns = treeFrom(leaves.map(({ path }, column) => [path, column]));
    this.root = branchOf(this.columns);
  }

  static ofSpec(where: string, spec: Spec): Layout {
    if (!isSpec(spec) || spec.kind !== 'composite') throw new UsageError(`${where}: spec must come from composite().`);
    return Layout.sorted(leafSpecs(spec).map(([path, { dtype, shape }]) => ({ path, dtype, shape })));
  }

  static ofBatch(fields: Fields, batchShape: Shape): Layout {
    const leaves = leavesOf(fields);
    return Layout.sorted(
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
    return Layout.sorted(leaves);
  }

  /** Columns are in the order of their paths, so that files and snapshots do not depend on the order of the keys. */
  private static sorted(leaves: Leaf[]): Layout {
    return new Layout(leaves.sort((a, b) => (JSON.stringify(a.path) < JSON.stringify(b.path) ? -1 : 1)));
  }

  toState(): StateValue[] {
    return this.leaves.map(({ path, dtype, shape }) => ({ path: [...path], dtype, shape: [...shape] }));
  }

  /** The column of the leaf at a path, if there is one. */
  columnOf(path: Path): number | undefined {
    const entry = entryAt(this.columns, path);
    return typeof entry === 'number' ? entry : undefined;
  }

  /** Like {@link columnOf}, for a key that must have one number in each row. */
  scalarColumnOf(path: Path): number | undefined {
    const column = this.columnOf(path);
    if (column === undefined || this.types[column].width === 1) return column;
    throw new UsageError(
      `${formatPath(path)} must be one number a row, but it is ${describeArray(this.leaves[column])}.`,
    );
  }

  /** This layout with these leaves added, or put in place of those at the same paths. */
  with(...added: Leaf[]): Layout {
    const leaves = [...this.leaves];
    for (const leaf of added) leaves[this.columnOf(leaf.path) ?? leaves.length] = leaf;
    return new Layout(leaves);
  }

  /** Throws, naming a key, unless `other` has the same leaves, in any order. */
  checkSame(where: string, other: Layout): void {
    this.dataOf(where, other.batchOf(other.allocate(0), [0]).fields, [0]);
  }

  /** The data of every leaf, in order. A missing, extra or misshapen key is an error that names it. */
  dataOf(where: string, fields: unknown, batchShape: Shape): TypedArray[] {
    const { leaves, types } = this;
    const rows = sizeOf(batchShape);
    const data = new Array<TypedArray>(leaves.length);
    for (let i = 0; i < leaves.length; i++) {
      const array = entryAt(fields, leaves[i].path);
      if (!isNdArray(array) || !matches(array, leaves[i], batchShape) || array.data.length !== rows * types[i].width) {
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

  /** Arrays of zeros for this many rows. Small ones share one `ArrayBuffer`, since making one costs a microsecond. */
  allocate(rows: number): TypedArray[] {
    const { types, rowBytes } = this;
    const packed = (column: number): number => {
      const bytes = rows * rowBytes[column];
      return bytes <= LARGEST_PACKED_BYTES ? (bytes + 7) & ~7 : 0;
    };
    let end = 0;
    for (let column = 0; column < types.length; column++) end += packed(column);
    const buffer = new ArrayBuffer(end);
    return types.map(({ dtype, width }, column) => {
      if (packed(column) === 0) return allocate(dtype, rows * width);
      return viewOf(dtype, buffer, (end -= packed(column)), rows * width);
    });
  }

  /** The inverse of {@link dataOf}. Shares memory. */
  batchOf(data: readonly TypedArray[], batchShape: Shape): TensorDict {
    const build = (branch: Branch): Fields => {
      const record: Record<string, Fields[string]> = {};
      for (const [key, entry] of branch) {
        if (typeof entry !== 'number') setEntry<Fields[string]>(record, key, build(entry));
        else {
          const { shape, dtype } = this.leaves[entry];
          setEntry<Fields[string]>(record, key, { shape: [...batchShape, ...shape], dtype, data: data[entry] });
        }
      }
      return record;
    };
    return new TensorDict(build(this.root), batchShape);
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
