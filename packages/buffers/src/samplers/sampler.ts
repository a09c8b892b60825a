import type { Rng, Stateful } from '@rl/tensor';

/** The slots that a sampler chose. They are read before its next draw, so it may reuse the memory. */
export interface Draw {
  readonly slots: Int32Array;
}

/** A sampler at work in one buffer. */
export interface Sampling extends Stateful {
  /** Chooses `batchSize` of the slots below `size`, which is at least 1. */
  draw(batchSize: number, size: number, rng: Rng): Draw;
}

/** A rule that chooses items. It has no state itself, so several buffers may share one. */
export interface Sampler {
  /** Recorded in saved state, so that another kind of sampler refuses it. */
  readonly name: string;
  attach(): Sampling;
}
