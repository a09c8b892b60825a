import { UsageError } from '../errors.js';
import { checkCount, checkOptions } from '../options.js';
import { binary, CategoricalSpec, MultiCategoricalSpec } from './discrete.js';
import { checkLayout, type Layout, type LayoutOptions } from './layout.js';
import { checkSpecSize } from './leaf.js';
import { bounded, unbounded, type BoundedSpec } from './numeric.js';
import { composite, isSpec, type CompositeSpec, type LeafSpec, type Spec, type SpecEntries } from './spec.js';

/** The type of {@link stacked}'s result. It tells a stack of discrete values, which is an array, from a single one. */
export type Stacked<S extends Spec> = S extends CategoricalSpec
  ? CategoricalSpec & { readonly shape: readonly [number, ...number[]] }
  : S extends LeafSpec
    ? S
    : S extends { readonly entries: infer E extends SpecEntries }
      ? string extends keyof E
        ? CompositeSpec
        : CompositeSpec<{ readonly [K in keyof E]: Stacked<E[K]> }>
      : never;

function stack(spec: Spec, count: number, layout?: Layout): Spec {
  if (spec.kind === 'composite') {
    if (layout !== undefined) throw new UsageError('stacked: a record has no layout. Stack each entry with its own.');
    const entries = Object.entries(spec.entries).map(([key, entry]) => [key, stack(entry, count)]);
    return composite(Object.fromEntries(entries) as SpecEntries);
  }
  const shape = [count, ...spec.shape];
  checkSpecSize('stacked', shape);
  checkLayout('stacked', layout, shape);
  const repeat = (bound: BoundedSpec['low']): number[] => new Array<typeof bound>(count).fill(bound).flat();
  switch (spec.kind) {
    case 'bounded':
      return bounded({ shape, dtype: spec.dtype, low: repeat(spec.low), high: repeat(spec.high), layout });
    case 'unbounded':
      return unbounded({ shape, dtype: spec.dtype, layout });
    case 'categorical':
      return new CategoricalSpec(spec.count, shape, layout);
    case 'multiCategorical':
      return new MultiCategoricalSpec(spec.counts, shape.slice(0, -1), layout);
    case 'binary':
      return binary({ shape, layout });
  }
}

/**
 * `count` values of a spec, such as the actions of a group of agents: every array gains a first axis of that length.
 * The result has only the `layout` that is given here.
 *
 * @example
 * stacked(categorical(5), 3).shape; // [3]
 * stacked(stacked(categorical(3), 7), 6, { layout: 'board' }).shape; // [6, 7]
 */
export function stacked<S extends Spec>(spec: S, count: number, options: LayoutOptions = {}): Stacked<S> {
  if (!isSpec(spec)) throw new UsageError('stacked: give a spec and a count, such as stacked(categorical(5), 3).');
  checkOptions('stacked', options, ['layout']);
  return stack(spec, checkCount('stacked', 'count', count), options.layout) as Stacked<S>;
}
