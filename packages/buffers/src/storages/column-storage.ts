import { KEYS, parseOptions, schema, UsageError } from '@rl/tensor';
import type {
  CompositeSpec,
  Fields,
  OptionValues,
  Path,
  SaveOptions,
  Shape,
  State,
  TensorDict,
  TypedArray,
} from '@rl/tensor';
import { allocate, formatShape, isFrozenFields, isRecord, sizeOf, StateReader } from '@rl/tensor/internal';
import { toPath } from '../columns/key.js';
import { isBatch, Layout } from '../columns/layout.js';
import { bytesPerRow, consecutive, type Table } from '../columns/table.js';
import { FRAME_OPTIONS, type FrameOptions, type Frames } from '../frames/plan.js';
import { checkCapacity } from './capacity.js';
import type { Rows, Storage } from './storage.js';

/** What the storages of columns have in common. */
export interface ColumnOptions {
  /** The number of rows it holds. */
  readonly capacity: number;
  /** The keys, dtypes and shapes of one row. By default the first write fixes them. */
  readonly spec?: CompositeSpec;
  /** Stores each image once, however many observations, next observations and stacks it appears in. */
  readonly frames?: FrameOptions;
}

/** {@link ColumnOptions} after checking. */
export interface ColumnSettings {
  readonly capacity: number;
  readonly layout?: Layout;
  readonly frames: Frames | null;
}

export const COLUMN_OPTIONS = {
  capacity: schema.count,
  spec: schema.unchecked<CompositeSpec | undefined>(),
  frames: schema.optional(schema.record(FRAME_OPTIONS)),
};

/** {@link ColumnOptions} with their defaults. A storage that is resumed may have no capacity yet. */
export type ColumnValues = Partial<OptionValues<typeof COLUMN_OPTIONS>>;

export function resolveColumns(where: string, { capacity, spec, frames }: ColumnValues): ColumnSettings {
  const layout = spec === undefined ? undefined : Layout.ofSpec(where, spec);
  return {
    capacity: checkCapacity(where, capacity, layout && bytesPerRow(layout.types)),
    layout,
    frames: frames === undefined ? null : { key: toPath(frames.key), stack: frames.stack },
  };
}

/** The `capacity` and `frames` that a storage has saved. */
export function readColumnSettings(where: string, saved: StateReader): ColumnSettings {
  const options = { capacity: saved.number('capacity'), frames: saved.value('frames') ?? undefined };
  return resolveColumns(where, parseOptions(where, COLUMN_OPTIONS, options));
}

const WEIGHT = { path: [KEYS.priorityWeight], dtype: 'float32', shape: [1] } as const;

/** Records of arrays with one fixed layout. Subclasses provide the table that holds them. */
export abstract class ColumnStorage implements Storage<TensorDict> {
  readonly capacity: number;
  protected readonly name: string;
  protected readonly frames: Frames | null;
  protected opened?: { readonly layout: Layout; readonly table: Table; weighted?: Layout };
  /** The last batch, if its record is frozen and so still holds the arrays that were checked. */
  private accepted?: { readonly batch: unknown; readonly rows: Rows };

  constructor(name: string, { capacity, frames }: ColumnSettings) {
    this.name = name;
    this.capacity = capacity;
    this.frames = frames;
  }

  get written(): number {
    return this.opened ? this.opened.table.written : 0;
  }

  acceptItem(item: unknown): Rows {
    if (!isRecord(item)) throw new UsageError('add: give a record of NdArrays, or use inList() for other values.');
    if (!isBatch(item)) return this.accept('add', item as Fields, []);
    if (item.batchShape.length === 0) return this.accept('add', item.fields, []);
    throw new UsageError(`add: this is a batch of shape ${formatShape(item.batchShape)}; give it to extend().`);
  }

  acceptBatch(batch: unknown): Rows {
    if (!isBatch(batch)) throw new UsageError('extend: give a TensorDict, such as new TensorDict(fields, [rows]).');
    if (this.accepted?.batch === batch) return this.accepted.rows;
    const rows = this.accept('extend', batch.fields, batch.batchShape);
    this.accepted = this.opened && isFrozenFields(batch.fields) ? { batch, rows } : undefined;
    return rows;
  }

  numbers(path: Path, slot: number, count: number): TypedArray | undefined {
    const { layout, table } = this.opened!;
    const column = layout.scalarColumnOf(path);
    if (column === undefined) return undefined;
    const out = allocate(layout.types[column].dtype, count);
    table.read(column, consecutive(slot, count), out);
    return out;
  }

  read(slots: Int32Array, batchShape: Shape, into?: TensorDict, weights?: Float32Array): TensorDict {
    const { layout: stored, table } = this.opened!;
    const layout = weights ? (this.opened!.weighted ??= stored.with(WEIGHT)) : stored;
    const data = into ? layout.dataOf('sample: into', into.fields, batchShape) : layout.allocate(slots.length);
    const weightColumn = weights ? (layout.leaves as readonly unknown[]).indexOf(WEIGHT) : -1;
    for (let column = 0; column < data.length; column++) {
      if (column === weightColumn) data[column].set(weights!);
      else table.read(column, slots, data[column]);
    }
    return into ?? layout.batchOf(data, batchShape);
  }

  saveState(options?: SaveOptions): State {
    const { capacity, frames, opened } = this;
    const contents = opened ? { layout: opened.layout.toState(), table: opened.table.saveState(options) } : null;
    return { capacity, frames, contents };
  }

  restoreState(state: State): void {
    const where = `Saved state of ${this.name}`;
    const saved = new StateReader(this.name, state, ['capacity', 'frames', 'contents']);
    for (const [option, value] of Object.entries({ capacity: this.capacity, frames: this.frames })) {
      const [theirs, ours] = [saved.value(option), value].map((entry) => JSON.stringify(entry));
      if (theirs !== ours) throw new UsageError(`${where} has ${option} ${theirs}, but this storage has ${ours}.`);
    }
    if (saved.value('contents') === null) return this.opened?.table.clear();

    const contents = new StateReader(this.name, saved.value('contents'), ['layout', 'table']);
    const layout = Layout.ofState(where, contents.list('layout'));
    this.opened?.layout.checkSame(where, layout);
    (this.opened ?? this.open(layout)).table.restoreState(contents.record('table'));
  }

  /** Makes the table. It is called once: at construction if the layout is known, and otherwise by the first write. */
  protected abstract createTable(layout: Layout): Table;

  protected open(layout: Layout): { readonly table: Table } {
    this.opened = { layout, table: this.createTable(layout) };
    return this.opened;
  }

  private accept(where: string, fields: Fields, batchShape: Shape): Rows {
    const layout = this.opened?.layout ?? Layout.ofBatch(fields, batchShape);
    const data = layout.dataOf(where, fields, batchShape);
    return {
      count: sizeOf(batchShape),
      numbers(path) {
        const column = layout.scalarColumnOf(path);
        return column === undefined ? undefined : data[column];
      },
      write: (row, slot, count) => (this.opened ?? this.open(layout)).table.write(data, row, slot, count),
    };
  }
}
