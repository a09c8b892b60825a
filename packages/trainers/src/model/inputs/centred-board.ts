import * as tf from '@tensorflow/tfjs-core';
import { conv2d, defineNetwork, heUniform, mlp, narrow } from '@rl/nn';
import type { Rng } from '@rl/tensor';
import type { BoardDesign, BoardShape } from './board-design.js';
import type { ArrayEncoder } from './reader.js';

/*
 * A board as its player sees it, so that what is learned in one place holds in all. Near cells are seen one by one, and
 * farther ones in bands that double in width: a board of any size gives a small view, and none of it is left out.
 */

/** Cells up to this far from the player each have a band of their own. */
const SHARP_RADIUS = 3;
/** The side of the square round the player that a convolution reads too, and that layer's window and channels. */
const NEAR = { side: 5, window: 3, channels: 16 };
const FEATURES = 64;

/** The band of an offset from the player: 0, ±1, ±2, ±3, and then one for 4 to 5, for 6 to 9, for 10 to 17 and so on. */
function band(offset: number): number {
  const beyond = Math.abs(offset) - SHARP_RADIUS;
  return beyond <= 0 ? offset : Math.sign(offset) * (SHARP_RADIUS + Math.floor(Math.log2(beyond + 1)));
}

/** The length of the view along an axis of the board. */
const viewSide = (side: number): number => Math.max(2 * band(side - 1) + 1, NEAR.side);

/**
 * The middle of the player's cells along one axis, one-hot. With no such cell, it is the middle of the board.
 *
 * @param marks - `[boards, side]`: how many of those cells each row or column has.
 */
function playerPlace(marks: tf.Tensor): tf.Tensor {
  const side = marks.shape[1]!;
  const places = tf.range(0, side);
  const count = tf.sum(marks, 1, true);
  const mean = tf.div(tf.sum(tf.mul(marks, places), 1, true), tf.maximum(count, 1));
  // The margin settles a middle that lies between two cells the same way on every runtime.
  const place = tf.where(tf.greater(count, 0), tf.floor(tf.add(mean, 0.499)), tf.fill(mean.shape, side >> 1));
  return tf.cast(tf.equal(place, places), 'float32');
}

/** `[boards, bands, side]`: 1 where a row or column lies in a band, for a player at this one-hot place. */
function bandMembers(place: tf.Tensor): tf.Tensor {
  const side = place.shape[1]!;
  const bands = viewSide(side);
  const table = new Float32Array(side * bands * side);
  for (let player = 0; player < side; player++)
    for (let i = 0; i < side; i++) table[(player * bands + band(i - player) + (bands >> 1)) * side + i] = 1;
  return tf.reshape(tf.matMul(place, tf.tensor2d(table, [side, bands * side])), [-1, bands, side]);
}

/** The sum of each plane over each band of rows and of columns: `[boards, column bands, row bands, planes]`. */
function bandSums(planes: tf.Tensor, rows: tf.Tensor, columns: tf.Tensor): tf.Tensor {
  const [boards, height, width, depth] = planes.shape;
  const byRows = tf.matMul(rows, tf.reshape(planes, [boards, height, width * depth]));
  const turned = tf.transpose(tf.reshape(byRows, [boards, -1, width, depth]), [0, 2, 1, 3]);
  const sums = tf.matMul(columns, tf.reshape(turned, [boards, width, -1]));
  return tf.reshape(sums, [boards, viewSide(width), viewSide(height), depth]);
}

const nearPart = (x: tf.Tensor, axis: number): tf.Tensor =>
  narrow(x, axis, (x.shape[axis]! - NEAR.side) / 2, NEAR.side);

/**
 * One row for each board: the view, the player's row and column, and then the near cells with one more plane that is 1
 * beyond the edge. A band shows whether any of its cells has a flag, and the mean of their amounts.
 *
 * @param planes - `[boards, height, width, planes]`
 * @param marks - `[boards, height, width]`: 1 in the player's cells.
 */
function centredView(planes: tf.Tensor, marks: tf.Tensor, { flags, amounts }: BoardShape): tf.Tensor {
  const [boards] = planes.shape;
  const [row, column] = [2, 1].map((axis) => playerPlace(tf.sum(marks, axis)));
  const [rows, columns] = [row, column].map(bandMembers);
  const sums = bandSums(planes, rows, columns);
  const areas = tf.mul(
    tf.reshape(tf.sum(columns, 2), [boards, -1, 1, 1]),
    tf.reshape(tf.sum(rows, 2), [boards, 1, -1, 1]),
  );
  const parts = [
    ...(flags > 0 ? [tf.minimum(narrow(sums, 3, 0, flags), 1)] : []),
    ...(amounts > 0 ? [tf.div(narrow(sums, 3, flags), tf.maximum(areas, 1))] : []),
  ];
  const view = tf.concat(parts, 3);
  const [nearCells, nearAreas] = [view, areas].map((x) => nearPart(nearPart(x, 1), 2));
  const seen = [view, row, column, tf.concat([nearCells, tf.sub(1, nearAreas)], 3)];
  return tf.concat(
    seen.map((x) => tf.reshape(x, [boards, -1])),
    1,
  );
}

/** A dense layer on the whole {@link centredView}, which also gets a convolution of the near cells. */
export function centredDesign(shape: BoardShape): BoardDesign {
  const { height, width } = shape;
  const { side, window, channels } = NEAR;
  const depth = shape.flags + shape.amounts;
  const viewed = viewSide(height) * viewSide(width) * depth + height + width;
  const mapped = (side - window + 1) ** 2 * channels;

  const encoder = (rng: Rng): ArrayEncoder => {
    const layer = { initializer: heUniform(), rng };
    // Two layers whose outputs are added, since the gradient of one for both would also flow back to the whole view.
    const [whole, near] = [viewed, mapped].map((inputs) => mlp({ inputs, hidden: [], outputs: FEATURES, ...layer }));
    const convolution = conv2d({ inputs: depth + 1, outputs: channels, size: window, ...layer });
    const apply = (x: tf.Tensor): tf.Tensor => {
      const cells = tf.reshape(narrow(x, x.rank - 1, viewed), [-1, side, side, depth + 1]);
      const maps = tf.reshape(tf.relu(convolution.apply(cells)), x.shape.with(-1, mapped));
      return tf.relu(tf.add(whole.apply(narrow(x, x.rank - 1, 0, viewed)), near.apply(maps)));
    };
    const network = defineNetwork({ parts: { whole, near, convolution }, apply: (x) => apply(x as tf.Tensor) });
    return { ...network, size: FEATURES };
  };
  const centring = viewSide(height) * width * (height + viewSide(width)) * depth;
  const work = centring + (viewed + mapped) * FEATURES + mapped * window ** 2 * (depth + 1);
  return { prepare: (planes, player) => centredView(planes, player!, shape), encoder, features: FEATURES, work };
}
