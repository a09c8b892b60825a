import { inMemory, replayBuffer, type ReplayBuffer } from '@rl/buffers';
import type { Collected } from '@rl/collectors';
import type { AsArrays } from '@rl/runtime';
import { TensorDict, UsageError, type Fields, type Rng, type Shape, type State, type Stateful } from '@rl/tensor';
import { bytesOf, leavesOf, StateReader } from '@rl/tensor/internal';
import type { StoredTransitions } from '../agents/rows.js';
import type { Recorded } from './recorded.js';

/** FNV-1a, continued from `hash`. */
function hashed(hash: number, bytes: Uint8Array): number {
  let result = hash;
  for (let i = 0; i < bytes.length; i++) result = Math.imul(result ^ bytes[i], 0x01000193);
  return result >>> 0;
}

/**
 * A dataset that is drawn from beside the steps that a run collects. A checkpoint holds only its checksum, since the run
 * is given the dataset again.
 */
export class Demonstrations implements Stateful {
  private readonly buffer: ReplayBuffer;
  private checksum = 0;
  private savedChecksum?: number;

  constructor(
    private readonly dataset: Recorded,
    private readonly rng: Rng,
  ) {
    this.buffer = replayBuffer({ storage: inMemory({ capacity: dataset.steps }), rng });
  }

  async load(signal?: AbortSignal): Promise<void> {
    // One for each array, so that they do not depend on where the batches end.
    const hashes: number[] = [];
    for await (const batch of this.dataset as AsyncIterable<TensorDict<Collected>>) {
      signal?.throwIfAborted();
      const { observation, action, next } = batch.fields;
      const { reward, terminated } = next;
      const kept = { observation, action, next: { observation: next.observation, reward, terminated } } as Fields;
      this.buffer.extend(new TensorDict(kept, batch.batchShape));
      leavesOf(kept).forEach(([, { data }], i) => (hashes[i] = hashed(hashes[i] ?? 0x811c9dc5, bytesOf(data))));
    }
    this.checksum = hashed(0, bytesOf(Int32Array.from(hashes)));
    if (this.savedChecksum === undefined || this.savedChecksum === this.checksum) return;
    throw new UsageError(
      'The dataset is not the one that this run began with. Put that one back, or start a new run from this one (--from).',
    );
  }

  /** Steps that are drawn uniformly, and independently of each other. */
  draw(batchShape: Shape): AsArrays<StoredTransitions> {
    const { batch } = this.buffer.sample({ batchSize: batchShape.reduce((a, b) => a * b) });
    return batch.reshape(batchShape).fields as AsArrays<StoredTransitions>;
  }

  saveState(): State {
    return { rng: this.rng.saveState(), checksum: this.checksum };
  }

  restoreState(state: State): void {
    const saved = new StateReader('the demonstrations', state, ['rng', 'checksum']);
    this.checksum = this.savedChecksum = saved.counter('checksum');
    this.rng.restoreState(saved.record('rng'));
  }

  close(): void {
    this.buffer.close();
  }
}
