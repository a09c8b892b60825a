import { fitsType, inputTypeOf, type InputType } from '@rl/compiler/internal';
import { isNdArray, TensorDict, UsageError, type Path } from '@rl/tensor';
import { describeArray, formatPath, isRecord, sizeOf } from '@rl/tensor/internal';
import { assemblerFor, type Assemble } from './records.js';

type Pattern = InputType | Entry[];

interface Entry {
  readonly key: string;
  readonly pattern: Pattern;
}

const SCALAR: InputType = { shape: [], dtype: 'float32' };

/** The keys, shapes and dtypes of a call's argument. A number counts as a float32 scalar. */
export class Signature {
  readonly paths: Path[] = [];
  readonly types: InputType[] = [];
  /** The data of the argument that was last matched, in the order of `paths`. */
  readonly data: ArrayLike<number>[] = [];
  readonly assemble: Assemble;
  private readonly pattern: Pattern | undefined;
  private matched = 0;

  constructor(argument: unknown) {
    this.pattern = argument === undefined ? undefined : this.describe(argument, []);
    this.assemble = assemblerFor(argument);
    this.matches(argument);
  }

  matches(argument: unknown): boolean {
    this.matched = 0;
    return this.pattern === undefined ? argument === undefined : this.fits(argument, this.pattern);
  }

  private describe(value: unknown, path: Path): Pattern {
    if (value instanceof TensorDict) return this.describe(value.fields, path);
    const name = path.length > 0 ? formatPath(path) : 'the argument';
    if (typeof value === 'number' || isNdArray(value)) {
      if (typeof value !== 'number' && value.data.length !== sizeOf(value.shape)) {
        throw new UsageError(`compile: ${name} is ${describeArray(value)} but holds ${value.data.length} values.`);
      }
      this.paths.push(path);
      return this.types[this.types.push(typeof value === 'number' ? SCALAR : inputTypeOf(value)) - 1];
    }
    if (!isRecord(value) || 'dataId' in value) {
      throw new UsageError(
        `compile: ${name} must be an NdArray, a number, or a record or TensorDict of them. Wrap values in ndarray(), ` +
          'and convert tensors with toArrays().',
      );
    }
    return Object.entries(value).map(([key, entry]) => ({ key, pattern: this.describe(entry, [...path, key]) }));
  }

  private fits(value: unknown, pattern: Pattern): boolean {
    if (!Array.isArray(pattern)) {
      if (fitsType(value, pattern)) this.data[this.matched++] = value.data;
      else if (typeof value !== 'number' || pattern.shape.length > 0 || pattern.dtype !== 'float32') return false;
      else this.data[this.matched++] = [value];
      return true;
    }
    const record = value instanceof TensorDict ? value.fields : value;
    if (!isRecord(record)) return false;
    // This runs on every call. for…in reads a record much faster than a look-up by key does.
    let count = 0;
    for (const key in record) {
      if (key !== pattern[count]?.key) return this.fitsInAnyOrder(record, pattern, count);
      if (!this.fits(record[key], pattern[count++].pattern)) return false;
    }
    return count === pattern.length;
  }

  private fitsInAnyOrder(record: Record<string, unknown>, entries: readonly Entry[], done: number): boolean {
    return (
      Object.keys(record).length === entries.length &&
      entries.slice(done).every(({ key, pattern }) => this.fits(record[key], pattern))
    );
  }
}
