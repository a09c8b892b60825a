import { isNdArray, type Path, type Spec } from '@rl/tensor';
import { entryAt, leafSpecs } from '@rl/tensor/internal';
import { REPLAY_LIMITS, type NamedValues } from './replay.js';

/** The numbers of an array in row-major order, in whichever form an environment may give it. */
export function flatValues(value: unknown): ArrayLike<number> {
  if (isNdArray(value)) return value.data;
  if (ArrayBuffer.isView(value)) return value as Float32Array;
  return Array.isArray(value) ? value.flatMap((entry) => Array.from(flatValues(entry))) : [Number(value)];
}

/** Six digits, so that a float32's 0.1 reads 0.1. JSON has only finite numbers, and no −0. */
export function plainNumber(value: number): number {
  if (!Number.isFinite(value)) return Math.sign(value) * Number.MAX_VALUE || 0;
  return Number.isInteger(value) ? value + 0 : Number(value.toPrecision(6));
}

export const nameOf = (path: Path): string => path.join('.').slice(0, REPLAY_LIMITS.text);

/**
 * The arrays of one observation or action, as a replay holds them.
 *
 * @param value - As an instance gives or takes it, or as a batch of one row.
 */
export function namedValues(spec: Spec, value: unknown): NamedValues[] {
  return leafSpecs(spec)
    .slice(0, REPLAY_LIMITS.entries)
    .map(([path, { shape }]) => {
      const all = flatValues(entryAt(value, path));
      const length = Math.min(all.length, REPLAY_LIMITS.values);
      return { name: nameOf(path), shape, values: Array.from({ length }, (_, i) => plainNumber(all[i])) };
    });
}
