import type { DType, TypedArray } from '../dtype.js';
import { checkLimit, UsageError } from '../errors.js';
import { describeArray, isNdArray, zeros, type NdArray } from '../ndarray.js';
import type { Rng } from '../rng.js';
import { checkShape, formatShape, sameShape, sizeOf, unravel, type Shape } from '../shape.js';
import { formatPath, type Path } from '../tree.js';
import { checkLayout, type Layout } from './layout.js';

/** Room for a 4K picture in four channels. A bounded spec keeps two bounds for each element. */
const MOST_ELEMENTS = 2 ** 25;

/** The number of elements in one value of this shape, if a spec may have so many. */
export function checkSpecSize(where: string, shape: Shape): number {
  const size = sizeOf(shape);
  checkLimit(`${where}: the size of the shape ${formatShape(shape)}`, size, MOST_ELEMENTS, 'Use a smaller shape.');
  return size;
}

/**
 * What the specs of a single array share. Every method also takes a batch: any axes in front of `shape`.
 * An `element` is a row-major position within `shape`.
 */
export abstract class ArraySpec<D extends DType = DType> {
  /** The shape of one value. */
  readonly shape: Shape;
  readonly dtype: D;
  /** The number of elements in one value. */
  readonly size: number;
  /** What the axes mean, if that was given. It does not change which values are allowed. */
  readonly layout: Layout | undefined;

  protected constructor(where: string, shape: Shape, dtype: D, layout: Layout | undefined) {
    this.shape = [...checkShape(where, shape)];
    this.dtype = dtype;
    this.size = checkSpecSize(where, shape);
    this.layout = checkLayout(where, layout, shape);
  }

  /** Whether one element may have this value. */
  abstract allows(value: number, element: number): boolean;
  /** The allowed value that is closest to this one. */
  protected abstract closest(value: number, element: number): number;
  protected abstract draw(rng: Rng, element: number): number;

  /** Zeros of this spec's dtype and shape, which need not be allowed values. */
  zeros(batchShape: Shape = []): NdArray<D> {
    return zeros([...batchShape, ...this.shape], this.dtype);
  }

  /** Random allowed values. */
  sample(rng: Rng, batchShape: Shape = []): NdArray<D> {
    const result = this.zeros(batchShape);
    for (let row = 0, rows = sizeOf(batchShape); row < rows; row++) this.sampleInto(rng, result.data, row);
    return result;
  }

  /** Writes one random value into a row of a column, and allocates nothing. */
  sampleInto(rng: Rng, column: TypedArray<D>, row: number): void {
    for (let element = 0; element < this.size; element++) column[row * this.size + element] = this.draw(rng, element);
  }

  /** Whether `check` would pass. */
  contains(value: unknown): value is NdArray<D> {
    return this.problem(value) === undefined;
  }

  /** Throws, naming the element, unless `value` has this dtype, ends in this shape and holds only allowed values. */
  check(value: unknown, path: Path = ['value']): void {
    const problem = this.problem(value);
    if (problem !== undefined) throw new UsageError(`${formatPath(path)}${problem}, but its spec is ${this}.`);
  }

  /** A copy in this dtype, with every element moved to the closest allowed value. NaN has none and is an error. */
  project(value: NdArray, path: Path = ['value']): NdArray<D> {
    if (!isNdArray(value) || !this.endsInShape(value)) this.check(value, path);
    if (value.data.some(Number.isNaN))
      throw new UsageError(`${formatPath(path)} holds NaN, which cannot be projected.`);
    const result = zeros(value.shape, this.dtype);
    for (let i = 0; i < value.data.length; i++) result.data[i] = this.closest(value.data[i], i % this.size);
    return result;
  }

  private endsInShape({ shape }: NdArray): boolean {
    return sameShape(shape.slice(Math.max(shape.length - this.shape.length, 0)), this.shape);
  }

  private problem(value: unknown): string | undefined {
    if (!isNdArray(value)) return ' is not an NdArray';
    if (value.dtype !== this.dtype || !this.endsInShape(value)) return ` is ${describeArray(value)}`;
    const wrong = value.data.findIndex((entry: number, i: number) => !this.allows(entry, i % this.size));
    if (wrong < 0) return undefined;
    return `${value.shape.length > 0 ? formatShape(unravel(wrong, value.shape)) : ''} is ${value.data[wrong]}`;
  }
}
