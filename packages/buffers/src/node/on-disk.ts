import fs from 'node:fs';
import { UsageError, type CompositeSpec, type Fields, type Infer, type State, type TensorDict } from '@rl/tensor';
import { checkChoice, checkOptions, messageOf, StateReader } from '@rl/tensor/internal';
import { readStateFile, writeStateFile } from '@rl/tensor/node';
import { Layout } from '../columns/layout.js';
import { bytesPerRow, type Table } from '../columns/table.js';
import { checkFlag } from '../flag.js';
import { FramePool } from '../frames/frame-pool.js';
import { allBelow, FrameTable } from '../frames/frame-table.js';
import { planFrames, type FrameOptions } from '../frames/plan.js';
import { formatBytes } from '../storages/capacity.js';
import { ColumnStorage, resolveColumns, type ColumnOptions, type ColumnSettings } from '../storages/column-storage.js';
import type { Storage } from '../storages/storage.js';
import { DataFile, writing } from './data-file.js';
import { FileColumns } from './file-columns.js';
import { Folder } from './folder.js';
import { JournaledTable } from './journaled-table.js';
import { fileMapper, type MemoryMap } from './memory-map.js';

/** Options of {@link onDisk}. On resuming, `capacity`, `spec` and `frames` may be left out; if given, they must match. */
export interface OnDiskOptions extends Partial<ColumnOptions> {
  /** The buffer's folder. */
  readonly path: string;
  /** Opens the buffer that is in the folder. By default the folder must be new or empty. */
  readonly resume?: boolean;
  /** How rows are read. The default, `auto`, maps the files where it can; `mapped` fails where it cannot. */
  readonly access?: 'auto' | 'mapped' | 'positional';
}

/** Columns on disk. Made by {@link onDisk}. */
export interface DiskStorage<F = Fields> extends Storage<TensorDict<F>> {
  /** How rows are read. */
  readonly access: 'mapped' | 'positional';
  /** Gives up the folder without a flush. Closing the buffer does both. */
  close(): void;
}

const LAYOUT = 'layout.json';
const ROWS = 'rows.bin';
const FRAMES = 'frames.bin';
const BOOKKEEPING = 'bookkeeping.safetensors';

type Access = NonNullable<OnDiskOptions['access']>;

class DiskColumns extends ColumnStorage implements DiskStorage {
  access: 'mapped' | 'positional';
  private readonly folder: Folder;
  private readonly mustMap: boolean;
  private readonly files: DataFile[] = [];
  private readonly maps: MemoryMap[] = [];
  private closed = false;

  /** @param stored - The layout of the rows that are in the folder already. */
  constructor(folder: Folder, settings: ColumnSettings, access: Access, stored?: Layout) {
    super('onDisk', settings);
    this.folder = folder;
    this.mustMap = access === 'mapped';
    this.access = access !== 'positional' && typeof fileMapper() === 'function' ? 'mapped' : 'positional';
    if (stored) this.opened = { layout: stored, table: this.openFiles(stored, 'open') };
    else if (settings.layout) this.open(settings.layout);
  }

  /** The folder is held all along, so this only stops a buffer from reading memory that is no longer mapped. */
  lock(): void {
    if (this.closed) throw new UsageError(`The storage in ${this.folder.path} is closed.`);
  }

  flush(bookkeeping: State): void {
    for (const file of this.files) file.sync();
    const path = this.folder.file(BOOKKEEPING);
    writing(path, () => writeStateFile(path, bookkeeping));
    this.folder.sync(this.opened ? [LAYOUT] : []);
  }

  flushedBookkeeping(): State | undefined {
    this.lock();
    const path = this.folder.file(BOOKKEEPING);
    try {
      return fs.existsSync(path) ? readStateFile(path) : undefined;
    } catch (cause) {
      throw new UsageError(`${messageOf(cause)} Delete it to resume the rows without their priorities.`, { cause });
    }
  }

  override restoreState(state: State): void {
    // What was flushed describes the rows that are about to be replaced, and must not outlast them.
    const path = this.folder.file(BOOKKEEPING);
    const [aside, written] = [`${path}.old`, this.written];
    if (fs.existsSync(path)) fs.renameSync(path, aside);
    try {
      super.restoreState(state);
    } catch (error) {
      if (this.written === written && fs.existsSync(aside)) fs.renameSync(aside, path);
      throw error;
    } finally {
      fs.rmSync(aside, { force: true });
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
    if (mode === 'create') this.checkSpace(plan?.usualBytes ?? capacity * bytesPerRow(layout.types));
    const openFile = (name: string): DataFile => this.files[this.files.push(new DataFile(folder.file(name), mode)) - 1];
    try {
      const rowFile = openFile(ROWS);
      const rows = new JournaledTable(rowFile, plan?.rowTypes ?? layout.types, capacity);
      rows[mode]();
      this.map(rowFile, rows.columns);
      let table: Table = rows;
      if (plan) {
        const frameFile = openFile(FRAMES);
        const frames = new FileColumns(frameFile, 0, [plan.frameType], plan.poolCapacity);
        this.map(frameFile, frames);
        const framed = (table = new FrameTable(
          plan,
          rows,
          new FramePool(frames, plan, (length) => new Int32Array(length)),
        ));
        const inFile = Math.min(Math.floor(frameFile.size / plan.frameType.width), plan.poolCapacity);
        framed.recount((places) => {
          if (!allBelow(places, inFile)) throw frameFile.damaged('it lacks frames that the rows refer to');
        });
      }
      // This goes last: until it is there, the folder counts as empty.
      if (mode === 'create') folder.writeJson(LAYOUT, { leaves: layout.toState() });
      return table;
    } catch (error) {
      this.closeFiles();
      throw error;
    }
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

function create(options: OnDiskOptions, access: Access): DiskColumns {
  const settings = resolveColumns('onDisk', options);
  const folder = Folder.create(options.path, { capacity: settings.capacity, frames: settings.frames });
  try {
    return new DiskColumns(folder, settings, access);
  } catch (error) {
    folder.remove();
    throw error;
  }
}

function resume(options: OnDiskOptions, access: Access): DiskColumns {
  const folder = Folder.open(options.path);
  try {
    const manifest = new StateReader(folder.file('manifest.json'), folder.manifest, ['capacity', 'frames']);
    const frames = (manifest.value('frames') ?? undefined) as FrameOptions | undefined;
    const saved = resolveColumns(folder.file('manifest.json'), { capacity: manifest.number('capacity'), frames });
    const { capacity = saved.capacity, frames: askedFrames = frames, spec } = options;
    const asked = resolveColumns('onDisk', { capacity, frames: askedFrames, spec });
    for (const option of ['capacity', 'frames'] as const) {
      const [theirs, ours] = [saved, asked].map((settings) => JSON.stringify(settings[option]));
      if (theirs !== ours) throw new UsageError(`onDisk: ${folder.path} has ${option} ${theirs}, not ${ours}.`);
    }
    const where = folder.file(LAYOUT);
    const json = folder.readJson(LAYOUT);
    if (!json && JournaledTable.holdsRows(folder.file(ROWS)))
      throw new UsageError(`${where} is missing, so the rows cannot be read.`);
    const stored = json && Layout.ofState(where, new StateReader(where, json, ['leaves']).list('leaves'));
    if (asked.layout) stored?.checkSame(`onDisk: the spec differs from ${where}`, asked.layout);
    // A process that was killed during a flush or a restore leaves a draft behind.
    for (const name of fs.readdirSync(folder.path))
      if (name.startsWith(`${BOOKKEEPING}.`)) fs.rmSync(folder.file(name));
    return new DiskColumns(folder, asked, access, stored);
  } catch (error) {
    folder.close();
    throw error;
  }
}

/**
 * Keeps records of arrays in a folder, as one column for each key. It may be larger than memory, and can be resumed
 * by a later process, also after a kill. Close the buffer when done.
 *
 * @typeParam F - The record's type, where no `spec` gives it.
 */
export function onDisk<S extends CompositeSpec>(options: OnDiskOptions & { readonly spec: S }): DiskStorage<Infer<S>>;
export function onDisk<F = Fields>(options: OnDiskOptions): DiskStorage<F>;
export function onDisk(options: OnDiskOptions): Storage<unknown> {
  checkOptions('onDisk', options, ['path', 'capacity', 'spec', 'frames', 'resume', 'access']);
  if (typeof options.path !== 'string' || options.path === '')
    throw new UsageError('onDisk: give the path of a folder.');
  const access = checkChoice('onDisk', 'access', options.access ?? 'auto', ['auto', 'mapped', 'positional']);
  if (access === 'mapped' && typeof fileMapper() === 'string') {
    throw new UsageError(`onDisk: files cannot be mapped, because ${fileMapper()}. Use access: 'auto'.`);
  }
  return checkFlag('onDisk', 'resume', options.resume) ? resume(options, access) : create(options, access);
}
