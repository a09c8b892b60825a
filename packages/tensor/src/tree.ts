import { UsageError } from './errors.js';
import { isNdArray, type NdArray } from './ndarray.js';

/** The keys that lead from the root of a nested record to one entry. */
export type Path = readonly string[];

/** A nested record whose leaves are of one type. */
export interface Tree<Leaf> {
  readonly [key: string]: Leaf | Tree<Leaf>;
}

/** A nested record of arrays. */
export type Fields = Tree<NdArray>;

/** A path for a message: `next.reward`, with odd keys in quotes. */
export function formatPath(path: Path): string {
  return path.map((key) => (/^[\w$-]+$/.test(key) ? key : JSON.stringify(key))).join('.') || '(root)';
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

/** Sets an own property, also one named `__proto__`. */
export function setEntry<T>(record: Record<string, T>, key: string, value: T): void {
  if (key !== '__proto__') record[key] = value;
  else Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
}

/** The entry at a path, or undefined. */
export function entryAt(tree: unknown, path: Path): unknown {
  let entry = tree;
  for (let i = 0; i < path.length; i++) {
    if (!isRecord(entry) || isNdArray(entry) || !Object.hasOwn(entry, path[i])) return undefined;
    entry = entry[path[i]];
  }
  return entry;
}

/** A record of the same structure with every array replaced. */
export function mapFields<T>(fields: Fields, change: (array: NdArray, path: Path) => T, prefix: Path = []): Tree<T> {
  const result: Record<string, T | Tree<T>> = {};
  for (const key of Object.keys(fields)) {
    const entry = fields[key];
    const path = [...prefix, key];
    if (!isRecord(entry)) {
      throw new UsageError(`${formatPath(path)} must be an NdArray or a record of them; wrap values in ndarray().`);
    }
    setEntry(result, key, isNdArray(entry) ? change(entry, path) : mapFields(entry, change, path));
  }
  return result;
}

/** A record of the same arrays in which nothing can be added, removed or replaced, at any depth. */
export function frozenFields<F extends object>(fields: F): F {
  const entries = Object.entries(fields).map(([key, entry]) => [key, isNdArray(entry) ? entry : frozenFields(entry)]);
  return Object.freeze(Object.fromEntries(entries)) as F;
}

/** Whether a value is such a record. Its arrays then need finding and checking only once. */
export function isFrozenFields(value: unknown): boolean {
  if (!isRecord(value) || !Object.isFrozen(value)) return false;
  return Object.values(value).every((entry) => isNdArray(entry) || isFrozenFields(entry));
}

/** Every array with its path, depth first. */
export function leavesOf(fields: Fields): [Path, NdArray][] {
  const leaves: [Path, NdArray][] = [];
  mapFields(fields, (array, path) => leaves.push([path, array]));
  return leaves;
}

/** Builds a nested record from paths and leaves. Two paths that collide are an error. */
export function treeFrom<Leaf>(leaves: Iterable<readonly [Path, Leaf]>): Tree<Leaf> {
  const root: Record<string, unknown> = {};
  const branches = new Set<unknown>([root]);
  for (const [path, leaf] of leaves) {
    let branch = root;
    path.forEach((key, depth) => {
      const last = depth === path.length - 1;
      if (!Object.hasOwn(branch, key)) {
        setEntry<unknown>(branch, key, last ? leaf : {});
        if (!last) branches.add(branch[key]);
      } else if (last || !branches.has(branch[key])) {
        throw new UsageError(`The key ${formatPath(path.slice(0, depth + 1))} is used twice; rename one of them.`);
      }
      branch = branch[key] as Record<string, unknown>;
    });
  }
  return root as Tree<Leaf>;
}
