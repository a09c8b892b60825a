import * as tf from '@tensorflow/tfjs-core';
import type { Rng } from '@rl/tensor';
import type { ArrayEncoder, EncoderSize, Places } from './reader.js';
import { ACTION_AXES, type BoardInput } from './settings.js';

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

/** How the outputs of a board's cells become those of its actions. */
export function cellNumbering({ height, width, actions }: BoardShape): Pick<Places, 'kinds' | 'arrange'> {
  if (typeof actions === 'boolean') return {};
  const { kinds, order } = actions;
  const axes = [0, ...order.map((axis) => 1 + ACTION_AXES.indexOf(axis)), 4];
  return {
    kinds,
    arrange: (values) => tf.transpose(tf.reshape(values, [values.shape[0], height, width, kinds, -1]), axes),
  };
}
