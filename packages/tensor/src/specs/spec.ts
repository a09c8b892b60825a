import { UsageError } from '../errors.js';
import { isNdArray, type NdArray } from '../ndarray.js';
import type { Rng } from '../rng.js';
import type { Shape } from '../shape.js';
import { formatPath, isRecord, type Fields, type Path } from '../tree.js';
import type { BinarySpec, CategoricalSpec, MultiCategoricalSpec } from './discrete.js';
import type { BoundedSpec, UnboundedSpec } from './numeric.js';

/** The spec of one array. */
export type LeafSpec = BoundedSpec | UnboundedSpec | CategoricalSpec | MultiCategoricalSpec | BinarySpec;

/** The set of values that an observation, an action or a whole record may take. Tell them apart by `kind`. */
export type Spec = LeafSpec | CompositeSpec;

/** Specs by key. */
export interface SpecEntries {
  readonly [key: string]: Spec;
}

/** The type of a spec's values: an `NdArray` of its dtype, or for a composite a record of them. */
export type Infer<S extends Spec> = S extends LeafSpec
  ? NdArray<S['dtype']>
  : S extends { readonly entries: infer Entries extends SpecEntries }
    ? string extends keyof Entries
      ? Fields
      : InferEntries<Entries>
    : never;

/** Not a conditional type, which would stop a particular composite from being assignable to `CompositeSpec`. */
type InferEntries<E extends SpecEntries> = { readonly [K in keyof E]: Infer<E[K]> };

const KINDS: readonly unknown[] = ['bounded', 'unbounded', 'categorical', 'multiCategorical', 'binary', 'composite'];

/** Whether a value is a spec, also one made by another copy of this package. */
export function isSpec(value: unknown): value is Spec {
  return isRecord(value) && KINDS.includes(value.kind) && typeof value.sample === 'function';
}

/** A record of specs. Made by {@link composite}. Its methods are those of its entries, applied to each. */
export class CompositeSpec<E extends SpecEntries = SpecEntries> {
  readonly kind = 'composite';
  readonly entries: E;

  constructor(entries: E) {
    if (!isRecord(entries)) throw new UsageError('composite: give a record of specs.');
    for (const [key, entry] of Object.entries(entries)) {
      if (!isSpec(entry)) throw new UsageError(`composite: "${key}" is not a spec; nest records with composite().`);
    }
    this.entries = { ...entries };
  }

  zeros(batchShape: Shape = []): InferEntries<E> {
    return this.each((spec) => spec.zeros(batchShape));
  }

  sample(rng: Rng, batchShape: Shape = []): InferEntries<E> {
    return this.each((spec) => spec.sample(rng, batchShape));
  }

  contains(value: unknown): boolean {
    if (this.keyProblem(value) !== undefined) return false;
    return Object.entries(this.entries).every(([key, spec]) => spec.contains((value as Fields)[key]));
  }

  check(value: unknown, path: Path = []): void {
    const fields = this.withKeys(value, path);
    this.each((spec, key) => spec.check(fields[key], [...path, key]));
  }

  project(value: Fields, path: Path = []): InferEntries<E> {
    const fields = this.withKeys(value, path);
    return this.each((spec, key) => spec.project(fields[key] as NdArray & Fields, [...path, key]));
  }

  toString(): string {
    const entries = Object.entries(this.entries).map(([key, spec]) => `${formatPath([key])}: ${spec}`);
    return `{ ${entries.join(', ')} }`;
  }

  private each(make: (spec: Spec, key: string) => unknown): InferEntries<E> {
    const entries = Object.entries(this.entries).map(([key, spec]) => [key, make(spec, key)]);
    return Object.fromEntries(entries) as InferEntries<E>;
  }

  private keyProblem(value: unknown): string | undefined {
    if (!isRecord(value) || isNdArray(value)) return 'is not a record';
    const missing = Object.keys(this.entries).find((key) => !Object.hasOwn(value, key));
    if (missing !== undefined) return `lacks the key "${missing}"`;
    const extra = Object.keys(value).find((key) => !Object.hasOwn(this.entries, key));
    return extra === undefined ? undefined : `has the extra key "${extra}"`;
  }

  private withKeys(value: unknown, path: Path): Fields {
    const problem = this.keyProblem(value);
    if (problem === undefined) return value as Fields;
    throw new UsageError(`${path.length > 0 ? formatPath(path) : 'value'} ${problem}, but its spec is ${this}.`);
  }
}

/** A record of specs: `composite({ position: unbounded({ shape: [2] }), hasKey: binary() })`. */
export function composite<E extends SpecEntries>(entries: E): CompositeSpec<E> {
  return new CompositeSpec(entries);
}

/** The spec of every array with its path, depth first. A leaf spec has the empty path. */
export function leafSpecs(spec: Spec, prefix: Path = []): [Path, LeafSpec][] {
  if (spec.kind !== 'composite') return [[prefix, spec]];
  return Object.entries(spec.entries).flatMap(([key, entry]) => leafSpecs(entry, [...prefix, key]));
}
