import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import type { CompositeSpec, DType, Fields, Infer, SaveOptions, State, TensorDict, TypedArray } from '@rl/tensor';
import { allocate, StateReader } from '@rl/tensor/internal';
import { interleaveNarrow } from '../columns/interleaved-columns.js';
import { Layout } from '../columns/layout.js';
import { ShardedColumns } from '../columns/sharded-columns.js';
import { SharedMemory } from '../columns/shared-memory.js';
import { bytesPerRow, CountedTable, type Columns, type ColumnType, type Table } from '../columns/table.js';
import { FramePool } from '../frames/frame-pool.js';
import { FrameTable } from '../frames/frame-table.js';
import { planFrames } from '../frames/plan.js';
import { ifItFits } from './capacity.js';
import { COLUMN_OPTIONS, ColumnStorage, readColumnSettings, resolveColumns } from './column-storage.js';
import type { ColumnOptions, ColumnSettings } from './column-storage.js';
import type { Storage } from './storage.js';

/** Options of {@link inMemory}. */
export interface InMemoryOptions extends ColumnOptions {
  /** Puts the rows in shared memory, so that other threads can join. Default false. */
  readonly shared?: boolean;
}

const OPTIONS = { ...COLUMN_OPTIONS, shared: option(schema.boolean, false) };

/** What another thread needs to use the same rows. Send it by `postMessage` or as `workerData`. */
export interface SharedRows {
  readonly description: State;
  readonly buffers: readonly SharedArrayBuffer[];
}

/** Columns in memory. Made by {@link inMemory} or {@link joinMemory}. */
export interface MemoryStorage<F = Fields> extends Storage<TensorDict<F>> {
  /** For {@link joinMemory} in another thread. It needs `shared: true`, and a `spec` or a first write. */
  share(): SharedRows;
}

/** Provides the columns of rows with this layout, unless they are to have the usual ones. */
type Place = (layout: Layout) => Columns | undefined;

/** A pool of frames that is not shared grows by this much at a time. */
const POOL_SHARD_BYTES = 2 ** 24;

class MemoryColumns extends ColumnStorage implements MemoryStorage {
  private readonly shared?: SharedMemory;
  private readonly place?: Place;

  constructor(settings: ColumnSettings, shared?: SharedMemory, place?: Place) {
    super('inMemory', settings);
    this.shared = shared;
    this.place = place;
    if (settings.layout) this.open(settings.layout);
  }

  share(): SharedRows {
    const { capacity, frames, opened, shared } = this;
    if (!shared) throw new UsageError('share: make the storage with inMemory({ shared: true }).');
    if (!opened) throw new UsageError('share: the keys are not known yet. Give inMemory a spec, or write a row first.');
    return { description: { capacity, frames, layout: opened.layout.toState() }, buffers: [...shared.buffers] };
  }

  lock(): void {
    this.shared?.lock();
  }

  unlock(): void {
    this.shared?.unlock();
  }

  override saveState(options?: SaveOptions): State {
    // Other threads go on writing once the lock is given up.
    return super.saveState(this.shared ? undefined : options);
  }

  override restoreState(state: State): void {
    super.restoreState(state);
    this.shared?.markRestored();
  }

  protected createTable(layout: Layout): Table {
    const { capacity, frames, shared } = this;
    const plan = frames && planFrames('inMemory', frames, layout, capacity);
    const bytes = plan?.usualBytes ?? capacity * bytesPerRow(layout.types);
    const advice = 'Lower the capacity, store images once with the frames option, or use onDisk().';
    shared?.dropArrays();
    return ifItFits(`inMemory: ${capacity} rows need`, bytes, advice, () => {
      const placed = this.place?.(layout);
      if (placed) return new CountedTable(placed, capacity);
      const columns = interleaveNarrow(
        plan?.rowTypes ?? layout.types,
        capacity,
        (types) => this.columns(types, capacity).reserve(),
        (length) => this.allocate('uint8', length),
      );
      const rows = new CountedTable(columns, capacity, this.allocate('float64', 1));
      if (!plan) return rows;
      // Memory cannot be added once it has been shared, but pages that are never touched cost nothing.
      const pool = shared
        ? this.columns([plan.frameType], plan.poolCapacity).reserve()
        : this.columns([plan.frameType], plan.poolCapacity, POOL_SHARD_BYTES);
      return new FrameTable(plan, rows, new FramePool(pool, plan, (length) => this.allocate('int32', length)));
    });
  }

  private columns(types: readonly ColumnType[], capacity: number, shardBytes?: number): ShardedColumns {
    const source = (column: number, _: number, rows: number): TypedArray =>
      this.allocate(types[column].dtype, rows * types[column].width);
    return new ShardedColumns(types, capacity, source, shardBytes);
  }

  private allocate<D extends DType>(dtype: D, length: number): TypedArray<D> {
    return this.shared ? this.shared.allocate(dtype, length) : allocate(dtype, length);
  }
}

/**
 * Keeps records of arrays in memory, as one preallocated column for each key. Dtypes are kept, and writes are copied.
 *
 * @typeParam F - The record's type, where no `spec` gives it.
 */
export function inMemory<S extends CompositeSpec>(
  options: InMemoryOptions & { readonly spec: S },
): MemoryStorage<Infer<S>>;
export function inMemory<F = Fields>(options: InMemoryOptions): MemoryStorage<F>;
export function inMemory(options: InMemoryOptions): Storage<unknown> {
  const { shared, ...columns } = parseOptions('inMemory', OPTIONS, options);
  return new MemoryColumns(resolveColumns('inMemory', columns), shared ? new SharedMemory() : undefined);
}

/** An {@link inMemory} storage, with the same saved state, whose rows may lie in another's memory. */
export function inPlacedMemory<F>(capacity: number, place: Place): MemoryStorage<F> {
  const storage: Storage<unknown> = new MemoryColumns(resolveColumns('inMemory', { capacity }), undefined, place);
  return storage as MemoryStorage<F>;
}

/**
 * The same rows as a shared storage in another thread. Each thread makes its own buffer around them, with the same
 * kind of writer. Every buffer sees every row, while priorities belong to the buffer that sets them.
 *
 * With `keepBest`, the first call after another thread's write reads every score. With `frames`, a shared storage reserves
 * address space for 2 × `stack` frames a row, of which Linux allocates only the pages in use.
 */
export function joinMemory<F = Fields>(rows: SharedRows): MemoryStorage<F> {
  if (!Array.isArray(rows?.buffers)) throw new UsageError('joinMemory: give what share() returned.');
  const saved = new StateReader('joinMemory', rows.description, ['capacity', 'frames', 'layout']);
  const settings = readColumnSettings('joinMemory', saved);
  const layout = Layout.ofState('joinMemory', saved.list('layout'));
  return new MemoryColumns(
    { ...settings, layout },
    new SharedMemory(rows.buffers),
  ) as Storage<unknown> as MemoryStorage<F>;
}
