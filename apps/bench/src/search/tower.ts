import * as tf from '@tensorflow/tfjs-core';
import type { Program } from '@rl/compiler';
import { conv2d, heUniform, mlp, narrow, orthogonal, type Network } from '@rl/nn';
import { traceProgram } from '@rl/runtime';
import { Rng, zeros } from '@rl/tensor';

/* The layers that a board's `tower` gives Connect Four, untrained. benchmarks/peers/tower.py builds the same. */

const BOARD = [6, 7];
const MOVES = 7;
/** The channels of each cell that reach the dense layer, and that layer's width. */
const SUMMARY = { channels: 8, features: 64 };

export interface TowerSize {
  readonly layers: number;
  readonly channels: number;
  /** Of the actor and of the critic. */
  readonly hidden: readonly number[];
}

export interface Tower {
  /** As `networkEvaluator` takes it. */
  program(rows: number): Program;
  /** For each part, the kernel and the bias of each layer. */
  readonly sent: Record<string, { shape: number[]; data: number[] }[][]>;
}

function layersOf({ variables }: Network): Tower['sent'][string] {
  const arrays = Object.values(variables).map((each) => ({ shape: each.shape, data: [...each.dataSync()] }));
  return arrays.flatMap((kernel, i) => (i % 2 === 0 ? [[kernel, arrays[i + 1]]] : []));
}

export function tower({ layers, channels, hidden }: TowerSize): Tower {
  const rng = new Rng(0);
  const [first, ...later] = Array.from({ length: layers }, (_, layer) => {
    const start =
      layer === 0 ? { inputs: 3, initializer: heUniform() } : { initializer: orthogonal({ outputGain: 0.5 }) };
    return conv2d({ inputs: channels, outputs: channels, size: 3, padding: 'same', rng, ...start });
  });
  const dense = (inputs: number, between: readonly number[], outputs: number): Network =>
    mlp({ inputs, hidden: between, outputs, activation: 'relu', rng });
  const parts = {
    cells: dense(channels, [], SUMMARY.channels),
    board: dense(BOARD[0] * BOARD[1] * SUMMARY.channels, [], SUMMARY.features),
    actor: dense(SUMMARY.features, hidden, MOVES),
    critic: dense(SUMMARY.features, hidden, 2),
  };

  function evaluate({
    observation,
  }: {
    observation: Record<'view' | 'actionMask', tf.Tensor>;
  }): Record<string, tf.Tensor> {
    const { view, actionMask } = observation;
    const discs = [1, 2].map((code) => tf.cast(tf.equal(view, code), 'float32'));
    const start = tf.relu(first.apply(tf.stack([...discs, tf.ones(view.shape)], 3)));
    const maps = later.reduce((h, layer) => tf.relu(tf.add(h, layer.apply(h))), start);
    const cells = tf.reshape(tf.relu(parts.cells.apply(maps)), [view.shape[0], -1]);
    const features = tf.relu(parts.board.apply(cells));
    const value = tf.tanh(narrow(parts.critic.apply(features), 1, 0, 1));
    const logits = tf.where(actionMask, parts.actor.apply(features), tf.fill(actionMask.shape, -1e30));
    return { logits: tf.logSoftmax(logits), values: tf.concat([value, tf.neg(value)], 1) };
  }

  return {
    program: (rows) =>
      traceProgram(evaluate, {
        observation: { view: zeros([rows, ...BOARD], 'int32'), actionMask: zeros([rows, MOVES], 'bool') },
      }),
    sent: {
      tower: [first, ...later].flatMap(layersOf),
      ...Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, layersOf(part)])),
    },
  };
}
