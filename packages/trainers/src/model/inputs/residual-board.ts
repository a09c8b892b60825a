import * as tf from '@tensorflow/tfjs-core';
import { conv2d, defineNetwork, heUniform, mlp, orthogonal, type Network } from '@rl/nn';
import type { Rng } from '@rl/tensor';
import { cellNumbering, type BoardDesign, type BoardShape } from './board-design.js';
import type { ArrayEncoder } from './reader.js';
import type { Tower } from './settings.js';

/** The channels of each cell that reach the dense layer, and that layer's width. */
const SUMMARY = { channels: 8, features: 64 };

/** A residual network that keeps every cell, as AlphaZero's does. Each layer lets a cell see one cell further. */
export function residualDesign(shape: BoardShape, { layers, channels }: Tower): BoardDesign {
  const { height, width, flags, amounts, actions } = shape;
  const count = height * width;
  const inputs = flags + amounts + 1;
  const flat = count * SUMMARY.channels;

  const encoder = (rng: Rng): ArrayEncoder => {
    const usual = { inputs: channels, outputs: channels, size: 3, padding: 'same', rng } as const;
    const first = conv2d({ ...usual, inputs, initializer: heUniform() });
    // Small weights make a deep tower start like a shallow one, which takes the place of batch norm.
    const later = Array.from({ length: layers - 1 }, () =>
      conv2d({ ...usual, initializer: orthogonal({ outputGain: 0.5 }) }),
    );
    const summary = mlp({ inputs: channels, hidden: [], outputs: SUMMARY.channels, initializer: heUniform(), rng });
    const dense = mlp({ inputs: flat, hidden: [], outputs: SUMMARY.features, initializer: heUniform(), rng });
    const cells = (x: tf.Tensor): tf.Tensor => {
      const start = tf.relu(first.apply(tf.reshape(x, [-1, height, width, inputs])));
      const maps = later.reduce((h, layer) => tf.relu(tf.add(h, layer.apply(h))), start);
      return tf.reshape(maps, [...x.shape.slice(0, -1), count, channels]);
    };
    const row = (x: tf.Tensor): tf.Tensor =>
      tf.relu(dense.apply(tf.reshape(tf.relu(summary.apply(cells(x))), x.shape.with(-1, flat))));
    const parts = Object.fromEntries<Network>([first, ...later, summary, dense].entries());
    return {
      ...defineNetwork({ parts, apply: (x) => row(x as tf.Tensor) }),
      size: SUMMARY.features,
      ...(actions && { places: { count, size: channels, apply: cells, ...cellNumbering(shape) } }),
    };
  };
  const perCell = channels * (9 * (inputs + (layers - 1) * channels) + SUMMARY.channels);
  return {
    // A plane of ones tells the board from the padding round it.
    prepare: (planes) => tf.concat([planes, tf.ones(planes.shape.with(3, 1))], 3),
    encoder,
    features: SUMMARY.features,
    work: count * perCell + flat * SUMMARY.features,
  };
}
