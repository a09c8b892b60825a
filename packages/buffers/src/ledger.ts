import { UsageError, type Path, type State, type Stateful } from '@rl/tensor';
import { statefulGroup, StateReader } from '@rl/tensor/internal';
import { consecutive } from './columns/table.js';
import type { Priorities, Sampler, Sampling } from './samplers/sampler.js';
import type { Contents, Rows, Storage } from './storages/storage.js';
import type { Writer, Writing } from './writers/writer.js';

/**
 * What one buffer knows about the items in a storage: their ids, and the state of its sampler and writer. The storage
 * can be ahead of it, after another thread or an earlier process has written; `catchUp` closes that gap.
 */
export class Ledger implements Contents, Stateful {
  readonly capacity: number;
  readonly sampling: Sampling;
  readonly writing: Writing;
  /** The writes that have been taken into account. */
  written = 0;
  droppedUpdates = 0;
  private readonly storage: Storage<unknown>;
  private readonly samplerName: string;
  private readonly setup: State;
  private readonly parts: Stateful;
  private update = { slots: new Int32Array(0), priorities: new Float64Array(0) };

  constructor(storage: Storage<unknown>, sampler: Sampler, writer: Writer) {
    this.storage = storage;
    this.capacity = storage.capacity;
    this.sampling = sampler.attach(this, writer);
    this.writing = writer.attach(this);
    this.samplerName = sampler.name;
    const describe = ({ name, options }: Sampler | Writer): State => ({ name, options });
    this.setup = { capacity: this.capacity, sampler: describe(sampler), writer: describe(writer) };
    const counters: Stateful = {
      saveState: () => ({ written: this.written, droppedUpdates: this.droppedUpdates }),
      restoreState: (state) => {
        const saved = new StateReader('replayBuffer', state, ['written', 'droppedUpdates']);
        [this.written, this.droppedUpdates] = [saved.counter('written'), saved.counter('droppedUpdates')];
      },
    };
    // The counters go first, since the others check their arrays against the size.
    this.parts = statefulGroup('replayBuffer', { counters, sampler: this.sampling, writer: this.writing });
  }

  get size(): number {
    return Math.min(this.written, this.capacity);
  }

  numbers(path: Path, slot: number, count: number): ArrayLike<number> | undefined {
    return this.storage.numbers(path, slot, count);
  }

  /** Continues from the storage's last flush, if that had the same sampler and writer. */
  resume(): void {
    const flushed = this.storage.flushedBookkeeping?.();
    if (flushed && JSON.stringify(flushed.setup) === JSON.stringify(this.setup)) this.restoreState(flushed);
    if (this.written > this.storage.written) {
      throw new UsageError(
        `The storage is damaged: it has had ${this.storage.written} writes, but ${this.written} were flushed.`,
      );
    }
    const size = Math.min(this.storage.written, this.capacity);
    if (size > 0) this.sampling.check?.({ numbers: (path) => this.numbers(path, 0, 1) });
  }

  catchUp(): void {
    const { written } = this.storage;
    if (written === this.written) return;
    this.writing.catchUp(written, (slot, count) => this.sampling.written?.(slot, count));
    this.written = written;
  }

  write(where: string, rows: Rows, priorities?: ArrayLike<number>): void {
    if (priorities) this.checkPriorities(where, priorities, rows.count, 'rows');
    if (rows.count === 0) return;
    this.sampling.check?.(rows);
    this.writing.place({
      count: rows.count,
      numbers: (path) => rows.numbers(path),
      write: (row, slot, count) => {
        rows.write(row, slot, count);
        this.written += count;
        this.sampling.written?.(slot, count);
        if (!priorities) return;
        const own = Float64Array.from({ length: count }, (_, i) => priorities[row + i]);
        this.priorities(where).set(consecutive(slot, count), own);
      },
    });
  }

  priorities(where: string): Priorities {
    if (this.sampling.priorities) return this.sampling.priorities;
    const advice = this.samplerName === 'slices' ? 'slices({ starts: prioritized() })' : 'prioritized()';
    throw new UsageError(`${where}: the sampler ${this.samplerName} has no priorities. Use ${advice}.`);
  }

  /** Returns how many of the items are gone. */
  updatePriorities(ids: ArrayLike<number>, given: ArrayLike<number>): number {
    this.checkPriorities('updatePriorities', given, ids.length, 'ids');
    if (this.update.slots.length !== ids.length) {
      this.update = { slots: new Int32Array(ids.length), priorities: new Float64Array(ids.length) };
    }
    const { slots, priorities } = this.update;
    let live = 0;
    for (let i = 0; i < ids.length; i++) {
      slots[live] = this.slotOf('updatePriorities', ids[i]);
      if (slots[live] >= 0) priorities[live++] = given[i];
    }
    this.priorities('updatePriorities').set(live === ids.length ? slots : slots.subarray(0, live), priorities);
    this.droppedUpdates += ids.length - live;
    return ids.length - live;
  }

  /** The slots of items that must still be there. */
  slotsOf(where: string, ids: ArrayLike<number>): Int32Array {
    return Int32Array.from(ids, (id) => {
      const slot = this.slotOf(where, id);
      if (slot < 0) throw new UsageError(`${where}: item ${id} has been replaced. ids() lists those that are left.`);
      return slot;
    });
  }

  saveState(): State {
    return { setup: structuredClone(this.setup), parts: this.parts.saveState() };
  }

  restoreState(state: State): void {
    const saved = new StateReader('replayBuffer', state, ['setup', 'parts']);
    for (const [part, value] of Object.entries(this.setup)) {
      const [theirs, ours] = [saved.record('setup')[part], value].map((entry) => JSON.stringify(entry));
      if (theirs !== ours) throw new UsageError(`Saved state has the ${part} ${theirs}, but this buffer has ${ours}.`);
    }
    this.parts.restoreState(saved.record('parts'));
  }

  /** The slot of an item, or −1 if it has been replaced. */
  private slotOf(where: string, id: number): number {
    if (Number.isInteger(id) && id >= 0) {
      const slot = id - this.capacity * Math.floor(id / this.capacity);
      const present = slot < this.written ? this.writing.idAt(slot) : -1;
      if (id <= present) return id === present ? slot : -1;
    }
    throw new UsageError(`${where}: no item of this buffer ever had the id ${String(id)}. Give the ids of a sample.`);
  }

  private checkPriorities(where: string, priorities: ArrayLike<number>, count: number, unit: string): void {
    this.priorities(where).check(where, priorities);
    if (priorities.length !== count) {
      throw new UsageError(
        `${where}: there are ${count} ${unit} but ${priorities.length} priorities. Give one for each.`,
      );
    }
  }
}
