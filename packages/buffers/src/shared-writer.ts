import { Rng } from '@rl/tensor';
import { replayBuffer, type ReplayBuffer } from './replay-buffer.js';
import { joinMemory, type MemoryStorage, type SharedRows } from './storages/in-memory.js';

/** Plain data that tells another thread how to write to a shared storage. */
export interface SharedWriter {
  readonly module: string;
  readonly export: string;
  readonly options: SharedRows;
}

/**
 * What a collector's `writeTo` takes, so that its workers write straight into a storage, in round-robin order.
 *
 * @param storage - From `inMemory({ shared: true, spec })`, with the collector's `spec`.
 */
export function sharedWriter(storage: Pick<MemoryStorage, 'share'>): SharedWriter {
  return { module: import.meta.url, export: 'openWriter', options: storage.share() };
}

/** The other thread's side. It never samples, so its generator is never drawn from. */
export function openWriter(rows: SharedRows): ReplayBuffer {
  return replayBuffer({ storage: joinMemory(rows), rng: new Rng(0) });
}
