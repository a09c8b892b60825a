import * as tf from '@tensorflow/tfjs-core';
import { conv2d, defineNetwork, heUniform, mlp, narrow, type Network } from '@rl/nn';
import type { Rng } from '@rl/tensor';
import type { BoardDesign, BoardShape } from './board-design.js';
import type { ArrayEncoder, Places } from './reader.js';
import { ACTION_AXES } from './settings.js';

/* Convolutions over a whole board, for one without a player. */

interface Layer {
  readonly inputs: number;
  readonly outputs: number;
  readonly size: number;
  readonly stride: number;
  readonly padding: 0 | 'same';
  /** The number of cells that it gives. */
  readonly cells: number;
}

/** Boards of up to so many cells get wide layers. */
const SMALL = { cells: 42, channels: 32, features: 128 };
const LARGE = { channels: 16, features: 64 };
/** With an action for each cell, the cells' own outputs do most of the work. */
const WITH_ACTIONS = { channels: 16, features: 32 };
/** Further layers halve a board until it has at most so many cells. */
const MOST_CELLS = 160;
/** How many planes {@link withHints} adds. */
const HINTS = 4;
/** What each further code adds to the plane of ranks. */
const RANK_STEP = 0.1;

/**
 * Adds what is slow to learn from one plane for each code: whether a cell equals the one below it and the one to its right,
 * and the rank of its code. A plane of ones tells the board from the padding round it.
 */
function withHints(planes: tf.Tensor, flags: number): tf.Tensor {
  const ones = tf.ones(planes.shape.with(3, 1));
  const own = flags > 0 ? narrow(planes, 3, 0, flags) : tf.zerosLike(ones);
  const equalsNext = (axis: number): tf.Tensor => {
    const both = tf.mul(narrow(own, axis, 1), narrow(own, axis, 0, own.shape[axis]! - 1));
    const margins = own.shape.map((_, other): [number, number] => [0, Number(other === axis)]);
    return tf.pad(tf.sum(both, 3, true), margins);
  };
  const ranks = tf.sum(tf.mul(own, tf.mul(tf.range(1, own.shape[3]! + 1), RANK_STEP)), 3, true);
  return tf.concat([planes, equalsNext(1), equalsNext(2), ranks, ones], 3);
}

function plannedLayers({ height, width, flags, amounts, actions }: BoardShape, channels: number): Layer[] {
  const inputs = flags + amounts + HINTS;
  const usual = { inputs: channels, outputs: channels, size: 3, stride: 1, padding: 'same' } as const;
  if (actions) return [inputs, channels].map((own) => ({ ...usual, inputs: own, cells: height * width }));
  const size = Math.min(height, width) <= 4 ? 2 : 3;
  let sides = [height, width].map((side) => side - size + 1);
  const layers: Layer[] = [{ ...usual, inputs, size, padding: 0, cells: sides[0] * sides[1] }];
  while (layers.at(-1)!.cells > MOST_CELLS) {
    sides = sides.map((side) => Math.ceil(side / 2));
    layers.push({ ...usual, stride: 2, cells: sides[0] * sides[1] });
  }
  return layers;
}

function numbering({ height, width, actions }: BoardShape): Pick<Places, 'kinds' | 'arrange'> {
  if (typeof actions === 'boolean') return {};
  const { kinds, order } = actions;
  const axes = [0, ...order.map((axis) => 1 + ACTION_AXES.indexOf(axis)), 4];
  return {
    kinds,
    arrange: (values) => tf.transpose(tf.reshape(values, [values.shape[0], height, width, kinds, -1]), axes),
  };
}

/** Convolutions and a dense layer. With an action for each cell, the convolutions keep every cell. */
export function convolutionalDesign(shape: BoardShape): BoardDesign {
  const { height, width, actions } = shape;
  const count = height * width;
  const { channels, features } = actions ? WITH_ACTIONS : count <= SMALL.cells ? SMALL : LARGE;
  const layers = plannedLayers(shape, channels);
  const flat = layers.at(-1)!.cells * channels;

  const encoder = (rng: Rng): ArrayEncoder => {
    const initializer = heUniform();
    const convolutions = layers.map(({ cells: _, ...layer }) => conv2d({ ...layer, initializer, rng }));
    const dense = mlp({ inputs: flat, hidden: [], outputs: features, initializer, rng });
    const maps = (x: tf.Tensor): tf.Tensor =>
      convolutions.reduce((h, layer) => tf.relu(layer.apply(h)), tf.reshape(x, [-1, height, width, layers[0].inputs]));
    const row = (x: tf.Tensor): tf.Tensor => tf.relu(dense.apply(tf.reshape(maps(x), x.shape.with(-1, flat))));
    const parts = Object.fromEntries<Network>([...convolutions, dense].entries());
    const cells = (x: tf.Tensor): tf.Tensor => tf.reshape(maps(x), [...x.shape.slice(0, -1), count, channels]);
    return {
      ...defineNetwork({ parts, apply: (x) => row(x as tf.Tensor) }),
      size: features,
      ...(actions && { places: { count, size: channels, apply: cells, ...numbering(shape) } }),
    };
  };
  const work = layers.reduce((sum, { cells, size, inputs }) => sum + cells * size ** 2 * inputs * channels, 0);
  return { prepare: (planes) => withHints(planes, shape.flags), encoder, features, work: work + flat * features };
}
