import type { Rng } from '@rl/tensor';

/** How a search spends its simulations on one tree. None takes a move that is proven lost while it has another. */
export interface Strategy {
  /** Once the root has its edges. */
  begin(simulations: number, rng: Rng): void;
  /** The edge that the next simulation takes from a node that is not proven. */
  select(node: number): number;
  /** Writes the improved policy over the moves, which starts as zeros, and returns the root's edge to play. */
  conclude(policy: Float32Array, rng: Rng): number;
}
