import * as tf from '@tensorflow/tfjs-core';
import type { Program } from '@rl/compiler';
import { conv2d, heUniform, mlp, narrow, type Network } from '@rl/nn';
import { traceProgram } from '@rl/runtime';
import { Rng, zeros } from '@rl/tensor';

/* The layers that alphazero gives Connect Four, untrained. benchmarks/peers/board_network.py builds the same. */

const BOARD = [6, 7];
const MOVES = 7;
/** Each player's discs; where a disc has its like below it and to its right; the rank of a cell's code; and ones. */
const PLANES = 6;

export interface NetworkSize {
  /** The side of the convolution's window, and its outputs. */
  readonly window: number;
  readonly channels: number;
  /** The width of the dense layer after it. */
  readonly features: number;
  /** Of the actor and of the critic. */
  readonly hidden: readonly number[];
}

export interface BoardNetwork {
  /** As `networkEvaluator` takes it. */
  program(rows: number): Program;
  /** For each part, the kernel and the bias of each layer. */
  readonly sent: Record<string, { shape: number[]; data: number[] }[][]>;
}

function layersOf({ variables }: Network): BoardNetwork['sent'][string] {
  const arrays = Object.values(variables).map((each) => ({ shape: each.shape, data: [...each.dataSync()] }));
  return arrays.flatMap((kernel, i) => (i % 2 === 0 ? [[kernel, arrays[i + 1]]] : []));
}

function planes(view: tf.Tensor): tf.Tensor {
  const discs = tf.stack(
    [1, 2].map((code) => tf.cast(tf.equal(view, code), 'float32')),
    3,
  );
  const alike = [1, 2].map((axis) => {
    const both = tf.mul(narrow(discs, axis, 1), narrow(discs, axis, 0, discs.shape[axis]! - 1));
    return tf.pad(
      tf.sum(both, 3, true),
      discs.shape.map((_, other): [number, number] => [0, Number(other === axis)]),
    );
  });
  const ranks = tf.mul(tf.cast(tf.expandDims(view, 3), 'float32'), 0.1);
  return tf.concat([discs, ...alike, ranks, tf.onesLike(ranks)], 3);
}

export function boardNetwork({ window, channels, features, hidden }: NetworkSize): BoardNetwork {
  const rng = new Rng(0);
  const initializer = heUniform();
  const flat = (BOARD[0] - window + 1) * (BOARD[1] - window + 1) * channels;
  const head = (outputs: number): Network =>
    mlp({ inputs: MOVES + features, hidden, outputs, activation: 'relu', rng });
  const parts = {
    convolution: conv2d({ inputs: PLANES, outputs: channels, size: window, padding: 0, initializer, rng }),
    board: mlp({ inputs: flat, hidden: [], outputs: features, initializer, rng }),
    actor: head(MOVES),
    critic: head(2),
  };

  function evaluate({
    observation,
  }: {
    observation: Record<'view' | 'actionMask', tf.Tensor>;
  }): Record<string, tf.Tensor> {
    const { view, actionMask } = observation;
    const maps = tf.reshape(tf.relu(parts.convolution.apply(planes(view))), [-1, flat]);
    const row = tf.concat([tf.cast(actionMask, 'float32'), tf.relu(parts.board.apply(maps))], 1);
    const value = tf.tanh(narrow(parts.critic.apply(row), 1, 0, 1));
    const logits = tf.where(actionMask, parts.actor.apply(row), tf.fill(actionMask.shape, -1e30));
    return { logits: tf.logSoftmax(logits), values: tf.concat([value, tf.neg(value)], 1) };
  }

  return {
    program: (rows) =>
      traceProgram(evaluate, {
        observation: { view: zeros([rows, ...BOARD], 'int32'), actionMask: zeros([rows, MOVES], 'bool') },
      }),
    sent: Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, layersOf(part)])),
  };
}
