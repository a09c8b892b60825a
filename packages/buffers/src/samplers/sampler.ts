import type { Rng, Shape, State, Stateful } from '@rl/tensor';
import type { Contents, Rows } from '../storages/storage.js';
import type { Writer } from '../writers/writer.js';

/** What a sampler chose. It is read before the next draw, so the sampler may reuse the memory. */
export interface DrawnSlots {
  /** The slot of each row of the batch, in row-major order. */
  readonly slots: Int32Array;
  /** It starts with the batch size, or less for the short last batch of a pass. */
  readonly batchShape: Shape;
  /** The importance weight of each row. */
  readonly weights?: Float32Array;
  /** Iteration ends after this draw. */
  readonly endsPass?: boolean;
}

/** The standing of some items in a prioritized buffer, with one element for each. */
export interface PriorityReport {
  /** As it was given, without ε or α. */
  readonly priority: Float64Array;
  /** The chance that one draw picks the item or, for slices, starts at it. */
  readonly probability: Float64Array;
  /** The importance weight that it would have in the next sample; 0 if it cannot be drawn. */
  readonly weight: Float64Array;
}

/** The priorities of a sampler that has them. */
export interface Priorities {
  /** Throws unless `set` may be given all of these. */
  check(where: string, priorities: ArrayLike<number>): void;
  /** Of two priorities for one slot, the later wins. */
  set(slots: Int32Array, priorities: ArrayLike<number>): void;
  report(slots: Int32Array): PriorityReport;
}

/** A sampler at work in one buffer. */
export interface Sampling extends Stateful {
  readonly priorities?: Priorities;
  /** Throws if it could not work with these rows. None has been written yet. */
  check?(rows: Pick<Rows, 'numbers'>): void;
  /** There are new items in `count` slots from `slot` up. */
  written?(slot: number, count: number): void;
  /** Chooses among the slots in use, of which there is at least one. */
  draw(batchSize: number, rng: Rng): DrawnSlots;
}

/** A rule that chooses items. It has no state itself, so several buffers may share one. */
export interface Sampler {
  readonly name: string;
  /** Every option, with its default filled in. A snapshot records these, and is refused by a sampler with others. */
  readonly options: State;
  attach(contents: Contents, writer: Writer): Sampling;
}
