import * as tf from '@tensorflow/tfjs-core';
import { narrow } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import type { ObservedArrays } from './arrays.js';
import type { BoardCells } from './board-cells.js';
import { codeFlags } from './code-flags.js';
import type { BoardInput, BoardPlayer, CellEntry, Marks } from './settings.js';

/** From an observation and its board `[boards, cells, channels]` to `[boards, cells, 1]`, with 1 in the player's cells. */
export type PlayerCells = (observation: Tensors, board: tf.Tensor) => tf.Tensor;

function marked({ channel, codes, otherwise = [] }: Marks, all: BoardInput['codes'], name: string): PlayerCells {
  if (codes.length === 0 || ![...codes, ...otherwise].every((code) => all[channel]?.includes(code)))
    throw new UsageError(`inputs: the player's codes must be among those of its channel of ${name}.`);
  return (_, board) => {
    const holding = (wanted: readonly number[]): tf.Tensor =>
      tf.sum(codeFlags(narrow(board, 2, channel, 1), all[channel], wanted), 2, true);
    const usual = holding(codes);
    if (otherwise.length === 0) return usual;
    return tf.add(usual, tf.mul(holding(otherwise), tf.sub(1, tf.max(usual, 1, true))));
  };
}

function highest(channel: number, all: BoardInput['codes'], name: string): PlayerCells {
  if (channel >= all.length) throw new UsageError(`inputs: ${name} has no channel ${channel}.`);
  return (_, board) => {
    const values = narrow(board, 2, channel, 1);
    return tf.cast(tf.equal(values, tf.max(values, 1, true)), 'float32');
  };
}

function wholeNumber(entry: CellEntry, side: number, arrays: ObservedArrays): (observation: Tensors) => tf.Tensor {
  const read = arrays.entry(entry);
  const { start = 0, unit } = entry;
  if (unit === undefined) return (observation) => tf.round(tf.sub(read(observation), start));
  // A player at the far edge of the last cell is still in it.
  return (observation) => tf.minimum(tf.round(tf.div(tf.sub(read(observation), start), unit)), side - 1);
}

export function playerCells(
  player: BoardPlayer,
  { cells, codes, arrays }: { cells: BoardCells; codes: BoardInput['codes']; arrays: ObservedArrays },
): PlayerCells {
  const { name } = cells.arrays[0];
  if ('channel' in player) return marked(player, codes, name);
  if ('highestOf' in player) return highest(player.highestOf, codes, name);
  if ('anyOf' in player) {
    if (player.anyOf.length === 0) throw new UsageError(`inputs: the player of ${name} needs at least one code.`);
    const parts = player.anyOf.map((marks) => marked(marks, codes, name));
    return (observation, board) => parts.map((part) => part(observation, board)).reduce((a, b) => tf.add(a, b));
  }
  const row = wholeNumber(player.row, cells.height, arrays);
  const column = wholeNumber(player.column, cells.width, arrays);
  return (observation) => {
    const cell = tf.add(tf.mul(row(observation), cells.width), column(observation));
    return tf.expandDims(tf.cast(tf.equal(cell, tf.range(0, cells.count)), 'float32'), 2);
  };
}
