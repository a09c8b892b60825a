import { UsageError, type Rng, type State, type Stateful, type TensorDict } from '@rl/tensor';
import { checkChoice, checkCount, checkOptions, statefulGroup, StateReader } from '@rl/tensor/internal';
import type { Sampler, Sampling } from './samplers/sampler.js';
import { uniform } from './samplers/uniform.js';
import type { Storage } from './storages/storage.js';
import { roundRobin } from './writers/round-robin.js';
import type { Writer, Writing } from './writers/writer.js';

/** One item of a batch: for a `TensorDict`, its record without the batch axes. */
export type ItemOf<Batch> = Batch extends TensorDict<infer F> ? F | Batch : never;

/** Options of {@link replayBuffer}. */
export interface ReplayBufferOptions<Batch> {
  readonly storage: Storage<Batch>;
  /** Default `uniform()`. */
  readonly sampler?: Sampler;
  /** Default `roundRobin()`. */
  readonly writer?: Writer;
  /** The size of a sample, unless the call gives one. */
  readonly batchSize?: number;
  /** The source of every draw. It is saved and restored with the buffer, so give the buffer one of its own. */
  readonly rng: Rng;
}

/** Items drawn from a buffer. The caller owns the memory. */
export interface Sample<Batch = TensorDict> {
  readonly batch: Batch;
  /** The id of each row. An id names an item, not a slot, and is never used again. */
  readonly ids: Float64Array;
}

/** Options of {@link ReplayBuffer.sample}. */
export interface SampleOptions<Batch = TensorDict> {
  /** Defaults to the buffer's. */
  readonly batchSize?: number;
  /** An earlier sample of the same size, or the caller's own arrays, to overwrite instead of allocating. */
  readonly into?: Sample<Batch>;
}

const SAMPLE_OPTIONS = ['batchSize', 'into'] as const;

/** A storage, a sampler and a writer working together. Made by {@link replayBuffer}. */
export class ReplayBuffer<Batch = TensorDict> implements Stateful {
  private readonly storage: Storage<Batch>;
  private readonly sampling: Sampling;
  private readonly writing: Writing;
  private readonly rng: Rng;
  private readonly batchSize?: number;
  private readonly kinds: { readonly sampler: string; readonly writer: string };
  private readonly parts: Stateful;

  constructor(options: ReplayBufferOptions<Batch>) {
    checkOptions('replayBuffer', options, ['storage', 'sampler', 'writer', 'batchSize', 'rng']);
    const { storage, sampler = uniform(), writer = roundRobin(), batchSize, rng } = options;
    checkPart('storage', storage?.acceptBatch, 'inMemory({ capacity: 100_000 })');
    checkPart('sampler', sampler?.attach, 'uniform()');
    checkPart('writer', writer?.attach, 'roundRobin()');
    checkPart('rng', rng?.integer, 'new Rng(0)');
    if (batchSize !== undefined) this.batchSize = checkCount('replayBuffer', 'batchSize', batchSize);
    this.storage = storage;
    this.rng = rng;
    this.sampling = sampler.attach();
    this.writing = writer.attach(storage);
    this.kinds = { sampler: sampler.name, writer: writer.name };
    this.parts = statefulGroup('replayBuffer', { rng, sampler: this.sampling, writer: this.writing });
  }

  /** The most items it holds. */
  get capacity(): number {
    return this.storage.capacity;
  }

  /** How many items it holds now. */
  get size(): number {
    return Math.min(this.storage.written, this.storage.capacity);
  }

  /** Writes one item. */
  add(item: ItemOf<Batch>): void {
    this.writing.place(this.storage.acceptItem(item));
  }

  /** Writes every row of a batch of any shape, as `add` would in row-major order. A bad batch changes nothing. */
  extend(batch: Batch): void {
    this.writing.place(this.storage.acceptBatch(batch));
  }

  /** Draws a batch of shape `[batchSize]`. */
  sample(options: SampleOptions<Batch> = {}): Sample<Batch> {
    checkOptions('sample', options, SAMPLE_OPTIONS);
    const { batchSize = this.batchSize, into } = options;
    if (batchSize === undefined) throw new UsageError('sample: give a batchSize, here or to replayBuffer().');
    checkCount('sample', 'batchSize', batchSize);
    if (this.size === 0) throw new UsageError('sample: the buffer is empty. Add items first.');
    if (into && into.ids?.length !== batchSize) {
      throw new UsageError(`sample: into must be { batch, ids } with ${batchSize} rows; it has ${into.ids?.length}.`);
    }
    const { slots } = this.sampling.draw(batchSize, this.size, this.rng);
    const batch = this.storage.read(slots, [batchSize], into?.batch);
    const ids = into?.ids ?? new Float64Array(batchSize);
    for (let i = 0; i < batchSize; i++) ids[i] = this.writing.idAt(slots[i]);
    return into ?? { batch, ids };
  }

  saveState(): State {
    return { ...this.kinds, parts: this.parts.saveState(), storage: this.storage.saveState() };
  }

  restoreState(state: State): void {
    const saved = new StateReader('replayBuffer', state, ['sampler', 'writer', 'parts', 'storage']);
    for (const [part, kind] of Object.entries(this.kinds)) {
      checkChoice('Saved state of replayBuffer', part, saved.string(part), [kind]);
    }
    // The storage goes last and checks before it writes, so undoing a refusal never needs a copy of the items.
    const before = this.parts.saveState();
    this.parts.restoreState(saved.record('parts'));
    try {
      this.storage.restoreState(saved.record('storage'));
    } catch (error) {
      this.parts.restoreState(before);
      throw error;
    }
  }
}

function checkPart(name: string, method: unknown, example: string): void {
  if (typeof method !== 'function') throw new UsageError(`replayBuffer: give a ${name}, such as ${example}.`);
}

/**
 * Makes a replay buffer.
 *
 * @example
 * const buffer = replayBuffer({ storage: inMemory({ capacity: 100_000 }), batchSize: 256, rng: new Rng(0) });
 * buffer.extend(transitions);
 * const { batch, ids } = buffer.sample();
 */
export function replayBuffer<Batch>(options: ReplayBufferOptions<Batch>): ReplayBuffer<Batch> {
  return new ReplayBuffer(options);
}
