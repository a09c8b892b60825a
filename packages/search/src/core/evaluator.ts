import type { Rng } from '@rl/tensor';

/** A position that a search has reached, and room for what an evaluator thinks of it. */
export interface Leaf<S = object> {
  /** It belongs to the tree. To play on from it, make a copy. */
  readonly state: S;
  /** Whose turn it is. */
  readonly player: number;
  /** 1 for each legal move. */
  readonly actionMask: Uint8Array;
  /** The generator of this leaf's own search. */
  readonly rng: Rng;
  /** To fill: the log of each move's prior, but for a constant. Those of illegal moves are not read. */
  readonly logits: Float32Array;
  /** To fill: what each player, by its number, can expect to earn from here on. */
  readonly values: Float32Array;
}

/** Fills in the `logits` and `values` of a leaf from each of many games, so that a network can take them as a batch. */
export interface Evaluator<S = object> {
  (leaves: readonly Leaf<S>[]): void;
  /** The most leaves that it wants at once. No more games are then searched at a time, which keeps their trees in the cache. */
  readonly rows?: number;
}
