import { binary, bounded, categorical, composite, KEYS, multiCategorical, unbounded, UsageError } from '@rl/tensor';
import type { LeafSpec, Path, Shape, Spec } from '@rl/tensor';
import { actionMaskShape, checkShape, isRecord, sameShape, sizeOf } from '@rl/tensor/internal';
import { ELEMENT_TYPES, isElementType } from '../stored-array.js';

/** One array of a Gymnasium space. */
export interface SpaceLeaf {
  readonly path: Path;
  /** Its place in the file, below the group of the whole space. */
  readonly key: string;
  readonly spec: LeafSpec;
  /** The first value of a discrete space, if that is not 0. */
  readonly start?: readonly number[];
}

/** A Gymnasium space as a spec, with where Minari keeps each array. */
export interface Space {
  readonly spec: Spec;
  readonly leaves: readonly SpaceLeaf[];
}

const MAX_DEPTH = 16;

/** Reads a space as Minari serializes it. A tuple becomes a record with the keys 0, 1, and so on. */
export function readSpace(space: unknown, path: Path = [], key = ''): Space {
  if (!isRecord(space) || path.length > MAX_DEPTH) throw new UsageError('it does not describe a space.');
  if (space.type !== 'Dict' && space.type !== 'Tuple') {
    const spec = leafSpec(space);
    const start = [space.start ?? 0].flat() as number[];
    if (!start.every(Number.isSafeInteger)) throw new UsageError('its start is not a whole number.');
    return { spec, leaves: [{ path, key, spec, start: start.some(Boolean) ? start : undefined }] };
  }
  const parts = Object.entries(space.subspaces ?? {}).map(([name, inner]) => {
    const stored = space.type === 'Tuple' ? `_index_${name}` : name;
    return [name, readSpace(inner, [...path, name], `${key}/${stored}`)] as const;
  });
  if (parts.length === 0) throw new UsageError(`it has an empty ${space.type}.`);
  const spec = composite(Object.fromEntries(parts.map(([name, part]) => [name, part.spec])));
  return { spec, leaves: parts.flatMap(([, part]) => part.leaves) };
}

/** Python's `action_mask` becomes `actionMask`, if it has a flag for each option of the action. */
export function withActionMask(observation: Space, { spec: action }: Space): Space {
  const { spec, leaves } = observation;
  const found = leaves.find(({ path }) => path.length === 1 && path[0] === 'action_mask');
  const shape = actionMaskShape(action);
  if (
    !found ||
    !shape ||
    spec.kind !== 'composite' ||
    KEYS.actionMask in spec.entries ||
    !sameShape(found.spec.shape, shape)
  )
    return observation;
  const mask = { key: found.key, path: [KEYS.actionMask], spec: binary({ shape }) };
  const { action_mask: _, ...others } = spec.entries;
  return {
    spec: composite({ [KEYS.actionMask]: mask.spec, ...others }),
    leaves: [mask, ...leaves.filter((leaf) => leaf !== found)],
  };
}

function leafSpec(space: Record<string, unknown>): LeafSpec {
  switch (space.type) {
    case 'Discrete':
      return categorical(space.n as number);
    case 'MultiDiscrete':
      return multiCategorical(space.nvec as number[]);
    case 'MultiBinary':
      return binary({ shape: [space.n].flat() as number[] });
    case 'Box':
      return boxSpec(space);
    default:
      throw new UsageError(`a ${space.type} space cannot be read, since it is not made of numbers of a fixed shape.`);
  }
}

function boxSpec(space: Record<string, unknown>): LeafSpec {
  const shape = checkShape('Box', space.shape);
  if (!isElementType(space.dtype)) throw new UsageError(`a Box of ${space.dtype} cannot be read.`);
  const dtype = ELEMENT_TYPES[space.dtype][1];
  if (dtype === 'bool') return binary({ shape });
  const [low, high] = [space.low, space.high].map((bound) => [bound].flat(MAX_DEPTH) as number[]);
  if (low.length !== sizeOf(shape) || high.length !== low.length)
    throw new UsageError('its bounds do not fill its shape.');
  const [least, most] = dtype === 'int32' ? [-(2 ** 31), 2 ** 31 - 1] : [-Infinity, Infinity];
  if (low.every((value) => value <= least) && high.every((value) => value >= most)) return unbounded({ shape, dtype });
  const clamped = (bound: number[]): number[] => bound.map((value) => Math.min(Math.max(value, least), most));
  return bounded({ shape, dtype, low: clamped(low), high: clamped(high) });
}

/** The inverse of {@link readSpace}. A record becomes a `Dict`. */
export function writeSpace(spec: Spec): object {
  if (spec.kind === 'categorical' ? spec.shape.length > 0 : spec.kind === 'multiCategorical' && spec.shape.length > 1) {
    throw new UsageError(`A Minari dataset cannot hold ${spec}. Use one multiCategorical, or record an .npz file.`);
  }
  switch (spec.kind) {
    case 'categorical':
      return { type: 'Discrete', dtype: 'int64', start: 0, n: spec.count };
    case 'multiCategorical':
      return { type: 'MultiDiscrete', dtype: 'int64', nvec: spec.counts, start: spec.counts.map(() => 0) };
    case 'binary':
      if (spec.shape.length === 0) return { type: 'Box', dtype: 'bool', shape: [], low: false, high: true };
      return { type: 'MultiBinary', n: spec.shape.length === 1 ? spec.size : spec.shape };
    case 'composite': {
      const subspaces = Object.entries(spec.entries).map(([key, entry]) => [key, writeSpace(entry)]);
      return { type: 'Dict', subspaces: Object.fromEntries(subspaces) };
    }
    default: {
      const { dtype, shape, size } = spec;
      const limits =
        dtype === 'uint8' ? [0, 255] : dtype === 'int32' ? [-(2 ** 31), 2 ** 31 - 1] : [-Infinity, Infinity];
      const [low, high] =
        spec.kind === 'bounded' ? [spec.low, spec.high] : limits.map((limit) => new Array(size).fill(limit));
      return { type: 'Box', dtype, shape, low: nested(low, shape), high: nested(high, shape) };
    }
  }
}

function nested(values: readonly number[], [length, ...rest]: Shape): unknown {
  if (length === undefined) return values[0];
  return Array.from({ length }, (_, i) => nested(values.slice(i * sizeOf(rest), (i + 1) * sizeOf(rest)), rest));
}
