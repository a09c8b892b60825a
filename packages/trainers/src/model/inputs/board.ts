import * as tf from '@tensorflow/tfjs-core';
import { narrow } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import { ndarray, unbounded, UsageError, type NdArray, type Rng } from '@rl/tensor';
import { checkLimit } from '@rl/tensor/internal';
import type { PartRegistry } from '../registry.js';
import { RowEncoder } from '../row-encoder.js';
import type { ObservedArray, ObservedArrays } from './arrays.js';
import { BoardCells } from './board-cells.js';
import type { BoardDesign } from './board-design.js';
import { centredDesign } from './centred-board.js';
import { convolutionalDesign } from './convolutional-board.js';
import { measuringStride, type ArrayEncoder, type ArrayReader } from './reader.js';
import type { BoardInput } from './settings.js';

const MOST_PLANES = 128;
/** Beyond any code, and within float32. */
const FAR = 3e38;

/** `[boards, cells, wanted]`: 1 where the nearest of a channel's codes is a wanted one. */
function flags(channel: tf.Tensor, codes: readonly number[], wanted: readonly number[]): tf.Tensor {
  const sorted = codes.toSorted((a, b) => a - b);
  const border = (code: number, side: number): number =>
    (code + (sorted[sorted.indexOf(code) + side] ?? side * FAR)) / 2;
  const [low, high] = [-1, 1].map((side) => tf.tensor1d(wanted.map((code) => border(code, side))));
  return tf.cast(tf.logicalAnd(tf.greaterEqual(channel, low), tf.less(channel, high)), 'float32');
}

/** How a board is read. It becomes planes: one for each code but the empty cell's, and one for each channel of amounts. */
export function boardDesign(cells: BoardCells, { codes, player, actions = false }: BoardInput): BoardDesign {
  const { name } = cells.arrays[0];
  if (codes.length !== cells.channels.length)
    throw new UsageError(`inputs: ${name} needs a list of codes for each of its ${cells.channels.length} channels.`);
  const flagCount = codes.reduce((sum, { length }) => sum + Math.max(length - 1, 0), 0);
  const amounts = codes.filter(({ length }) => length === 0).length;
  const planes = flagCount + amounts;
  checkLimit(`The number of codes and channels of the board ${name}`, planes, MOST_PLANES, 'Use fewer.');
  if (planes === 0) throw new UsageError(`inputs: ${name} has only one code, so it shows nothing.`);
  const { height, width } = cells;
  if (player && actions) throw new UsageError(`inputs: ${name} can have a player or actions, but not both.`);
  const shape = { height, width, flags: flagCount, amounts, hasActions: actions };
  return player ? centredDesign(shape) : convolutionalDesign(shape);
}

/** Reads a board as planes of flags and amounts, which are centred on the player if it has one. */
export class BoardReader implements ArrayReader {
  readonly takes: readonly ObservedArray[];
  readonly statistics: ArrayReader['statistics'];
  private readonly cells: BoardCells;
  private readonly design: BoardDesign;
  private readonly amounts: readonly number[];
  private readonly player?: (observation: Tensors, board: tf.Tensor) => tf.Tensor;

  constructor(
    name: string,
    private readonly settings: BoardInput,
    { arrays, parts, normalize }: { arrays: ObservedArrays; parts: PartRegistry; normalize: boolean },
  ) {
    this.cells = BoardCells.named(name, settings, arrays);
    this.takes = this.cells.arrays;
    this.design = boardDesign(this.cells, settings);
    this.player = settings.player && this.playerFinder(arrays, settings.player);
    this.amounts = settings.codes.flatMap(({ length }, channel) => (length === 0 ? [channel] : []));
    if (this.amounts.length === 0) return;
    const encoder = new RowEncoder(parts, unbounded({ shape: [this.amounts.length] }), normalize);
    this.statistics = { encoder, rowsIn: (observation) => this.amountsIn(observation) };
  }

  prepare(observation: Tensors): tf.Tensor {
    const board = this.cells.tensor(observation);
    const channel = (i: number): tf.Tensor => narrow(board, 2, i, 1);
    const { codes } = this.settings;
    const isFlags = codes.every((own) => own.length === 2 && own[0] === 0 && own[1] === 1);
    const planes = isFlags
      ? [tf.cast(tf.greaterEqual(board, 0.5), 'float32')]
      : codes.flatMap((own, i) => (own.length > 1 ? [flags(channel(i), own, own.slice(1))] : []));
    if (this.statistics) planes.push(this.statistics.encoder.encoder.apply(tf.concat(this.amounts.map(channel), 2)));
    const { height, width } = this.cells;
    const all = tf.reshape(tf.concat(planes, 2), [board.shape[0], height, width, -1]);
    const marks = this.player && tf.reshape(this.player(observation, board), [-1, height, width]);
    return tf.reshape(this.design.prepare(all, marks), [...this.takes[0].batchShape(observation), -1]);
  }

  encoder(rng: Rng): ArrayEncoder {
    return this.design.encoder(rng);
  }

  private playerFinder(arrays: ObservedArrays, player: Required<BoardInput>['player']): BoardReader['player'] {
    const { count, width } = this.cells;
    if ('channel' in player) {
      const codes = this.settings.codes[player.channel] ?? [];
      if (player.codes.length === 0 || !player.codes.every((code) => codes.includes(code)))
        throw new UsageError(`inputs: the player's codes must be among those of its channel of ${this.takes[0].name}.`);
      return (_, board) => tf.sum(flags(narrow(board, 2, player.channel, 1), codes, player.codes), 2, true);
    }
    const [row, column] = [player.row, player.column].map((entry) => arrays.entry(entry));
    return (observation) => {
      const cell = tf.add(tf.mul(tf.round(row(observation)), width), tf.round(column(observation)));
      return tf.expandDims(tf.cast(tf.equal(cell, tf.range(0, count)), 'float32'), 2);
    };
  }

  private amountsIn(observation: unknown): NdArray {
    const readers = this.amounts.map((channel) => this.cells.reader(observation, channel));
    const steps = this.cells.stepsIn(observation);
    const values: number[] = [];
    for (let step = 0; step < steps; step += measuringStride(steps))
      for (let cell = 0; cell < this.cells.count; cell++) for (const read of readers) values.push(read(step, cell));
    return ndarray(Float32Array.from(values), { shape: [values.length / readers.length, readers.length] });
  }
}
