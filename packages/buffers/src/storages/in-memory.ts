import { UsageError } from '@rl/tensor';
import type { CompositeSpec, Fields, Infer, Shape, State, TensorDict, TypedArray } from '@rl/tensor';
import { checkNumber, checkOptions, copyRun, formatShape, isRecord, sizeOf, StateReader } from '@rl/tensor/internal';
import { gather } from '../columns/gather.js';
import { bytesPerRow, isBatch, Layout } from '../columns/layout.js';
import type { Rows, Storage } from './storage.js';

/** Options of {@link inMemory}. */
export interface InMemoryOptions {
  /** The number of rows it holds. */
  readonly capacity: number;
  /** The keys, dtypes and shapes of one row. By default the first write fixes them. */
  readonly spec?: CompositeSpec;
}

class MemoryStorage implements Storage<TensorDict> {
  readonly capacity: number;
  written = 0;
  private layout?: Layout;
  private columns: TypedArray[] = [];

  constructor(options: InMemoryOptions) {
    checkOptions('inMemory', options, ['capacity', 'spec']);
    this.capacity = checkNumber('inMemory', 'capacity', options.capacity, { min: 1, below: 2 ** 31, integer: true });
    if (options.spec !== undefined) this.open(Layout.ofSpec('inMemory', options.spec));
  }

  acceptItem(item: unknown): Rows {
    if (!isRecord(item)) throw new UsageError('add: give a record of NdArrays.');
    if (!isBatch(item)) return this.accept('add', item as Fields, []);
    if (item.batchShape.length === 0) return this.accept('add', item.fields, []);
    throw new UsageError(`add: this is a batch of shape ${formatShape(item.batchShape)}; give it to extend().`);
  }

  acceptBatch(batch: unknown): Rows {
    if (!isBatch(batch)) throw new UsageError('extend: give a TensorDict, such as new TensorDict(fields, [rows]).');
    return this.accept('extend', batch.fields, batch.batchShape);
  }

  read(slots: Int32Array, batchShape: Shape, into?: TensorDict): TensorDict {
    const layout = this.layout!;
    const data = into ? layout.dataOf('sample: into', into.fields, batchShape) : layout.allocate(slots.length);
    for (let i = 0; i < data.length; i++) gather(this.columns[i], layout.widths[i], slots, data[i]);
    return into ?? layout.batchOf(data, batchShape);
  }

  saveState(): State {
    const { capacity, written, layout } = this;
    const size = Math.min(written, capacity);
    const data = this.columns.map((column, i) => column.slice(0, size * layout!.widths[i]));
    return { capacity, written, rows: layout?.batchOf(data, [size]).fields ?? null };
  }

  restoreState(state: State): void {
    const saved = new StateReader('inMemory', state, ['capacity', 'written', 'rows']);
    saved.number('capacity', { min: this.capacity, max: this.capacity });
    const written = saved.counter('written');
    if (written > 0) {
      const size = Math.min(written, this.capacity);
      this.accept('Saved state of inMemory', saved.record('rows') as Fields, [size]).write(0, 0, size);
    }
    this.written = written;
  }

  private accept(where: string, fields: Fields, batchShape: Shape): Rows {
    const layout = this.layout ?? Layout.ofBatch(fields, batchShape);
    const data = layout.dataOf(where, fields, batchShape);
    const write = (row: number, slot: number, count: number): void => {
      if (!this.layout) this.open(layout);
      for (let i = 0; i < data.length; i++) {
        const width = layout.widths[i];
        copyRun(data[i], row * width, this.columns[i], slot * width, count * width);
      }
      this.written += count;
    };
    return { count: sizeOf(batchShape), write };
  }

  private open(layout: Layout): void {
    try {
      this.columns = layout.allocate(this.capacity);
    } catch (cause) {
      const bytes = layout.leaves.reduce((sum, leaf) => sum + bytesPerRow(leaf), 0) * this.capacity;
      const need = `${this.capacity} rows need ${(bytes / 1e9).toPrecision(3)} GB`;
      throw new UsageError(`inMemory: ${need}, which cannot be allocated. Lower the capacity.`, { cause });
    }
    this.layout = layout;
  }
}

/**
 * Keeps records of arrays in memory, as one preallocated column for each key. Dtypes are kept, and writes are copied.
 *
 * @typeParam F - The record's type, where no `spec` gives it.
 */
export function inMemory<S extends CompositeSpec>(
  options: InMemoryOptions & { readonly spec: S },
): Storage<TensorDict<Infer<S>>>;
export function inMemory<F = Fields>(options: InMemoryOptions): Storage<TensorDict<F>>;
export function inMemory(options: InMemoryOptions): Storage<TensorDict<unknown>> {
  return new MemoryStorage(options);
}
