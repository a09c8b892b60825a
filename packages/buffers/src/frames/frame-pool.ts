import type { Columns } from '../columns/table.js';
import type { FramePlan } from './plan.js';

/** Links hold a place plus one, so that untouched memory means "none". */
const NONE = 0;
const [USED, FIRST_FREE] = [0, 1];
const { imul } = Math;

/**
 * Frames, each stored once and kept while any row refers to it. A frame is recognised by its bytes, never by its
 * position in an episode, so a row reads back exactly as it was written whatever the padding, the order or the writer.
 */
export class FramePool {
  readonly frames: Columns;
  private readonly counters: Int32Array;
  private readonly references: Int32Array;
  private readonly hashes: Int32Array;
  /** The next place with the same bucket or, for a free place, the next free one. */
  private readonly links: Int32Array;
  private readonly buckets: Int32Array;
  private readonly incoming: Scratch;
  private readonly candidate: Scratch;
  private readonly place = new Int32Array(1);

  /** @param allocate - Provides zeros, which other threads may share. */
  constructor(frames: Columns, plan: FramePlan, allocate: (length: number) => Int32Array) {
    this.frames = frames;
    this.counters = allocate(2);
    [this.references, this.hashes, this.links] = [0, 1, 2].map(() => allocate(plan.poolCapacity));
    this.buckets = allocate(2 ** Math.ceil(Math.log2(plan.capacity)));
    this.incoming = new Scratch(plan.frameType.width);
    this.candidate = new Scratch(plan.frameType.width);
  }

  /** Every frame in use lies below this place. */
  get used(): number {
    return this.counters[USED];
  }

  /** The place of a frame, which is stored if it is new. */
  acquire(frame: Uint8Array): number {
    const { incoming, candidate, links, counters } = this;
    incoming.bytes.set(frame);
    const hash = incoming.hash();
    const bucket = hash & (this.buckets.length - 1);
    for (let link = this.buckets[bucket]; link !== NONE; link = links[link - 1]) {
      if (this.hashes[link - 1] !== hash) continue;
      this.place[0] = link - 1;
      this.frames.read(0, this.place, candidate.bytes);
      if (!candidate.equals(incoming)) continue;
      this.references[link - 1]++;
      return link - 1;
    }
    const place = counters[FIRST_FREE] === NONE ? counters[USED] : counters[FIRST_FREE] - 1;
    this.frames.write([frame], 0, place, 1);
    if (counters[FIRST_FREE] === NONE) counters[USED]++;
    else counters[FIRST_FREE] = links[place];
    this.references[place] = 1;
    this.hashes[place] = hash;
    links[place] = this.buckets[bucket];
    this.buckets[bucket] = place + 1;
    return place;
  }

  release(place: number): void {
    if (--this.references[place] > 0) return;
    const { links, buckets } = this;
    const bucket = this.hashes[place] & (buckets.length - 1);
    if (buckets[bucket] === place + 1) buckets[bucket] = links[place];
    for (let link = buckets[bucket]; link !== NONE; link = links[link - 1]) {
      if (links[link - 1] === place + 1) links[link - 1] = links[place];
    }
    this.free(place);
  }

  /**
   * Starts again from the places that the rows refer to. Those frames are not read, which would take long on a large
   * disk, so one that comes again is stored a second time.
   */
  recount(places: readonly Int32Array[]): void {
    this.references.fill(0, 0, this.used);
    this.buckets.fill(NONE);
    let used = 0;
    for (const list of places) {
      for (const place of list) {
        this.references[place]++;
        used = Math.max(used, place + 1);
      }
    }
    this.counters.set([used, NONE]);
    for (let place = used - 1; place >= 0; place--) if (this.references[place] === 0) this.free(place);
  }

  private free(place: number): void {
    this.links[place] = this.counters[FIRST_FREE];
    this.counters[FIRST_FREE] = place + 1;
  }
}

/** One frame, padded with zeros so that it can be read a word at a time. */
class Scratch {
  readonly bytes: Uint8Array;
  private readonly words: Int32Array;

  constructor(length: number) {
    this.words = new Int32Array(2 * Math.ceil(length / 8));
    this.bytes = new Uint8Array(this.words.buffer, 0, length);
  }

  /** Two lanes of multiply and shift, which the processor runs side by side. A collision only costs a comparison. */
  hash(): number {
    const { words } = this;
    let [even, odd] = [1, 2];
    for (let i = 0; i < words.length; i += 2) {
      even = imul(even ^ (even >>> 15) ^ words[i], 0x9e3779b1);
      odd = imul(odd ^ (odd >>> 15) ^ words[i + 1], 0x85ebca6b);
    }
    const mixed = imul(even ^ (even >>> 16), 0x85ebca6b) ^ imul(odd ^ (odd >>> 16), 0x9e3779b1);
    return mixed ^ (mixed >>> 16);
  }

  equals(other: Scratch): boolean {
    const [ours, theirs] = [this.words, other.words];
    for (let i = 0; i < ours.length; i++) if (ours[i] !== theirs[i]) return false;
    return true;
  }
}
