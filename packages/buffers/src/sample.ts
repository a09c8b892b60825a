import { UsageError, type TensorDict } from '@rl/tensor';
import { dtypeOfData } from '@rl/tensor/internal';

/** Items drawn from a buffer. The caller owns the memory. */
export interface Sample<Batch = TensorDict> {
  readonly batch: Batch;
  /** The id of each row, in row-major order. An id names an item, not a slot, and is never used again. */
  readonly ids: Float64Array;
  /** From a prioritized sampler: each row's importance weight. A `TensorDict` also has them as `priorityWeight`. */
  readonly weights?: Float32Array;
}

/** Options of `ReplayBuffer.sample` and `ReplayBuffer.samples`. */
export interface SampleOptions<Batch = TensorDict> {
  /** The number of items, or of slices. Defaults to the buffer's. */
  readonly batchSize?: number;
  /**
   * An earlier sample of the same batch size, or the caller's own arrays, to overwrite instead of allocating. Always
   * use what `sample` returns: a short last batch, and whatever a transform makes, are new arrays.
   */
  readonly into?: Sample<Batch>;
}

/** Throws unless the ids and weights of `into` can take this many rows. The storage checks the batch. */
export function checkInto(into: Sample<unknown>, rows: number): void {
  const { ids, weights, batch } = into;
  if (ids?.[Symbol.toStringTag] !== 'Float64Array' || typeof batch !== 'object' || batch === null) {
    throw new UsageError('sample: into must be an earlier sample, or { batch, ids } with a Float64Array of ids.');
  }
  if (ids.length !== rows) throw new UsageError(`sample: into has ${ids.length} rows, but this sample has ${rows}.`);
  if (weights && (weights.length !== rows || dtypeOfData(weights) !== 'float32')) {
    throw new UsageError(`sample: into.weights must be a Float32Array of ${rows}.`);
  }
}

/** A sample around `batch`, with room for the ids and weights in one allocation. */
export function sampleOf<Batch>(batch: Batch, rows: number, isWeighted: boolean): Sample<Batch> {
  if (!isWeighted) return { batch, ids: new Float64Array(rows) };
  const buffer = new ArrayBuffer(12 * rows);
  return { batch, ids: new Float64Array(buffer, 0, rows), weights: new Float32Array(buffer, 8 * rows, rows) };
}
