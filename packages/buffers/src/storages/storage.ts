import type { Shape, Stateful } from '@rl/tensor';

/** Items that a storage has checked and is ready to write, numbered from 0 in row-major order. */
export interface Rows {
  readonly count: number;
  /** Copies `count` rows, starting at `row`, into the slots from `slot` up. */
  write(row: number, slot: number, count: number): void;
}

/**
 * Where a buffer keeps its items: `capacity` numbered slots, which are first filled in order. It serves one buffer.
 *
 * @typeParam Batch - Several items together, as they are written and read.
 */
export interface Storage<Batch> extends Stateful {
  readonly capacity: number;
  /** How many items were ever written. The slots below `min(written, capacity)` are in use. */
  readonly written: number;
  /** Checks one item, and changes nothing. */
  acceptItem(item: unknown): Rows;
  /** Checks a whole batch, and changes nothing. */
  acceptBatch(batch: unknown): Rows;
  /** The items in `slots`, as a batch of this shape. With `into`, fills and returns that batch. */
  read(slots: Int32Array, batchShape: Shape, into?: Batch): Batch;
}
