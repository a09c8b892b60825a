import type { Path, Shape, State, Stateful } from '@rl/tensor';

/** Items that a storage has checked and is ready to write, numbered from 0 in row-major order. */
export interface Rows {
  readonly count: number;
  /** The number that each row has at a path, or undefined if the rows have no such key. */
  numbers(path: Path): ArrayLike<number> | undefined;
  /** Copies `count` rows, starting at `row`, into the slots from `slot` up. */
  write(row: number, slot: number, count: number): void;
}

/**
 * Where a buffer keeps its items: `capacity` numbered slots, which are first filled in order. It serves one buffer,
 * and only that buffer calls these methods.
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
  /** The number at a path in each of `count` slots from `slot` up, or undefined if the items have no such key. */
  numbers(path: Path, slot: number, count: number): ArrayLike<number> | undefined;
  /**
   * The items in `slots`, as a batch of this shape.
   *
   * @param into - A batch to fill and return.
   * @param weights - An importance weight for each item, which a batch of records carries as `priorityWeight`.
   */
  read(slots: Int32Array, batchShape: Shape, into?: Batch, weights?: Float32Array): Batch;
  /** Keeps other threads out until `unlock`. */
  lock?(): void;
  unlock?(): void;
  /** Makes the items last beyond this process, together with what the sampler and the writer know about them. */
  flush?(bookkeeping: State): void;
  /** What the last `flush` was given, in this process or an earlier one. */
  flushedBookkeeping?(): State | undefined;
  close?(): void;
}

/** What a sampler or a writer may know about the items. */
export interface Contents extends Pick<Storage<unknown>, 'capacity' | 'written' | 'numbers'> {
  /** The slots below this are in use. */
  readonly size: number;
}
