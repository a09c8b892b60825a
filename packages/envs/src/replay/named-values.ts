import { isNdArray, type Path, type Spec } from '@rl/tensor';
import { entryAt, leafSpecs } from '@rl/tensor/internal';
import { REPLAY_LIMITS, type NamedValues } from './replay.js';

/** Those that a float64 holds exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** The numbers of an array in row-major order, in whichever form an environment may give it. */
export function flatValues(value: unknown): ArrayLike<number> {
  if (isNdArray(value)) return value.data;
  if (ArrayBuffer.isView(value)) return value as Float32Array;
  return Array.isArray(value) ? value.flatMap((entry) => Array.from(flatValues(entry))) : [Number(value)];
}

/** A fraction, rounded to some significant digits. Any other number stays as it is. */
export function withDigits(value: number, digits: number): number {
  if (Number.isInteger(value) || !Number.isFinite(value)) return value;
  // Arithmetic is several times as fast as going through a text, and as exact while the scale is.
  const scale = POWERS_OF_TEN[digits - 1 - Math.floor(Math.log10(Math.abs(value)))];
  return scale === undefined ? Number(value.toPrecision(digits)) : Math.round(value * scale) / scale;
}

/** Six digits, so that a float32's 0.1 reads 0.1. JSON has only finite numbers, and no −0. */
export function plainNumber(value: number): number {
  return Number.isFinite(value) ? withDigits(value, 6) + 0 : Math.sign(value) * Number.MAX_VALUE || 0;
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
      const values: number[] = [];
      // A corner of a screen's pixels would tell nothing, and fill the replay.
      const count = all.length > 4 * REPLAY_LIMITS.values ? 0 : Math.min(all.length, REPLAY_LIMITS.values);
      for (let i = 0; i < count; i++) values.push(plainNumber(all[i]));
      return { name: nameOf(path), shape, values };
    });
}
