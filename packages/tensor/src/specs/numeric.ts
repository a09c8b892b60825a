import { holds, isFloat, type DType } from '../dtype.js';
import { UsageError } from '../errors.js';
import { describeArray, ndarray, type NestedValues } from '../ndarray.js';
import { checkChoice, checkOptions } from '../options.js';
import type { Rng } from '../rng.js';
import { formatShape, sameShape, type Shape } from '../shape.js';
import type { LayoutOptions } from './layout.js';
import { ArraySpec } from './leaf.js';

/** The dtypes of quantities. */
export type NumericDType = Exclude<DType, 'bool'>;

const FLOAT32_MAX = 3.4028234663852886e38;
const LIMITS: Record<NumericDType, readonly [number, number]> = {
  float32: [-FLOAT32_MAX, FLOAT32_MAX],
  float64: [-Number.MAX_VALUE, Number.MAX_VALUE],
  int32: [-(2 ** 31), 2 ** 31 - 1],
  uint8: [0, 255],
};

function checkDType<D extends NumericDType>(where: string, dtype: D | undefined): D {
  return checkChoice(where, 'dtype', dtype ?? 'float32', Object.keys(LIMITS)) as D;
}

/** The finite value of a dtype that is closest to `value`. */
function representable(dtype: NumericDType, value: number): number {
  const [min, max] = LIMITS[dtype];
  return Math.min(Math.max(isFloat(dtype) ? value : Math.round(value), min), max);
}

/** Options of {@link bounded}. */
export interface BoundedOptions<D extends NumericDType> extends LayoutOptions {
  /** Inclusive; one number for all elements, or one for each. A float's bound may be infinite. */
  readonly low: NestedValues;
  readonly high: NestedValues;
  /** Defaults to the shape of `low` or `high`. */
  readonly shape?: Shape;
  /** Default float32. */
  readonly dtype?: D;
}

/** Finite numbers between inclusive bounds. Made by {@link bounded}. */
export class BoundedSpec<D extends NumericDType = NumericDType> extends ArraySpec<D> {
  readonly kind = 'bounded';
  /** One bound for each element, in row-major order, rounded to the dtype. */
  readonly low: readonly number[];
  readonly high: readonly number[];

  constructor(options: BoundedOptions<D>) {
    checkOptions('bounded', options, ['low', 'high', 'shape', 'dtype', 'layout']);
    const dtype = checkDType('bounded', options.dtype);
    if (options.low === undefined || options.high === undefined) {
      throw new UsageError('bounded: give both low and high, or use unbounded().');
    }
    const bounds = [options.low, options.high].map((bound) => ndarray(bound, { dtype }));
    super(
      'bounded',
      options.shape ?? (bounds[0].shape.length > 0 ? bounds[0] : bounds[1]).shape,
      dtype,
      options.layout,
    );
    [this.low, this.high] = bounds.map(({ shape, data }) => {
      if (shape.length === 0) return new Array<number>(this.size).fill(data[0]);
      if (sameShape(shape, this.shape) || sameShape(shape, [this.size])) return Array.from(data);
      throw new UsageError(`bounded: a bound is ${formatShape(shape)} but the shape is ${formatShape(this.shape)}.`);
    });
    const wrong = this.low.findIndex((low, i) => !(low <= this.high[i] && low < Infinity && this.high[i] > -Infinity));
    if (wrong >= 0) {
      throw new UsageError(`bounded: no number lies from low ${this.low[wrong]} to high ${this.high[wrong]}.`);
    }
  }

  allows(value: number, element: number): boolean {
    // Compared as it would be stored: 0.7 is inside a float32 bound of 0.7, which is 0.69999999.
    const stored = this.dtype === 'float32' ? Math.fround(value) : value;
    const inside = stored >= this.low[element] && stored <= this.high[element];
    return inside && Number.isFinite(stored) && holds(this.dtype, value);
  }

  protected closest(value: number, element: number): number {
    return Math.min(Math.max(representable(this.dtype, value), this.low[element]), this.high[element]);
  }

  /** Uniform between finite bounds, exponential beyond a single one, and normal without any. */
  protected draw(rng: Rng, element: number): number {
    const low = this.low[element];
    const high = this.high[element];
    if (!isFloat(this.dtype)) return low + rng.integer(high - low + 1);
    if (low === -Infinity && high === Infinity) return rng.normal();
    const share = rng.uniform();
    if (high === Infinity) return low - Math.log(1 - share);
    if (low === -Infinity) return high + Math.log(1 - share);
    return Math.min(Math.max(low * (1 - share) + high * share, low), high);
  }

  override toString(): string {
    const show = (bound: readonly number[]): string => {
      const rounded = bound.slice(0, 8).map((value) => (isFloat(this.dtype) ? Number(value.toPrecision(7)) : value));
      if (bound.every((value) => value === bound[0])) return String(rounded[0]);
      return `[${rounded.join(', ')}${bound.length > rounded.length ? ', …' : ''}]`;
    };
    return `bounded ${describeArray(this)} from ${show(this.low)} to ${show(this.high)}`;
  }
}

/** Options of {@link unbounded}. */
export interface UnboundedOptions<D extends NumericDType> extends LayoutOptions {
  /** Default `[]`, a single number. */
  readonly shape?: Shape;
  /** Default float32. */
  readonly dtype?: D;
}

/** Any finite numbers. Made by {@link unbounded}. */
export class UnboundedSpec<D extends NumericDType = NumericDType> extends ArraySpec<D> {
  readonly kind = 'unbounded';

  constructor(options: UnboundedOptions<D>) {
    checkOptions('unbounded', options, ['shape', 'dtype', 'layout']);
    super('unbounded', options.shape ?? [], checkDType('unbounded', options.dtype), options.layout);
  }

  allows(value: number): boolean {
    return Number.isFinite(value) && holds(this.dtype, value);
  }

  protected closest(value: number): number {
    return representable(this.dtype, value);
  }

  /** Standard normal for floats, and uniform over the whole type for integers. */
  protected draw(rng: Rng): number {
    const [min, max] = LIMITS[this.dtype];
    return isFloat(this.dtype) ? rng.normal() : min + rng.integer(max - min + 1);
  }

  override toString(): string {
    return `unbounded ${describeArray(this)}`;
  }
}

/** Numbers between bounds, such as a steering angle or an image: `bounded({ shape: [2], low: -1, high: 1 })`. */
export function bounded<D extends NumericDType = 'float32'>(options: BoundedOptions<D>): BoundedSpec<NoInfer<D>> {
  return new BoundedSpec(options);
}

/** Finite numbers without bounds: `unbounded({ shape: [17] })`. */
export function unbounded<D extends NumericDType = 'float32'>(
  options: UnboundedOptions<D> = {},
): UnboundedSpec<NoInfer<D>> {
  return new UnboundedSpec(options);
}
