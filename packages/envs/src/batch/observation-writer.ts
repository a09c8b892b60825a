import { isNdArray } from '@rl/tensor';
import type { CompositeSpec, DType, Fields, LeafSpec, NdArray, Path, Spec, TypedArray } from '@rl/tensor';
import { formatShape, isFloat, isRecord, sameShape, unravel } from '@rl/tensor/internal';
import { describeValue, ValueProblem } from '../value-problem.js';
import { copyFloats, copyIntegers, typedCopy, type TypedCopy } from './quick-copies.js';

/** Checks what an environment returned and copies it into a row of a batch's columns. Allocates nothing. */
export interface ObservationWriter {
  write(value: unknown, row: number): void;
}

/** Below this many elements, a loop is quicker than a call of `set`. */
const LONG_ARRAY = 12;
/** The bits that an integer of each dtype may have. */
const MASKS: Partial<Record<DType, number>> = { bool: 1, uint8: 255, int32: -1 };

class LeafWriter implements ObservationWriter {
  private readonly size: number;
  private readonly float: boolean;
  /** The largest integer that may be stored. Only bool needs one, since a byte holds more. */
  private readonly largest: number;
  private readonly mask: number;
  /** The class of the latest typed array, with the copy that suits it. */
  private typedClass: unknown;
  private typedCopy: TypedCopy | undefined;

  constructor(
    private readonly spec: LeafSpec,
    private readonly column: TypedArray,
    private readonly key: Path,
  ) {
    this.size = spec.size;
    this.float = isFloat(spec.dtype);
    this.largest = spec.dtype === 'bool' ? 1 : 2 ** 31;
    this.mask = MASKS[spec.dtype] ?? 0;
  }

  write(value: unknown, row: number): void {
    const at = row * this.size;
    if (ArrayBuffer.isView(value)) this.writeTyped(value as TypedArray, at);
    else if (Array.isArray(value)) this.writeList(value, at, 0, this.size);
    else if (isNdArray(value) && sameShape(value.shape, this.spec.shape)) this.writeTyped(value.data, at);
    else if (this.size === 1 && !isRecord(value)) this.writeElement(value, at);
    else throw this.misshapen(describeValue(value));
  }

  private writeTyped(values: TypedArray, at: number): void {
    const { column, size, float, largest } = this;
    if (values.length !== size) throw this.misshapen(describeValue(values));
    if (size >= LONG_ARRAY && this.copiesQuickly(values, at)) return;
    if (typeof values[0] === 'bigint') return this.writeList(Array.from(values), at, 0, size);
    for (let i = 0; i < size; i++) {
      const value = values[i];
      column[at + i] = value;
      const stored = column[at + i];
      if (float ? stored - stored !== 0 : stored !== value || stored > largest) throw this.unfit(value, at + i);
    }
  }

  private copiesQuickly(values: TypedArray, at: number): boolean {
    if (values.constructor !== this.typedClass) {
      this.typedClass = values.constructor;
      this.typedCopy = typedCopy(values, this.column, this.spec.dtype);
    }
    return this.typedCopy?.(values, at) ?? false;
  }

  /** Writes the part of the value below `axis`, which has `size` elements, and is either flat or split along that axis. */
  private writeList(list: ArrayLike<unknown>, start: number, axis: number, size: number): void {
    const { column } = this;
    if (list.length === size && Array.isArray(list)) {
      if (this.float ? copyFloats(list, column, start) : copyIntegers(list, column, start, this.mask)) return;
    }
    const { shape } = this.spec;
    const nested = typeof list[0] === 'object' && list[0] !== null;
    if (nested ? axis + 1 >= shape.length || list.length !== shape[axis] : list.length !== size) {
      const what = `${describeValue(list)}${nested ? ' with lists or records inside' : ''}`;
      throw this.misshapen(axis === 0 ? what : `nested with ${what} at depth ${axis}`);
    }
    const part = size / list.length;
    for (let i = 0; i < list.length; i++) {
      const entry = list[i];
      if (!nested) this.writeElement(entry, start + i);
      else if (Array.isArray(entry) || ArrayBuffer.isView(entry)) {
        this.writeList(entry as ArrayLike<unknown>, start + i * part, axis + 1, part);
      } else throw this.misshapen(`nested with ${describeValue(entry)} at depth ${axis + 1}`);
    }
  }

  private writeElement(value: unknown, at: number): void {
    if (typeof value !== 'number' && typeof value !== 'boolean') throw this.unfit(value, at);
    this.column[at] = +value;
    const stored = this.column[at];
    if (this.float ? stored - stored !== 0 : stored !== +value || stored > this.largest) throw this.unfit(value, at);
  }

  private misshapen(what: string): ValueProblem {
    const { spec, key } = this;
    return new ValueProblem(key, `is ${what}, but its spec has the shape ${formatShape(spec.shape)}; make them agree`);
  }

  private unfit(value: unknown, at: number): ValueProblem {
    const { shape, dtype } = this.spec;
    const index = shape.length === 0 ? '' : `${formatShape(unravel(at % this.size, shape))} `;
    const wanted = this.float ? `a finite ${dtype} number` : `a value that ${dtype} can hold`;
    return new ValueProblem(this.key, `${index}is ${describeValue(value)}; it must be ${wanted}`);
  }
}

class RecordWriter implements ObservationWriter {
  private readonly names: string[];
  private readonly writers: ObservationWriter[];

  constructor(
    spec: CompositeSpec,
    columns: Fields,
    private readonly key: Path,
  ) {
    this.names = Object.keys(spec.entries);
    this.writers = this.names.map((name) => observationWriter(spec.entries[name], columns[name], [...key, name]));
  }

  write(value: unknown, row: number): void {
    const { names, writers, key } = this;
    if (!isRecord(value) || isNdArray(value)) {
      throw new ValueProblem(key, `is ${describeValue(value)}; it must be a record with the keys ${names.join(', ')}`);
    }
    for (const name in value) {
      if (!names.includes(name)) throw new ValueProblem([...key, name], 'is not in the spec; add it or leave it out');
    }
    for (let i = 0; i < names.length; i++) writers[i].write(value[names[i]], row);
  }
}

/** A writer into `columns`, which are `spec.zeros([rows])`. */
export function observationWriter(spec: Spec, columns: NdArray | Fields, key: Path): ObservationWriter {
  if (spec.kind === 'composite') return new RecordWriter(spec, columns as Fields, key);
  return new LeafWriter(spec, (columns as NdArray).data, key);
}
