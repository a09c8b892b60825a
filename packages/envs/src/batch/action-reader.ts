import { isNdArray, UsageError } from '@rl/tensor';
import type { CategoricalSpec, CompositeSpec, Fields, LeafSpec, NdArray, Path, Spec, TypedArray } from '@rl/tensor';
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

  constructor(
    private readonly spec: LeafSpec,
    rows: number,
    private readonly key: Path,
  ) {
    this.shape = [rows, ...spec.shape];
    this.copy = spec.zeros().data;
    this.discrete = spec.kind !== 'bounded' && spec.kind !== 'unbounded';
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
      if (discrete ? !spec.allows(value | 0, i) : value - value !== 0) throw this.unfit(value);
      copy[i] = value;
    }
    return copy;
  }

  protected unfit(value: number): ValueProblem {
    return new ValueProblem(this.key, `holds ${value}, but its spec is ${this.spec}; the fault is in the policy`);
  }
}

/** For one discrete action, which is a number. */
class ChoiceReader extends LeafReader {
  private readonly count: number;

  constructor(spec: CategoricalSpec, rows: number, key: Path) {
    super(spec, rows, key);
    this.count = spec.count;
  }

  override read(actions: unknown, row: number): number {
    const value = (actions as NdArray).data[row];
    const choice = value | 0;
    if (choice < 0 || choice >= this.count) throw this.unfit(value);
    return choice;
  }
}

const isChoice = (spec: Spec): spec is CategoricalSpec => spec.kind === 'categorical' && spec.shape.length === 0;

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
  if (spec.kind === 'composite') return new RecordReader(spec, rows, key);
  return isChoice(spec) ? new ChoiceReader(spec, rows, key) : new LeafReader(spec, rows, key);
}

/** A reader for each row, since several environments may hold their actions at once. Numbers need only one. */
export function rowReaders(spec: Spec, rows: number, key: Path): ActionReader[] {
  const shared = isChoice(spec) ? actionReader(spec, rows, key) : undefined;
  return Array.from({ length: rows }, () => shared ?? actionReader(spec, rows, key));
}
