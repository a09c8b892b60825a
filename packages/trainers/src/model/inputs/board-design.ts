import type * as tf from '@tensorflow/tfjs-core';
import type { Rng } from '@rl/tensor';
import type { ArrayEncoder, EncoderSize } from './reader.js';
import type { BoardInput } from './settings.js';

/** What a board's layers are chosen from. */
export interface BoardShape {
  readonly height: number;
  readonly width: number;
  /** How many planes hold 0 or 1, and how many after those hold amounts. */
  readonly flags: number;
  readonly amounts: number;
  readonly actions: Required<BoardInput>['actions'];
}

/** One way to read boards of a shape. */
export interface BoardDesign extends EncoderSize {
  /**
   * What the layers get, with the boards along its first axis.
   *
   * @param planes - `[boards, height, width, planes]`
   * @param player - `[boards, height, width]`: 1 in the player's cells, if there is a player.
   */
  prepare(planes: tf.Tensor, player?: tf.Tensor): tf.Tensor;
  /** The layers, which take that as one row for each board. */
  encoder(rng: Rng): ArrayEncoder;
}
