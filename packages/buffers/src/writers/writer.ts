import type { State, Stateful } from '@rl/tensor';
import type { Contents, Rows } from '../storages/storage.js';

/** A writer at work in one buffer. */
export interface Writing extends Stateful {
  /** Writes the rows that it wants to keep, with the same result as if it had been given them one by one. */
  place(rows: Rows): void;
  /** The id of the item in a slot: the slot, plus the capacity for each item that was there before. */
  idAt(slot: number): number;
  /**
   * Finds what another thread, or an earlier process, wrote while the count of writes went from `contents.written` to
   * `written`, and reports those slots in the order of writing.
   */
  catchUp(written: number, changed: (slot: number, count: number) => void): void;
}

/** A rule that decides which item a new one replaces. It has no state itself, so several buffers may share one. */
export interface Writer {
  readonly name: string;
  /** Every option, with its default filled in. A snapshot records these, and is refused by a writer with others. */
  readonly options: State;
  /** Whether every item is written. If not, two items in a row need not be two steps in a row. */
  readonly keepsEveryItem: boolean;
  attach(contents: Contents): Writing;
}
