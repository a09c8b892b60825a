import { checkChoice } from '../options.js';
import { StateReader } from '../state/reader.js';
import type { State } from '../state/state.js';
import { checkShape, type Shape } from '../shape.js';
import { binary, CategoricalSpec, MultiCategoricalSpec } from './discrete.js';
import type { Layout } from './layout.js';
import { bounded, unbounded, type NumericDType } from './numeric.js';
import { composite, leafSpecs, type LeafSpec, type Spec } from './spec.js';

const compact = (bound: readonly number[]): number | readonly number[] =>
  bound.length > 0 && bound.every((value) => value === bound[0]) ? bound[0] : bound;

/** Discrete specs are stored with the axes that `stacked` gave them, if it gave any. */
const stackOf = (stack: Shape): State => (stack.length > 0 ? { stack } : {});

/** The values that a spec allows, as plain data. */
export function allowedValues(spec: LeafSpec): State {
  switch (spec.kind) {
    case 'bounded':
      return {
        kind: spec.kind,
        shape: spec.shape,
        dtype: spec.dtype,
        low: compact(spec.low),
        high: compact(spec.high),
      };
    case 'unbounded':
      return { kind: spec.kind, shape: spec.shape, dtype: spec.dtype };
    case 'categorical':
      return { kind: spec.kind, count: spec.count, ...stackOf(spec.shape) };
    case 'multiCategorical':
      return { kind: spec.kind, counts: spec.counts, ...stackOf(spec.shape.slice(0, -1)) };
    case 'binary':
      return { kind: spec.kind, shape: spec.shape };
  }
}

/** A spec as plain data, for a file or another thread. */
export function specToState(spec: Spec): State {
  if (spec.kind !== 'composite') return { ...allowedValues(spec), ...(spec.layout && { layout: spec.layout }) };
  const entries = Object.entries(spec.entries).map(([key, entry]) => [key, specToState(entry)]);
  return { kind: spec.kind, entries: Object.fromEntries(entries) as State };
}

/** The inverse of {@link specToState}. Data that is not a spec is refused. */
export function specFromState(state: State): Spec {
  const saved = new StateReader('spec', state);
  const { kind: _, ...options } = state as { kind: string; shape: number[]; dtype: NumericDType; low: 0; high: 0 };
  const stack = (): Shape => ('stack' in state ? checkShape('spec', saved.list('stack') as Shape) : []);
  const { layout } = state as { layout?: Layout };
  const readers = {
    bounded: () => bounded(options),
    unbounded: () => unbounded(options),
    categorical: () => new CategoricalSpec(saved.number('count'), stack(), layout),
    multiCategorical: () => new MultiCategoricalSpec(saved.list('counts') as number[], stack(), layout),
    binary: () => binary(options),
    composite: () => {
      const entries = Object.entries(saved.record('entries'));
      return composite(Object.fromEntries(entries.map(([key, entry]) => [key, specFromState(entry as State)])));
    },
  };
  return readers[checkChoice('spec', 'kind', saved.string('kind'), Object.keys(readers) as Spec['kind'][])]();
}

/** A spec that allows the same values, and has this layout. */
export function withLayout(spec: LeafSpec, layout: Layout): LeafSpec {
  return specFromState({ ...allowedValues(spec), layout }) as LeafSpec;
}

/** Whether two specs allow the same values. Neither layouts nor the order of a composite's keys matter. */
export function sameSpec(a: Spec, b: Spec): boolean {
  const describe = (spec: Spec): string =>
    leafSpecs(spec)
      .map(([path, leaf]) =>
        JSON.stringify([path, allowedValues(leaf)], (_, value) => (typeof value === 'number' ? String(value) : value)),
      )
      .sort()
      .join();
  return describe(a) === describe(b);
}
