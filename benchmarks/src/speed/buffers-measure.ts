import type { BufferRow } from './buffers-workloads.js';
import type { Peer } from './peer.js';
import { contestant, median, pairedRatio, takeTurns } from './timing.js';

/** A measured row. */
export interface BufferResult {
  readonly name: string;
  readonly group: 'buffer';
  readonly medianSeconds: number;
  readonly peer: string;
  readonly peerMedianSeconds: number;
  /** The median, over the rounds, of the peer's time over ours. */
  readonly ratio: number;
  /** Our time if each sample reuses the memory of the one before. */
  readonly reusingMedianSeconds: number;
}

/** @param python - Runs peers/buffers.py. */
export async function measureBufferRow({ name, peer, request, ours }: BufferRow, python: Peer): Promise<BufferResult> {
  await python.prepare(request.workload, request.options);
  const workloads = [ours(false), ours(true)];
  try {
    const [theirs, allocating, reusing] = await takeTurns([python.turn, ...workloads.map(contestant)]);
    return {
      name,
      group: 'buffer',
      medianSeconds: median(allocating),
      peer,
      peerMedianSeconds: median(theirs),
      ratio: pairedRatio(theirs, allocating),
      reusingMedianSeconds: median(reusing),
    };
  } finally {
    for (const workload of workloads) workload.close?.();
  }
}
