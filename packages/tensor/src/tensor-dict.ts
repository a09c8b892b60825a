import { joinAlong, takeAlong } from './axes.js';
import { UsageError } from './errors.js';
import { cloneArray, describeArray, isNdArray, type NdArray } from './ndarray.js';
import { checkNumber, unknownName } from './options.js';
import { checkShape, formatShape, sameShape, sizeOf, startsWith, type Shape } from './shape.js';
import { entryAt, formatPath, leavesOf, mapFields, setEntry, treeFrom, type Fields, type Path } from './tree.js';

/** Every path into the record `F`. Below six levels any keys are accepted. */
export type PathOf<F, Above extends unknown[] = []> = F extends NdArray
  ? never
  : string extends keyof F
    ? Path
    : Above['length'] extends 6
      ? Path
      : {
          [K in keyof F & string]: readonly [K] | readonly [K, ...PathOf<NonNullable<F[K]>, [...Above, K]>];
        }[keyof F & string];

/** A top-level key of `F`, or a path into it. */
export type KeyOf<F> = (keyof F & string) | PathOf<F>;

type AsPath<K> = K extends string ? readonly [K] : K;
type Below<P, K> = P extends readonly [K, ...infer Rest] ? Rest : never;
type At<F, P> = P extends readonly [infer K extends keyof F, ...infer Rest]
  ? At<F[K], Rest>
  : P extends readonly []
    ? F
    : NdArray | Fields;
type Selected<F, P> = string extends keyof F
  ? F
  : {
      [K in keyof F as [Below<P, K>] extends [never] ? never : K]: [] extends Below<P, K>
        ? F[K]
        : Selected<F[K], Below<P, K>>;
    };
type Excluded<F, P> = string extends keyof F
  ? F
  : {
      [K in keyof F as [] extends Below<P, K> ? never : K]: [Below<P, K>] extends [never]
        ? F[K]
        : Excluded<F[K], Below<P, K>>;
    };

const PRINTED_VALUES = 6;

/**
 * A nested record of arrays that share their leading (batch) axes. Its structure never changes: every method returns
 * a new TensorDict, and says whether that shares memory with this one.
 *
 * @example
 * const batch = new TensorDict({ action: zeros([8], 'int32'), next: { reward: zeros([8, 1]) } }, [8]);
 * batch.fields.next.reward.data[0] = 1;
 */
export class TensorDict<F = Fields> {
  /** The arrays, by key. */
  readonly fields: F;
  /** The leading axes that every array has. */
  readonly batchShape: Shape;

  /** Wraps `fields` without copying the arrays. */
  constructor(fields: F, batchShape: Shape) {
    this.fields = fields;
    this.batchShape = checkShape('TensorDict', batchShape);
    if (fits(fields, batchShape)) return;
    for (const [path, { shape, data }] of this.leaves()) {
      const what = `TensorDict: ${formatPath(path)} is ${formatShape(shape)}`;
      if (data.length !== sizeOf(shape)) throw new UsageError(`${what} but holds ${data.length} values.`);
      if (!startsWith(shape, batchShape)) {
        throw new UsageError(`${what}, which does not start with the batch shape ${formatShape(batchShape)}.`);
      }
    }
  }

  /** Joins dicts of one structure along a new batch axis. Copies. */
  static stack<F>(dicts: readonly TensorDict<F>[], axis = 0): TensorDict<F> {
    const widened = dicts.map((dict) => {
      checkNumber('TensorDict.stack', 'axis', axis, { min: 0, max: dict.batchShape.length, integer: true });
      return dict.reshape(dict.batchShape.toSpliced(axis, 0, 1));
    });
    return join('TensorDict.stack', widened, axis);
  }

  /** Joins dicts of one structure along an existing batch axis. Copies. */
  static concatenate<F>(dicts: readonly TensorDict<F>[], axis = 0): TensorDict<F> {
    return join('TensorDict.concatenate', dicts, axis);
  }

  /** Splits joined keys such as `next.reward` into nested ones. Shares memory. */
  static unflatten(arrays: Readonly<Record<string, NdArray>>, batchShape: Shape, separator = '.'): TensorDict {
    const leaves = Object.entries(arrays).map(([key, array]) => [key.split(separator), array] as const);
    return new TensorDict(treeFrom(leaves), batchShape);
  }

  /** The number of rows: the product of the batch shape. */
  get size(): number {
    return sizeOf(this.batchShape);
  }

  /** The array or record at a key or path. A missing one is an error. */
  get<const K extends KeyOf<F>>(key: K): At<F, AsPath<K>> {
    return entryAt(this.fields, this.existing('get', key)) as At<F, AsPath<K>>;
  }

  /** Whether there is an array or record at a key or path. */
  has(key: string | Path): boolean {
    return entryAt(this.fields, typeof key === 'string' ? [key] : key) !== undefined;
  }

  /** Every array with its path, depth first. */
  leaves(): [Path, NdArray][] {
    return leavesOf(this.fields as Fields);
  }

  /** The arrays under joined keys. Keys that would collide are an error. Shares memory. */
  flatten(separator = '.'): Record<string, NdArray> {
    const leaves = this.leaves().map(([path, array]) => [[path.join(separator)], array] as const);
    return treeFrom(leaves) as Record<string, NdArray>;
  }

  /** Adds or replaces top-level entries. Shares memory. */
  with<G extends object>(fields: G): TensorDict<Omit<F, keyof G> & G> {
    return new TensorDict({ ...this.fields, ...fields }, this.batchShape);
  }

  /** Keeps only these keys or paths. Shares memory. */
  select<const K extends KeyOf<F>>(...keys: K[]): TensorDict<Selected<F, AsPath<K>>> {
    const paths = keys.map((key) => this.existing('select', key));
    return new TensorDict(filter(this.fields as Fields, paths, true) as Selected<F, AsPath<K>>, this.batchShape);
  }

  /** Drops these keys or paths. Shares memory. */
  exclude<const K extends KeyOf<F>>(...keys: K[]): TensorDict<Excluded<F, AsPath<K>>> {
    const paths = keys.map((key) => this.existing('exclude', key));
    return new TensorDict(filter(this.fields as Fields, paths, false) as Excluded<F, AsPath<K>>, this.batchShape);
  }

  /** Picks along a batch axis: one index removes the axis, a list keeps it. Negative indices count back. Copies. */
  index(indices: number | ArrayLike<number>, axis = 0): TensorDict<F> {
    const length = this.lengthOf('TensorDict.index', axis);
    if (typeof indices === 'number') return this.index([indices], axis).reshape(this.batchShape.toSpliced(axis, 1));
    const range = { min: -length, below: length, integer: true };
    const rows = Array.from(indices, (row) => (checkNumber('TensorDict.index', 'index', row, range) + length) % length);
    return this.map((array) => takeAlong(array, rows, axis), this.batchShape.with(axis, rows.length));
  }

  /** The entries from `start` up to `end` along a batch axis, counted as `Array.slice` does. Copies. */
  slice(start: number, end?: number, axis = 0): TensorDict<F> {
    const rows = Array.from({ length: this.lengthOf('TensorDict.slice', axis) }, (_, row) => row);
    return this.index(rows.slice(start, end), axis);
  }

  /** Gives the rows another batch shape, in which one length may be −1. Shares memory. */
  reshape(batchShape: Shape): TensorDict<F> {
    const free = batchShape.indexOf(-1);
    const shape = free < 0 ? batchShape : batchShape.with(free, this.size / -sizeOf(batchShape));
    if (sizeOf(shape) !== this.size || !shape.every((length) => Number.isInteger(length) && length >= 0)) {
      throw new UsageError(
        `TensorDict.reshape: ${formatShape(this.batchShape)} cannot become ${formatShape(batchShape)}.`,
      );
    }
    const rank = this.batchShape.length;
    return this.map((array) => ({ ...array, shape: [...shape, ...array.shape.slice(rank)] }), shape);
  }

  /** A copy that shares no memory. */
  clone(): TensorDict<F> {
    return this.map(cloneArray, this.batchShape);
  }

  /** The keys, with each array's dtype, shape and first values. */
  toString(): string {
    return `TensorDict ${formatShape(this.batchShape)} ${print(this.fields as Fields, '')}`;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  private map(change: (array: NdArray) => NdArray, batchShape: Shape): TensorDict<F> {
    return new TensorDict(mapFields(this.fields as Fields, change) as F, batchShape);
  }

  private lengthOf(where: string, axis: number): number {
    return this.batchShape[checkNumber(where, 'axis', axis, { min: 0, below: this.batchShape.length, integer: true })];
  }

  private existing(method: string, key: unknown): Path {
    const path = typeof key === 'string' ? [key] : (key as Path);
    if (this.has(path)) return path;
    const known = this.leaves().map(([leaf]) => formatPath(leaf));
    const advice = path.some((part) => part.includes('.')) ? " Give a nested key as a list: ['next', 'reward']." : '';
    throw new UsageError(`TensorDict.${method}: ${unknownName('key', path.join('.'), known)}${advice}`);
  }
}

/** A TensorDict of arrays that are known to fit, such as some of another's, made without the constructor's checks. */
export function uncheckedDict<F>(fields: F, batchShape: Shape): TensorDict<F> {
  const dict = Object.create(TensorDict.prototype) as { fields: F; batchShape: Shape };
  dict.fields = fields;
  dict.batchShape = batchShape;
  return dict as TensorDict<F>;
}

/** The constructor's check without the paths that a message needs, since batches are made in hot loops. */
function fits(entry: unknown, batchShape: Shape): boolean {
  if (typeof entry !== 'object' || entry === null || Array.isArray(entry) || ArrayBuffer.isView(entry)) return false;
  if (isNdArray(entry)) return startsWith(entry.shape, batchShape) && entry.data.length === sizeOf(entry.shape);
  for (const key in entry) if (!fits((entry as Fields)[key], batchShape)) return false;
  return true;
}

function filter(fields: Fields, paths: readonly Path[], keep: boolean): Fields {
  const result: Record<string, Fields[string]> = {};
  for (const [key, entry] of Object.entries(fields)) {
    const below = paths.filter((path) => path[0] === key).map((path) => path.slice(1));
    const named = below.some((path) => path.length === 0);
    if (below.length > 0 && !named) setEntry(result, key, filter(entry as Fields, below, keep));
    else if (named === keep) setEntry(result, key, entry);
  }
  return result;
}

function join<F>(where: string, dicts: readonly TensorDict<F>[], axis: number): TensorDict<F> {
  if (dicts.length === 0) throw new UsageError(`${where}: give at least one TensorDict.`);
  const [{ batchShape, fields }] = dicts;
  checkNumber(where, 'axis', axis, { min: 0, below: batchShape.length, integer: true });
  const missing = (path: Path): UsageError => new UsageError(`${where}: only some have the array ${formatPath(path)}.`);
  for (const dict of dicts) {
    if (!sameShape(dict.batchShape.toSpliced(axis, 1), batchShape.toSpliced(axis, 1))) {
      throw new UsageError(
        `${where}: batch shapes ${formatShape(batchShape)} and ${formatShape(dict.batchShape)} differ.`,
      );
    }
    for (const [path] of dict.leaves()) if (!isNdArray(entryAt(fields, path))) throw missing(path);
  }
  const joined = mapFields(fields as Fields, (_, path) => {
    const arrays = dicts.map((dict) => entryAt(dict.fields, path));
    if (!arrays.every(isNdArray)) throw missing(path);
    return joinAlong(`${where}: ${formatPath(path)}`, arrays, axis);
  });
  const length = dicts.reduce((sum, dict) => sum + dict.batchShape[axis], 0);
  return new TensorDict(joined as F, batchShape.with(axis, length));
}

function print(entry: Fields[string], indent: string): string {
  if (isNdArray(entry)) {
    const values = Array.from(entry.data.subarray(0, PRINTED_VALUES), (value) =>
      Number.isInteger(value) ? String(value) : String(Number(value.toPrecision(4))),
    );
    if (entry.data.length > PRINTED_VALUES) values.push('…');
    return `${describeArray(entry)} ${values.join(', ')}`.trimEnd();
  }
  const lines = Object.entries(entry).map(([key, child]) => `${formatPath([key])}: ${print(child, `${indent}  `)}`);
  return `{${lines.map((line) => `\n${indent}  ${line}`).join('')}\n${indent}}`;
}
