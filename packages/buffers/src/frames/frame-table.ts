import { UsageError, type SaveOptions, type State, type TypedArray } from '@rl/tensor';
import { bytesOf, StateReader } from '@rl/tensor/internal';
import { consecutive, readPieces, savePieces, type PlainTable, type Table } from '../columns/table.js';
import type { FramePool } from './frame-pool.js';
import { ROWS_AT_ONCE, type FramePlan } from './plan.js';

/**
 * A table whose images live in a pool. New frames go to free places before the row that refers to them is written,
 * and old ones are given up after it, so a write that is cut short never changes a stored row.
 */
export class FrameTable implements Table {
  private readonly plan: FramePlan;
  private readonly rows: PlainTable;
  private readonly pool: FramePool;

  constructor(plan: FramePlan, rows: PlainTable, pool: FramePool) {
    this.plan = plan;
    this.rows = rows;
    this.pool = pool;
  }

  get written(): number {
    return this.rows.written;
  }

  write(data: readonly TypedArray[], row: number, slot: number, count: number): void {
    try {
      for (let done = 0; done < count; done += ROWS_AT_ONCE) {
        this.writeSome(data, row + done, slot + done, Math.min(count - done, ROWS_AT_ONCE));
      }
    } catch (error) {
      this.recount();
      throw error;
    }
  }

  read(column: number, slots: Int32Array, out: TypedArray): void {
    if (this.plan.columns.includes(column)) this.pool.frames.read(0, this.placesIn(column, slots), bytesOf(out));
    else this.rows.read(column, slots, out);
  }

  clear(): void {
    this.rows.clear();
    this.recount();
  }

  /**
   * Works out from the rows which frames are in use.
   *
   * @param check - Sees the places before they are trusted.
   */
  recount(check?: (places: readonly Int32Array[]) => void): void {
    const places = this.placesFrom(0, this.plan.capacity);
    check?.(places);
    this.pool.recount(places);
  }

  saveState(options?: SaveOptions): State {
    return { rows: this.rows.saveState(options), frames: savePieces(this.pool.frames, this.pool.used, options) };
  }

  restoreState(state: State): void {
    const saved = new StateReader('the frames', state, ['rows', 'frames']);
    const rows = this.rows.checkState(saved.record('rows'));
    const frames = readPieces(saved.list('frames'), this.pool.frames.types);
    const places = this.plan.columns.flatMap((column) => rows.column(column)) as Int32Array[];
    if (frames.rows > this.plan.poolCapacity || !allBelow(places, frames.rows)) {
      throw new UsageError('Saved state is damaged: its rows and its frames do not match.');
    }
    this.rows.clear();
    try {
      frames.writeTo(this.pool.frames);
      this.rows.restoreState(saved.record('rows'));
    } finally {
      this.recount();
    }
  }

  private writeSome(data: readonly TypedArray[], row: number, slot: number, count: number): void {
    const { columns, stack, rowTypes, frameType } = this.plan;
    const replaced = this.placesFrom(slot, count);
    const stored = data.map((array, column) => {
      const { width } = rowTypes[column];
      if (!columns.includes(column)) return array.subarray(row * width, (row + count) * width);
      const bytes = bytesOf(array);
      return consecutive(row * stack, count * stack).map((frame) =>
        this.pool.acquire(bytes.subarray(frame * frameType.width, (frame + 1) * frameType.width)),
      );
    });
    this.rows.write(stored, 0, slot, count);
    for (const places of replaced) for (const place of places) this.pool.release(place);
  }

  /** For each column of images, the places that the rows in use among these slots refer to. */
  private placesFrom(slot: number, count: number): Int32Array[] {
    const slots = consecutive(slot, Math.max(Math.min(count, this.written - slot), 0));
    return this.plan.columns.map((column) => this.placesIn(column, slots));
  }

  private placesIn(column: number, slots: Int32Array): Int32Array {
    const places = new Int32Array(slots.length * this.plan.stack);
    this.rows.read(column, slots, places);
    return places;
  }
}

export function allBelow(places: readonly Int32Array[], limit: number): boolean {
  return places.every((list) => list.every((place) => place >= 0 && place < limit));
}
