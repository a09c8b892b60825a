import type { Stateful } from '@rl/tensor';
import type { Rows, Storage } from '../storages/storage.js';

/** A writer at work in one buffer. */
export interface Writing extends Stateful {
  /** Writes the rows that it wants to keep, with the same result as if it had been given them one by one. */
  place(rows: Rows): void;
  /** The id of the item in a slot: the slot, plus the capacity for each item that was there before. */
  idAt(slot: number): number;
}

/** A rule that decides which item a new one replaces. It has no state itself, so several buffers may share one. */
export interface Writer {
  /** Recorded in saved state, so that another kind of writer refuses it. */
  readonly name: string;
  attach(storage: Storage<unknown>): Writing;
}
