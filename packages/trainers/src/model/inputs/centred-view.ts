import * as tf from '@tensorflow/tfjs-core';

/*
 * A board as its player sees it, so that what is learned in one place holds in all. Near cells are seen one by one, and
 * farther ones in bands that double in width: a board of any size gives a small view, and none of it is left out.
 */

/** Cells up to this far from the player each have a band of their own. */
export const SHARP_RADIUS = 3;

/** The band of an offset from the player: 0, ±1, ±2, ±3, and then one for 4 to 5, for 6 to 9, for 10 to 17 and so on. */
function band(offset: number): number {
  const beyond = Math.abs(offset) - SHARP_RADIUS;
  return beyond <= 0 ? offset : Math.sign(offset) * (SHARP_RADIUS + Math.floor(Math.log2(beyond + 1)));
}

/** The length of the view along an axis of the board. */
export const viewSide = (side: number): number => 2 * band(side - 1) + 1;

/**
 * The middle of the player's cells along one axis, one-hot. With no such cell, it is the middle of the board.
 *
 * @param marks - `[boards, side]`: how many of those cells each row or column has.
 */
export function playerPlace(marks: tf.Tensor): tf.Tensor {
  const side = marks.shape[1]!;
  const places = tf.range(0, side);
  const count = tf.sum(marks, 1, true);
  const mean = tf.div(tf.sum(tf.mul(marks, places), 1, true), tf.maximum(count, 1));
  // The margin settles a middle that lies between two cells the same way on every runtime.
  const place = tf.where(tf.greater(count, 0), tf.floor(tf.add(mean, 0.499)), tf.fill(mean.shape, side >> 1));
  return tf.cast(tf.equal(place, places), 'float32');
}

/** `[boards, bands, side]`: 1 where a row or column lies in a band, for a player at this one-hot place. */
export function bandMembers(place: tf.Tensor): tf.Tensor {
  const side = place.shape[1]!;
  const bands = viewSide(side);
  const table = new Float32Array(side * bands * side);
  for (let player = 0; player < side; player++)
    for (let i = 0; i < side; i++) table[(player * bands + band(i - player) + (bands >> 1)) * side + i] = 1;
  return tf.reshape(tf.matMul(place, tf.tensor2d(table, [side, bands * side])), [-1, bands, side]);
}

/**
 * The sum of each plane over each band of rows and of columns: `[boards, column bands, row bands, planes]`.
 *
 * @param planes - `[boards, height, width, planes]`
 * @param rows - From {@link bandMembers}, as is `columns`.
 */
export function centredView(planes: tf.Tensor, rows: tf.Tensor, columns: tf.Tensor): tf.Tensor {
  const [boards, height, width, depth] = planes.shape;
  const byRows = tf.matMul(rows, tf.reshape(planes, [boards, height, width * depth]));
  const turned = tf.transpose(tf.reshape(byRows, [boards, -1, width, depth]), [0, 2, 1, 3]);
  const sums = tf.matMul(columns, tf.reshape(turned, [boards, width, -1]));
  return tf.reshape(sums, [boards, viewSide(width), viewSide(height), depth]);
}
