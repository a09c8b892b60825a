import { UsageError, type State, type Stateful } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import type { Contents } from '../storages/storage.js';
import { follows, Positions, type Position } from './position.js';

/** Links hold a slot plus one, so that untouched memory means "none". */
const NONE = 0;

/**
 * Links each stored step to the one that follows it, wherever the two lie in the storage, and keeps track of the
 * slots at which `length` steps in a row begin.
 */
export class Trajectories implements Stateful {
  /** 1 where a slice can start. */
  readonly starts: Uint8Array;
  private readonly contents: Contents;
  private readonly length: number;
  private readonly next: Int32Array;
  private readonly previous: Int32Array;
  /** The latest step of each stream whose episode is still running, by stream and by slot. */
  private readonly tailOfStream = new Map<number, number>();
  private readonly tails = new Map<number, Position>();

  constructor(contents: Contents, length: number) {
    this.contents = contents;
    this.length = length;
    this.starts = new Uint8Array(contents.capacity);
    this.next = new Int32Array(contents.capacity);
    this.previous = new Int32Array(contents.capacity);
  }

  /** Takes in the new steps in these slots, and returns the slots outside them whose entry in `starts` changed. */
  written(first: number, count: number): Int32Array {
    const changed: number[] = [];
    const mark = (slot: number, canStart: 0 | 1): void => {
      if (this.starts[slot] !== canStart && (slot < first || slot >= first + count)) changed.push(slot);
      this.starts[slot] = canStart;
    };
    for (let slot = first; slot < first + count; slot++) this.remove(slot, mark);
    const positions = new Positions((path) => this.contents.numbers(path, first, count));
    for (let row = 0; row < count; row++) {
      this.append(first + row, positions.at(row, positions.episodes?.[row] ?? 0));
      const start = this.startOfSliceTo(first + row);
      if (start >= 0) mark(start, 1);
    }
    return Int32Array.from(changed);
  }

  /** Writes the slots of the slices that begin at `starts`, one slice after another. */
  follow(starts: Int32Array, slots: Int32Array): void {
    const { length, next } = this;
    for (let i = 0; i < starts.length; i++) slots[i * length] = starts[i];
    // The slices advance side by side, so that their cache misses overlap.
    for (let step = 1; step < length; step++) {
      for (let at = step; at < slots.length; at += length) slots[at] = next[slots[at - 1]] - 1;
    }
  }

  /** The most stored steps in a row. */
  longest(): number {
    let longest = 0;
    this.eachTrajectory((slots) => (longest = Math.max(longest, slots.length)));
    return longest;
  }

  saveState(): State {
    const { size } = this.contents;
    const next = this.next.slice(0, size).map((link) => link - 1);
    const tails = [...this.tails].map(([slot, { stream, episode, step }]) => ({ slot, stream, episode, step }));
    return { next: { shape: [size], dtype: 'int32', data: next }, tails: tails.sort((a, b) => a.slot - b.slot) };
  }

  restoreState(state: State): void {
    const { size } = this.contents;
    const saved = new StateReader('slices', state, ['next', 'tails']);
    const next = saved.array('next', 'int32', [size]).data;
    const linked = next.filter((slot) => slot !== -1).sort();
    if (linked.some((slot, i) => slot < 0 || slot >= size || slot === linked[i - 1])) {
      throw new UsageError('Saved state of slices is damaged: "next" does not link the steps one to one.');
    }
    const tails = saved.list('tails').map((entry): [number, Position] => {
      const tail = new StateReader('slices', entry, ['slot', 'stream', 'episode', 'step']);
      const step = tail.value('step') === null ? null : tail.number('step');
      const position = { stream: tail.number('stream'), episode: tail.number('episode'), step };
      const slot = tail.number('slot', { min: 0, below: size, integer: true });
      return [slot, { ...position, startsEpisode: false, endsEpisode: false }];
    });
    for (const array of [this.next, this.previous, this.starts]) array.fill(NONE);
    next.forEach((later, slot) => later >= 0 && this.link(slot, later));
    this.eachTrajectory((slots) =>
      slots.forEach((slot, i) => (this.starts[slot] = Number(i + this.length <= slots.length))),
    );
    this.tails.clear();
    this.tailOfStream.clear();
    for (const [slot, position] of tails) this.setTail(slot, position);
  }

  /** Cuts the step that was in a slot out of its trajectory. */
  private remove(slot: number, mark: (slot: number, canStart: 0) => void): void {
    const { next, previous } = this;
    for (let link = slot + 1, steps = 0; link !== NONE && steps < this.length; link = previous[link - 1], steps++) {
      mark(link - 1, 0);
    }
    if (previous[slot] !== NONE) next[previous[slot] - 1] = NONE;
    if (next[slot] !== NONE) previous[next[slot] - 1] = NONE;
    else this.dropTail(slot);
    next[slot] = previous[slot] = NONE;
  }

  private append(slot: number, position: Position): void {
    const tail = this.tailOfStream.get(position.stream);
    if (tail !== undefined) {
      if (follows(this.tails.get(tail)!, position)) this.link(tail, slot);
      this.dropTail(tail);
    }
    if (!position.endsEpisode) this.setTail(slot, position);
  }

  /** The start of the slice that ends at a slot, or −1. */
  private startOfSliceTo(slot: number): number {
    let link = slot + 1;
    for (let steps = 1; link !== NONE && steps < this.length; steps++) link = this.previous[link - 1];
    return link - 1;
  }

  private link(earlier: number, later: number): void {
    this.next[earlier] = later + 1;
    this.previous[later] = earlier + 1;
  }

  private setTail(slot: number, position: Position): void {
    this.tails.set(slot, position);
    this.tailOfStream.set(position.stream, slot);
  }

  private dropTail(slot: number): void {
    const position = this.tails.get(slot);
    if (!position) return;
    this.tails.delete(slot);
    this.tailOfStream.delete(position.stream);
  }

  private eachTrajectory(visit: (slots: number[]) => void): void {
    for (let head = 0; head < this.contents.size; head++) {
      if (this.previous[head] !== NONE) continue;
      const slots = [];
      for (let link = head + 1; link !== NONE; link = this.next[link - 1]) slots.push(link - 1);
      visit(slots);
    }
  }
}
