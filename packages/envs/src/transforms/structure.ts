import {
  option,
  parseOptions,
  schema,
  UsageError,
  type LeafSpec,
  type NdArray,
  type NumericDType,
  type TypedArray,
} from '@rl/tensor';
import { holds, isFloat, isSpec } from '@rl/tensor/internal';
import type { ModuleExport } from '../module-export.js';
import { SOURCE } from '../option-schemas.js';
import { ValueProblem } from '../value-problem.js';
import { boundsOf, choose, entriesOf, isUnder, keyPath, mapEach, mapOf, numbersWithin } from './entries.js';
import { KEY, KEY_LIST, KEY_OPTIONS, type Entry, type Key, type KeyOptions } from './entries.js';
import { bindMap } from './observation-stage.js';
import { travelling, type Transform } from './transform.js';

const DTYPE = schema.oneOf<NumericDType>(['float32', 'float64', 'int32', 'uint8']);
const RENAME_OPTIONS = { from: schema.optional(KEY), to: schema.optional(KEY) };
const CONCATENATE_OPTIONS = { ...KEY_OPTIONS, into: schema.optional(KEY), dtype: schema.optional(DTYPE) };
const MAP_OPTIONS = {
  ...KEY_OPTIONS,
  spec: option(schema.callback<(input: LeafSpec) => LeafSpec>(), (input) => input),
  apply: schema.callback<MapObservationOptions['apply']>(),
  source: SOURCE,
};

/** Copies into `to` from `at` on. Only a float may be rounded, and only to another float. */
function convert(where: string, from: NdArray, to: NdArray, at: number): void {
  const source = from.data;
  const target = to.data;
  if (from.dtype === to.dtype) return target.set(source, at);
  const mayRound = isFloat(from.dtype) && isFloat(to.dtype);
  for (let i = 0; i < source.length; i++) {
    target[at + i] = source[i];
    if (target[at + i] === source[i] || (mayRound && holds(to.dtype, source[i]))) continue;
    throw new ValueProblem([], `${where} holds ${source[i]}, which ${to.dtype} cannot hold`);
  }
}

/** Keeps only these entries of a composite observation. */
export function selectObservation(options: Required<KeyOptions>): Transform {
  const name = 'selectObservation';
  const { keys } = parseOptions(name, { keys: KEY_LIST }, options);
  return travelling(import.meta.url, name, options, ({ observation }) =>
    bindMap(name, observation, mapOf(name, choose(name, entriesOf(observation), keys))),
  );
}

/** Options of {@link renameObservation}. */
export interface RenameOptions {
  /** Default: the whole observation, which then becomes an entry of a composite. */
  readonly from?: Key;
  /** Default: the entry becomes the whole observation, and the others are dropped. */
  readonly to?: Key;
}

/** Moves an entry of the observation to another key. */
export function renameObservation(options: RenameOptions): Transform {
  const name = 'renameObservation';
  const keys = parseOptions(name, RENAME_OPTIONS, options);
  const from = keyPath(keys.from ?? []);
  const to = keyPath(keys.to ?? []);
  if (from.length + to.length === 0) throw new UsageError(`${name}: give from, to, or both.`);
  return travelling(import.meta.url, name, options, ({ observation }) => {
    const entries = entriesOf(observation);
    if (from.length > 0) choose(name, entries, [from]);
    const moved = entries.flatMap((entry) => {
      if (isUnder(entry.path, from)) return { ...entry, path: [...to, ...entry.path.slice(from.length)] };
      return to.length > 0 ? entry : [];
    });
    return bindMap(name, observation, mapOf(name, moved));
  });
}

/** Options of {@link castObservation}. */
export interface CastOptions extends KeyOptions {
  readonly dtype: NumericDType;
}

/** Changes the dtype. A value that would change by more than a float's rounding is an error. */
export function castObservation(options: CastOptions): Transform {
  const name = 'castObservation';
  const { dtype, keys } = parseOptions(name, { dtype: DTYPE, ...KEY_OPTIONS }, options);
  return travelling(import.meta.url, name, options, ({ observation }) => {
    const map = mapEach(name, observation, keys, (leaf, subject) => ({
      spec: numbersWithin(leaf.shape, dtype, boundsOf(leaf)),
      rule: () => ({ op: 'join' }),
      create: (from, to) => ({ run: () => convert(subject, from, to, 0) }),
    }));
    return bindMap(name, observation, map);
  });
}

/** Options of {@link concatenateObservation}. */
export interface ConcatenateOptions extends KeyOptions {
  /** The vector's key. Default: it is the whole observation, or is under `value` if other entries remain. */
  readonly into?: Key;
  /** Needed unless the entries all have the same numeric dtype. */
  readonly dtype?: NumericDType;
}

/** Replaces entries by one vector of all their elements, in the order of `keys`. */
export function concatenateObservation(options: ConcatenateOptions = {}): Transform {
  const name = 'concatenateObservation';
  const { keys, into = [], dtype: given } = parseOptions(name, CONCATENATE_OPTIONS, options);
  const path = keyPath(into);
  return travelling(import.meta.url, name, options, ({ observation }) => {
    const entries = entriesOf(observation);
    const chosen = choose(name, entries, keys);
    const dtypes = [...new Set(chosen.map(({ spec }) => spec.dtype))];
    const dtype = given ?? (dtypes.length === 1 ? dtypes[0] : 'bool');
    if (dtype === 'bool')
      throw new UsageError(`${name}: the entries are ${dtypes.join(' and ')}. Give the vector's dtype.`);
    const bounds = chosen.map(({ spec }) => boundsOf(spec));
    const low = bounds.flatMap((part) => part.low);
    const high = bounds.flatMap((part) => part.high);
    const spec = numbersWithin([low.length], dtype, { low, high });
    const subject = `${name}: the observation`;
    const create: Entry['create'] = (input) => {
      const parts = chosen.map((entry) => entry.create(input).output);
      const output = spec.zeros();
      const run = (): void => {
        for (let i = 0, at = 0; i < parts.length; at += parts[i++].data.length) convert(subject, parts[i], output, at);
      };
      return { output, run };
    };
    const others = entries.filter((entry) => !chosen.includes(entry));
    const joined: Entry = { path, spec, from: chosen.map((entry) => entry.path), rule: () => ({ op: 'join' }), create };
    return bindMap(name, observation, mapOf(name, [joined, ...others]));
  });
}

/** Options of {@link mapObservation}. */
export interface MapObservationOptions extends KeyOptions {
  /** The spec of what `apply` makes of an array of this spec. Default: the same. */
  spec?(input: LeafSpec): LeafSpec;
  /** Fills `to` from `from`, which it must not change. Both are flat, in row-major order. */
  apply(from: TypedArray, to: TypedArray): void;
  /** Where workers find this transform, such as `{ module: import.meta.url, export: 'signedRoot' }`. */
  readonly source?: ModuleExport;
}

/**
 * A transform of your own, on each chosen array.
 *
 * @example
 * mapObservation({ apply: (from, to) => from.forEach((value, i) => (to[i] = Math.tanh(value))) });
 */
export function mapObservation(options: MapObservationOptions): Transform {
  const name = 'mapObservation';
  const { keys, spec: specFor, apply, source } = parseOptions(name, MAP_OPTIONS, options);
  const bind: Transform['bind'] = ({ observation }) => {
    const map = mapEach(name, observation, keys, (leaf, subject) => {
      const spec: unknown = specFor(leaf);
      if (!isSpec(spec) || spec.kind === 'composite')
        throw new UsageError(`${subject}: spec must return the spec of one array.`);
      return { spec: spec as LeafSpec, create: (from, to) => ({ run: () => apply(from.data, to.data) }) };
    });
    return bindMap(name, observation, map);
  };
  return { name, source, bind };
}
