import {
  option,
  parseOptions,
  schema,
  UsageError,
  type CompositeSpec,
  type Fields,
  type Infer,
  type State,
  type TensorDict,
} from '@rl/tensor';
import { messageOf, StateReader } from '@rl/tensor/internal';
import { FileError, lstatIfPresent } from '@rl/tensor/internal/node';
import { readStateFile, writeStateFile } from '@rl/tensor/node';
import { Layout } from '../columns/layout.js';
import { bytesPerRow, type Table } from '../columns/table.js';
import { FramePool } from '../frames/frame-pool.js';
import { allBelow, FrameTable } from '../frames/frame-table.js';
import { planFrames } from '../frames/plan.js';
import { formatBytes } from '../storages/capacity.js';
import { COLUMN_OPTIONS, ColumnStorage, readColumnSettings, resolveColumns } from '../storages/column-storage.js';
import type { ColumnOptions, ColumnSettings, ColumnValues } from '../storages/column-storage.js';
import type { Storage } from '../storages/storage.js';
import { CheckedTable, type RowFormat } from './checked-table.js';
import { FrameFile } from './checksums.js';
import { DataFile } from './data-file.js';
import type { FileColumns } from './file-columns.js';
import { BOOKKEEPING, Folder, FRAMES, LAYOUT, MANIFEST, ROWS } from './folder.js';
import { JournaledTable } from './journaled-table.js';
import { fileMapper, type MemoryMap } from './memory-map.js';
import { dropDamagedRows } from './recovery.js';

/** Options of {@link onDisk}. On resuming, `capacity`, `spec` and `frames` may be left out; if given, they must match. */
export interface OnDiskOptions extends Partial<ColumnOptions> {
  /** The buffer's folder. */
  readonly path: string;
  /** Opens the buffer that is in the folder. By default the folder must be new or empty. */
  readonly resume?: boolean;
  /** How rows are read. The default, `auto`, maps the files where it can; `mapped` fails where it cannot. */
  readonly access?: 'auto' | 'mapped' | 'positional';
}

const OPTIONS = {
  path: schema.custom<string>((path) => typeof path === 'string' && path !== '', 'the path of a folder'),
  ...COLUMN_OPTIONS,
  capacity: schema.optional(schema.count),
  resume: option(schema.boolean, false),
  access: option(schema.oneOf(['auto', 'mapped', 'positional']), 'auto'),
};

/** Columns on disk. Made by {@link onDisk}. */
export interface DiskStorage<F = Fields> extends Storage<TensorDict<F>> {
  /** How rows are read. */
  readonly access: 'mapped' | 'positional';
  /** How many rows were dropped on resuming, because a power cut had damaged them or cut them off from the rest. */
  readonly droppedRows: number;
  /** Gives up the folder without a flush. Closing the buffer does both. */
  close(): void;
}

type Access = NonNullable<OnDiskOptions['access']>;

class DiskColumns extends ColumnStorage implements DiskStorage {
  access: 'mapped' | 'positional';
  droppedRows = 0;
  private readonly folder: Folder;
  private readonly mustMap: boolean;
  private readonly files: DataFile[] = [];
  private readonly maps: MemoryMap[] = [];
  private rows?: CheckedTable;
  private closed = false;

  /** @param stored - The layout of the rows that are in the folder already. */
  constructor(folder: Folder, settings: ColumnSettings, access: Access, stored?: Layout) {
    super('onDisk', settings);
    this.folder = folder;
    this.mustMap = access === 'mapped';
    this.access = access !== 'positional' && typeof fileMapper() === 'function' ? 'mapped' : 'positional';
    if (stored) this.opened = { layout: stored, table: this.openFiles(stored, 'open') };
    else if (folder.isOutdated) folder.writeManifest({ flush: true });
    if (!stored && settings.layout) this.open(settings.layout);
  }

  /** The folder is held all along, so this only stops a buffer from using files that are no longer its own. */
  lock(): void {
    if (this.closed) throw new UsageError(`The storage in ${this.folder.path} is closed.`);
    this.folder.checkHeld();
  }

  flush(bookkeeping: State): void {
    this.rows?.flush();
    // The bookkeeping goes last, so that it never tells of more than is on the device.
    this.folder.sync(this.opened ? [LAYOUT] : []);
    writeStateFile(this.folder.file(BOOKKEEPING), bookkeeping);
  }

  flushedBookkeeping(): State | undefined {
    this.lock();
    const path = this.folder.file(BOOKKEEPING);
    try {
      return lstatIfPresent(path) ? readStateFile(path) : undefined;
    } catch (cause) {
      if (cause instanceof FileError) throw cause;
      throw new UsageError(`${messageOf(cause)} Delete it to resume the rows without their priorities.`, { cause });
    }
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.closeFiles();
    this.folder.close();
  }

  protected createTable(layout: Layout): Table {
    return this.openFiles(layout, 'create');
  }

  private openFiles(layout: Layout, mode: 'create' | 'open'): Table {
    const { capacity, folder } = this;
    const plan = this.frames && planFrames('onDisk', this.frames, layout, capacity);
    const types = plan?.rowTypes ?? layout.types;
    if (mode === 'create')
      this.checkSpace((plan?.usualBytes ?? capacity * bytesPerRow(types)) + capacity * CheckedTable.extraBytesPerRow);
    try {
      const frames = plan ? new FrameFile(this.openFile(FRAMES, mode), plan) : undefined;
      const format = { types, capacity, frames, beforeDropping: () => folder.delete(BOOKKEEPING) };
      const rows = mode === 'create' ? new CheckedTable(this.openFile(ROWS, mode), format) : this.recover(format);
      if (mode === 'create') rows.rows.create();
      this.map(rows.file, rows.rows.columns);
      const table = frames ? this.withFrames(rows, frames) : rows;
      // This goes last: until it is there, the folder counts as empty.
      if (mode === 'create') folder.writeJson(LAYOUT, { leaves: layout.toState() }, { flush: false });
      this.rows = rows;
      return table;
    } catch (error) {
      this.closeFiles();
      throw error;
    }
  }

  private openFile(name: string, mode: 'create' | 'open'): DataFile {
    const file = DataFile.open(this.folder.file(name), mode);
    this.files.push(file);
    return file;
  }

  /** Opens the rows that are in the folder, without those that are damaged, and puts them on the device. */
  private recover(format: RowFormat): CheckedTable {
    const table = new CheckedTable(this.openFile(ROWS, 'open'), format);
    if (this.folder.isOutdated) {
      table.upgrade();
      this.folder.writeManifest({ flush: true });
    }
    table.rows.open();
    const { dropped, isReplaced } = dropDamagedRows(table);
    this.droppedRows += dropped;
    if (isReplaced) return this.recover(format);
    table.flush({ newSession: true });
    return table;
  }

  private withFrames(rows: CheckedTable, frames: FrameFile): Table {
    const { file, plan } = frames;
    this.map(file, frames.columns);
    const table = new FrameTable(plan, rows, new FramePool(frames, plan, (length) => new Int32Array(length)));
    table.recount((places) => {
      if (!allBelow(places, frames.length)) throw file.damaged('it lacks frames that the rows refer to');
    });
    return table;
  }

  private checkSpace(bytes: number): void {
    const free = this.folder.freeBytes;
    if (bytes <= free) return;
    const found = `${this.capacity} rows need ${formatBytes(bytes)}, but ${this.folder.path} has ${formatBytes(free)} free`;
    throw new UsageError(`onDisk: ${found}. Lower the capacity, or store images once with the frames option.`);
  }

  private map(file: DataFile, columns: FileColumns): void {
    const mapFile = this.access === 'mapped' && fileMapper();
    if (typeof mapFile !== 'function') return;
    try {
      const map = mapFile(file.descriptor, columns.end);
      this.maps.push(map);
      columns.readThrough(map);
    } catch (cause) {
      if (this.mustMap)
        throw new UsageError(`onDisk: cannot map ${file.path}: ${messageOf(cause)}. Use access: 'auto'.`);
      this.access = 'positional';
    }
  }

  private closeFiles(): void {
    for (const map of this.maps.splice(0)) map.unmap();
    for (const file of this.files.splice(0)) file.close();
  }
}

function create(path: string, columns: ColumnValues, access: Access): DiskColumns {
  const settings = resolveColumns('onDisk', columns);
  const folder = Folder.create(path, { capacity: settings.capacity, frames: settings.frames });
  try {
    return new DiskColumns(folder, settings, access);
  } catch (error) {
    folder.remove();
    throw error;
  }
}

function resume(path: string, columns: ColumnValues, access: Access): DiskColumns {
  const folder = Folder.open(path);
  try {
    const manifest = new StateReader(folder.file(MANIFEST), folder.manifest, ['capacity', 'frames']);
    const saved = readColumnSettings(folder.file(MANIFEST), manifest);
    const { capacity = saved.capacity, frames = saved.frames ?? undefined, spec } = columns;
    const asked = resolveColumns('onDisk', { capacity, frames, spec });
    for (const name of ['capacity', 'frames'] as const) {
      const [theirs, ours] = [saved, asked].map((settings) => JSON.stringify(settings[name]));
      if (theirs !== ours) throw new UsageError(`onDisk: ${folder.path} has ${name} ${theirs}, not ${ours}.`);
    }
    const where = folder.file(LAYOUT);
    const json = folder.readJson(LAYOUT);
    if (!json && JournaledTable.holdsRows(folder.file(ROWS)))
      throw new UsageError(`${where} is missing, so the rows cannot be read.`);
    const stored = json && Layout.ofState(where, new StateReader(where, json, ['leaves']).list('leaves'));
    if (asked.layout) stored?.checkSame(`onDisk: the spec differs from ${where}`, asked.layout);
    return new DiskColumns(folder, asked, access, stored);
  } catch (error) {
    folder.close();
    throw error;
  }
}

/**
 * Keeps records of arrays in a folder, as one column for each key. It may be larger than memory, and can be resumed
 * by a later process, also after a kill or a power cut. Close the buffer when done.
 *
 * Rows are read through `mmap` on 64-bit Unix if the optional package koffi is installed. Writes are always system calls,
 * so a full disk is an error, and the buffer stays usable.
 *
 * After a kill, it has every write up to the last `flush()` and no partly written row. Priorities are those of the
 * flush, and later rows get the highest. After a power cut, damaged rows are dropped, and with `roundRobin` also those
 * beyond a gap. Unless only the newest rows of a buffer that was not full are lost, the others are then copied to a new
 * file, with new ids and reset priorities. A folder that was never flushed may be refused as damaged.
 *
 * @typeParam F - The record's type, where no `spec` gives it.
 */
export function onDisk<S extends CompositeSpec>(options: OnDiskOptions & { readonly spec: S }): DiskStorage<Infer<S>>;
export function onDisk<F = Fields>(options: OnDiskOptions): DiskStorage<F>;
export function onDisk(options: OnDiskOptions): Storage<unknown> {
  const { path, access, resume: isResumed, ...columns } = parseOptions('onDisk', OPTIONS, options);
  if (access === 'mapped' && typeof fileMapper() === 'string') {
    throw new UsageError(`onDisk: files cannot be mapped, because ${fileMapper()}. Use access: 'auto'.`);
  }
  return isResumed ? resume(path, columns, access) : create(path, columns, access);
}
