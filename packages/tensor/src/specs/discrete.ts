import { UsageError } from '../errors.js';
import { checkNumber, checkOptions } from '../options.js';
import type { Rng } from '../rng.js';
import { formatShape, type Shape } from '../shape.js';
import type { Layout, LayoutOptions } from './layout.js';
import { ArraySpec } from './leaf.js';

const COUNT = { min: 1, below: 2 ** 31, integer: true };

/** Elements that are each an index below some count. */
abstract class IndexSpec<D extends 'int32' | 'bool'> extends ArraySpec<D> {
  protected abstract countAt(element: number): number;

  allows(value: number, element: number): boolean {
    return Number.isInteger(value) && value >= 0 && value < this.countAt(element);
  }

  protected closest(value: number, element: number): number {
    return Math.min(Math.max(Math.round(value), 0), this.countAt(element) - 1);
  }

  protected draw(rng: Rng, element: number): number {
    return rng.integer(this.countAt(element));
  }
}

/** How a discrete spec prints when it has leading axes. */
const stackedText = (text: string, leading: Shape): string =>
  leading.reduceRight((inner, count) => `stacked(${inner}, ${count})`, text);

/** One of `count` categories, as an int32 index of shape `[]`. Made by {@link categorical}; `stacked` adds axes. */
export class CategoricalSpec extends IndexSpec<'int32'> {
  readonly kind = 'categorical';
  readonly count: number;

  constructor(count: number, shape: Shape = [], layout?: Layout) {
    super('categorical', shape, 'int32', layout);
    this.count = checkNumber('categorical', 'the number of categories', count, COUNT);
  }

  protected countAt(): number {
    return this.count;
  }

  override toString(): string {
    return stackedText(`categorical(${this.count})`, this.shape);
  }
}

/**
 * Several discrete values at once, as int32 indices of shape `[counts.length]`. Made by {@link multiCategorical}; `stacked` adds
 * axes in front.
 */
export class MultiCategoricalSpec extends IndexSpec<'int32'> {
  readonly kind = 'multiCategorical';
  readonly counts: readonly number[];

  constructor(counts: readonly number[], leading: Shape = [], layout?: Layout) {
    if (!Array.isArray(counts)) throw new UsageError('multiCategorical: give a list of counts, such as [3, 2].');
    super('multiCategorical', [...leading, counts.length], 'int32', layout);
    this.counts = counts.map((count) => checkNumber('multiCategorical', 'each count', count, COUNT));
  }

  protected countAt(element: number): number {
    return this.counts[element % this.counts.length];
  }

  override toString(): string {
    return stackedText(`multiCategorical(${formatShape(this.counts)})`, this.shape.slice(0, -1));
  }
}

/** Flags, each 0 or 1. Made by {@link binary}. */
export class BinarySpec extends IndexSpec<'bool'> {
  readonly kind = 'binary';

  constructor(shape: Shape, layout?: Layout) {
    super('binary', shape, 'bool', layout);
  }

  protected countAt(): number {
    return 2;
  }

  override toString(): string {
    return `binary ${formatShape(this.shape)}`;
  }
}

/** A discrete value with `count` categories, such as left, stay or right: `categorical(3)`. */
export function categorical(count: number, options: LayoutOptions = {}): CategoricalSpec {
  checkOptions('categorical', options, ['layout']);
  return new CategoricalSpec(count, [], options.layout);
}

/** Several discrete values at once, each with its own count: `multiCategorical([3, 2])`. */
export function multiCategorical(counts: readonly number[], options: LayoutOptions = {}): MultiCategoricalSpec {
  checkOptions('multiCategorical', options, ['layout']);
  return new MultiCategoricalSpec(counts, [], options.layout);
}

/** Flags, such as buttons or legal moves: `binary({ shape: [9] })`. The default shape is `[]`. */
export function binary(options: { readonly shape?: Shape } & LayoutOptions = {}): BinarySpec {
  checkOptions('binary', options, ['shape', 'layout']);
  return new BinarySpec(options.shape ?? [], options.layout);
}
