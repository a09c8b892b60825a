import type { Sampler } from '@rl/buffers';
import { StateReader } from '@rl/tensor/internal';

/** The window holds this share of the positions so far, and at least so many. */
const SHARE = 0.3;
const LEAST = 4096;

/**
 * Draws uniformly from the latest positions. Early in a run the network improves fast, and its first games are soon of no
 * use, so the window grows with the run until it is the whole buffer. It needs the writer `roundRobin`.
 */
export function growingWindow(): Sampler {
  return {
    name: 'growingWindow',
    options: {},
    attach(contents) {
      let total = 0;
      return {
        written: (_, count) => void (total += count),
        draw(batchSize, rng) {
          const { size } = contents;
          const width = Math.min(Math.max(Math.ceil(SHARE * total), LEAST), size);
          const slots = Int32Array.from({ length: batchSize }, () => (total - 1 - rng.integer(width)) % size);
          return { slots, batchShape: [batchSize] };
        },
        saveState: () => ({ total }),
        restoreState: (state) => void (total = new StateReader('the window', state, ['total']).counter('total')),
      };
    },
  };
}
