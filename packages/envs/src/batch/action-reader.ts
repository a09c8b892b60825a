import { isNdArray, UsageError } from '@rl/tensor';
import type { CompositeSpec, Fields, LeafSpec, NdArray, Path, Spec, TypedArray } from '@rl/tensor';
import { describeArray, formatPath, isRecord, sameShape, setEntry } from '@rl/tensor/internal';
import { describeValue, ValueProblem } from '../value-problem.js';

/** Turns one row of a batch of actions into what an environment receives. Allocates nothing. */
export interface ActionReader {
  /** Throws unless `actions` has the spec's keys, dtypes and shapes, with one row for each environment. */
  check(actions: unknown): void;
  /** A copy of the row, which the next call overwrites. */
  read(actions: unknown, row: number): unknown;
}

class LeafReader implements ActionReader {
  private readonly shape: number[];
  private readonly copy: TypedArray;
  private readonly discrete: boolean;
  private readonly scalar: boolean;

  constructor(
    private readonly spec: LeafSpec,
    rows: number,
    private readonly key: Path,
  ) {
    this.shape = [rows, ...spec.shape];
    this.copy = spec.zeros().data;
    this.discrete = spec.kind !== 'bounded' && spec.kind !== 'unbounded';
    this.scalar = spec.kind === 'categorical' && spec.shape.length === 0;
  }

  check(actions: unknown): void {
    const { spec, shape, key } = this;
    if (isNdArray(actions) && actions.dtype === spec.dtype && sameShape(actions.shape, shape)) return;
    const wanted = describeArray({ dtype: spec.dtype, shape });
    throw new UsageError(`step: ${formatPath(key)} is ${describeValue(actions)}; give an NdArray of ${wanted}.`);
  }

  read(actions: unknown, row: number): unknown {
    const { copy, spec, discrete } = this;
    const { data } = actions as NdArray;
    for (let i = 0; i < copy.length; i++) {
      const value = data[row * copy.length + i];
      if (discrete ? !spec.allows(value | 0, i) : value - value !== 0) {
        throw new ValueProblem(this.key, `holds ${value}, but its spec is ${spec}; the fault is in the policy`);
      }
      copy[i] = value;
    }
    return this.scalar ? copy[0] | 0 : copy;
  }
}

class RecordReader implements ActionReader {
  private readonly names: string[];
  private readonly readers: ActionReader[];
  private readonly copy: Record<string, unknown> = {};

  constructor(
    spec: CompositeSpec,
    rows: number,
    private readonly key: Path,
  ) {
    this.names = Object.keys(spec.entries);
    this.readers = this.names.map((name) => actionReader(spec.entries[name], rows, [...key, name]));
  }

  check(actions: unknown): void {
    const { names, readers, key } = this;
    let fits = isRecord(actions);
    for (const name in actions as Fields) fits &&= names.includes(name);
    if (!fits) throw new UsageError(`step: ${formatPath(key)} must be a record with the keys ${names.join(', ')}.`);
    for (let i = 0; i < names.length; i++) readers[i].check((actions as Fields)[names[i]]);
  }

  read(actions: unknown, row: number): unknown {
    const { names, readers, copy } = this;
    for (let i = 0; i < names.length; i++)
      setEntry(copy, names[i], readers[i].read((actions as Fields)[names[i]], row));
    return copy;
  }
}

/** A reader of actions of `spec` in batches of `rows`. */
export function actionReader(spec: Spec, rows: number, key: Path): ActionReader {
  return spec.kind === 'composite' ? new RecordReader(spec, rows, key) : new LeafReader(spec, rows, key);
}
