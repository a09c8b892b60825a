import { bounded, composite, KEYS, schema, unbounded, UsageError } from '@rl/tensor';
import type { LeafSpec, NdArray, NumericDType, Path, Shape, Spec, Stateful, Tree } from '@rl/tensor';
import {
  elementCategoryCounts,
  entryAt,
  formatPath,
  isFloat,
  isSpec,
  leafSpecs,
  sameShape,
  statefulGroup,
  treeFrom,
  unknownName,
  withLayout,
} from '@rl/tensor/internal';
import type { Moment, ObservationMap } from './observation-stage.js';
import type { Effect, Rule } from './recipe.js';
import type { Arrays } from './transform.js';

/* The arrays of an observation as a flat list, which is how most transforms pick, replace and add them. */

/** An entry of a composite observation: its key, or the keys that lead to a nested one. */
export type Key = string | Path;

/** The option that chooses what a transform works on. */
export interface KeyOptions {
  /** Entries of a composite observation. Default: every array that is not, or not in, `actionMask`. */
  readonly keys?: readonly Key[];
}

function isKey(key: unknown): boolean {
  if (!Array.isArray(key)) return typeof key === 'string';
  return key.length > 0 && key.every((part) => typeof part === 'string');
}

export const KEY = schema.custom<Key>(isKey, 'a string, or a list of strings for a nested entry');
export const KEY_LIST = schema.refined(
  schema.list(KEY, "['position', ['body', 'speed']]"),
  (keys) => keys.length > 0,
  'a list of at least one key',
);
/** The schemas of {@link KeyOptions}. */
export const KEY_OPTIONS = { keys: schema.optional(KEY_LIST) };

/** One array of a transformed observation. */
export interface Entry {
  readonly path: Path;
  readonly spec: LeafSpec;
  /** The arrays of the input that it is made from. */
  readonly from: readonly Path[];
  /** How it is made, if an export can do that too. */
  rule?(): Rule;
  /** Makes the array for one instance, with what keeps it up to date. */
  create(input: Arrays): RunningEntry;
}

export interface RunningEntry {
  readonly output: NdArray;
  run?(moment: Moment): void;
  readonly state?: Stateful;
}

export const isUnder = (path: Path, prefix: Path): boolean => prefix.every((key, i) => path[i] === key);
export const nameOf = (path: Path): string => formatPath([KEYS.observation, ...path]);

export const keyPath = (key: Key): Path => (typeof key === 'string' ? [key] : key);

/** Every array, passed on as it is. */
export function entriesOf(spec: Spec): Entry[] {
  return leafSpecs(spec).map(([path, leaf]) => ({
    path,
    spec: leaf,
    from: [path],
    rule: () => ({ op: 'same' }),
    create: (input) => ({ output: entryAt(input, path) as NdArray }),
  }));
}

/** The entries at or under `keys`, in their order. */
export function choose(where: string, entries: readonly Entry[], keys: KeyOptions['keys']): Entry[] {
  if (keys === undefined) return entries.filter(({ path }) => !path.includes(KEYS.actionMask));
  const chosen = keys.flatMap((key) => {
    const path = keyPath(key);
    const found = entries.filter((entry) => isUnder(entry.path, path));
    if (found.length > 0) return found;
    if (entries[0]?.path.length === 0) throw new UsageError(`${where}: the observation is one array, and has no keys.`);
    const advice = path.some((part) => part.includes('.')) ? " Give a nested key as a list: ['body', 'speed']." : '';
    const known = entries.map((entry) => formatPath(entry.path));
    throw new UsageError(`${where}: ${unknownName('key', path.join('.'), known)}${advice}`);
  });
  const twice = chosen.find((entry, i) => chosen.indexOf(entry) < i);
  if (twice) throw new UsageError(`${where}: keys names ${nameOf(twice.path)} twice.`);
  return chosen;
}

/** A lone array that gains neighbours needs a key of its own. */
const placeOf = ({ path }: Entry, entries: readonly Entry[]): Path =>
  path.length > 0 || entries.length === 1 ? path : ['value'];

function describeEntries(entries: readonly Entry[]): Effect | undefined {
  if (entries.some(({ rule }) => !rule)) return undefined;
  const arrays = entries.map((entry) => {
    const { shape, dtype } = entry.spec;
    return { path: placeOf(entry, entries), shape, dtype, from: entry.from, rule: entry.rule!() };
  });
  return { arrays };
}

function nest<T>(where: string, entries: readonly Entry[], values: readonly T[]): T | Tree<T> {
  if (entries.length === 1 && entries[0].path.length === 0) return values[0];
  try {
    return treeFrom(entries.map((entry, i) => [placeOf(entry, entries), values[i]]));
  } catch (error) {
    throw new UsageError(`${where}: ${(error as Error).message}`);
  }
}

function toSpec(tree: LeafSpec | Tree<LeafSpec>): Spec {
  if (isSpec(tree)) return tree;
  return composite(Object.fromEntries(Object.entries(tree).map(([key, entry]) => [key, toSpec(entry)])));
}

/** The map whose output has these entries. */
export function mapOf(where: string, entries: readonly Entry[]): ObservationMap {
  return {
    spec: toSpec(
      nest(
        where,
        entries,
        entries.map(({ spec }) => spec),
      ),
    ),
    describe: () => describeEntries(entries),
    create(input) {
      const running = entries.map((entry) => entry.create(input));
      const runs = running.flatMap(({ run }) => run ?? []);
      const states = running.flatMap(({ state }, i) => (state ? [[i, state] as const] : []));
      return {
        output: nest(
          where,
          entries,
          running.map(({ output }) => output),
        ),
        run(moment) {
          for (let i = 0; i < runs.length; i++) runs[i](moment);
        },
        state: statefulGroup(where, Object.fromEntries(states)),
      };
    },
  };
}

/** How one array is replaced. */
export interface Replacement extends Pick<Entry, 'rule'> {
  readonly spec: LeafSpec;
  /** Gives the function that fills `to` from `from`. */
  create(from: NdArray, to: NdArray): Omit<RunningEntry, 'output'>;
}

/** An array that keeps its shape keeps its layout, unless it is given another. */
function inheritLayout({ layout, shape }: LeafSpec, spec: LeafSpec): LeafSpec {
  return layout && !spec.layout && sameShape(shape, spec.shape) ? withLayout(spec, layout) : spec;
}

/** The map that replaces each chosen array. `replace` gets its spec, and the start of a message about it. */
export function mapEach(
  where: string,
  spec: Spec,
  keys: KeyOptions['keys'],
  replace: (leaf: LeafSpec, subject: string, path: Path) => Replacement,
): ObservationMap {
  const entries = entriesOf(spec);
  const chosen = choose(where, entries, keys);
  const replaced = entries.map((entry): Entry => {
    if (!chosen.includes(entry)) return entry;
    const { path } = entry;
    const replacement = replace(entry.spec, `${where}: ${nameOf(path)}`, path);
    const create: Entry['create'] = (input) => {
      const output = replacement.spec.zeros();
      return { output, ...replacement.create(entry.create(input).output, output) };
    };
    return { path, spec: inheritLayout(entry.spec, replacement.spec), from: [path], rule: replacement.rule, create };
  });
  return mapOf(where, replaced);
}

/** The inclusive limits of each element. */
export interface Bounds {
  readonly low: readonly number[];
  readonly high: readonly number[];
}

const INTEGER_LIMITS = { int32: [-(2 ** 31), 2 ** 31 - 1], uint8: [0, 255] } as const;
const limitsOf = (dtype: NumericDType): readonly number[] =>
  dtype === 'int32' || dtype === 'uint8' ? INTEGER_LIMITS[dtype] : [-Infinity, Infinity];

export function boundsOf(spec: LeafSpec): Bounds {
  if (spec.kind === 'bounded') return spec;
  const all = (value: number): number[] => new Array<number>(spec.size).fill(value);
  if (spec.kind === 'unbounded') return { low: all(limitsOf(spec.dtype)[0]), high: all(limitsOf(spec.dtype)[1]) };
  return { low: all(0), high: elementCategoryCounts(spec)?.map((count) => count - 1) ?? all(1) };
}

/** The spec of the numbers of a dtype that lie within bounds. */
export function numbersWithin(shape: Shape, dtype: NumericDType, { low, high }: Bounds): LeafSpec {
  if (isFloat(dtype)) {
    if (low.every((bound, i) => bound === -Infinity && high[i] === Infinity)) return unbounded({ shape, dtype });
    const stored = (bounds: readonly number[]): readonly number[] =>
      dtype === 'float32' ? bounds.map(Math.fround) : bounds;
    return bounded({ shape, dtype, low: stored(low), high: stored(high) });
  }
  const [min, max] = limitsOf(dtype);
  return bounded({
    shape,
    dtype,
    low: low.map((bound) => Math.max(Math.ceil(bound), min)),
    high: high.map((bound) => Math.min(Math.floor(bound), max)),
  });
}
