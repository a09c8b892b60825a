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
import { codeFlags } from './code-flags.js';
import { convolutionalDesign } from './convolutional-board.js';
import { playerCells, type PlayerCells } from './player-cells.js';
import { measuredSteps, measuringStride, type ArrayEncoder, type ArrayReader } from './reader.js';
import { ACTION_AXES, type BoardInput } from './settings.js';

export const MOST_PLANES = 128;

/** One plane for each code but the empty cell's, and one for each channel of amounts. */
export const planeCount = (codes: BoardInput['codes']): number =>
  codes.reduce((sum, { length }) => sum + (length === 0 ? 1 : length - 1), 0);

/** How a board is read, as planes. */
export function boardDesign(cells: BoardCells, { codes, player, actions = false }: BoardInput): BoardDesign {
  const { name } = cells.arrays[0];
  if (codes.length !== cells.channels.length)
    throw new UsageError(`inputs: ${name} needs a list of codes for each of its ${cells.channels.length} channels.`);
  const amounts = codes.filter(({ length }) => length === 0).length;
  const planes = planeCount(codes);
  checkLimit(`The number of codes and channels of the board ${name}`, planes, MOST_PLANES, 'Use fewer.');
  if (planes === 0) throw new UsageError(`inputs: ${name} has only one code, so it shows nothing.`);
  const { height, width } = cells;
  if (player && actions) throw new UsageError(`inputs: ${name} can have a player or actions, but not both.`);
  if (typeof actions === 'object' && actions.order.toSorted().join() !== ACTION_AXES.toSorted().join())
    throw new UsageError(`inputs: the order of the actions of ${name} must name row, column and kind once each.`);
  const shape = { height, width, flags: planes - amounts, amounts, actions };
  return player ? centredDesign(shape) : convolutionalDesign(shape);
}

/** Reads a board as planes of flags and amounts, which are centred on the player if it has one. */
export class BoardReader implements ArrayReader {
  readonly takes: readonly ObservedArray[];
  readonly statistics: ArrayReader['statistics'];
  private readonly cells: BoardCells;
  private readonly design: BoardDesign;
  private readonly amounts: readonly number[];
  private readonly player?: PlayerCells;

  constructor(
    name: string,
    private readonly settings: BoardInput,
    { arrays, parts, normalize }: { arrays: ObservedArrays; parts: PartRegistry; normalize: boolean },
  ) {
    this.cells = BoardCells.named(name, settings, arrays);
    this.takes = settings.numbers ? [] : this.cells.arrays;
    this.design = boardDesign(this.cells, settings);
    this.player = settings.player && playerCells(settings.player, { cells: this.cells, codes: settings.codes, arrays });
    this.amounts = settings.codes.flatMap(({ length }, channel) => (length === 0 ? [channel] : []));
    if (this.amounts.length === 0) return;
    const encoder = new RowEncoder(parts, unbounded({ shape: [this.amounts.length] }), normalize);
    this.statistics = {
      encoder,
      rowsIn: (observation) => this.amountsIn(observation),
      tensorRowsIn: (observation) => ({ values: this.amountsOf(measuredSteps(this.cells.tensor(observation))) }),
    };
  }

  prepare(observation: Tensors): tf.Tensor {
    const board = this.cells.tensor(observation);
    const channel = (i: number): tf.Tensor => narrow(board, 2, i, 1);
    const { codes } = this.settings;
    const isFlags = codes.every((own) => own.length === 2 && own[0] === 0 && own[1] === 1);
    const planes = isFlags
      ? [tf.cast(tf.greaterEqual(board, 0.5), 'float32')]
      : codes.flatMap((own, i) => (own.length > 1 ? [codeFlags(channel(i), own, own.slice(1))] : []));
    if (this.statistics) planes.push(this.statistics.encoder.encoder.apply(this.amountsOf(board)));
    const { height, width } = this.cells;
    const all = tf.reshape(tf.concat(planes, 2), [board.shape[0], height, width, -1]);
    const marks = this.player && tf.reshape(this.player(observation, board), [-1, height, width]);
    return tf.reshape(this.design.prepare(all, marks), [...this.cells.arrays[0].batchShape(observation), -1]);
  }

  encoder(rng: Rng): ArrayEncoder {
    return this.design.encoder(rng);
  }

  private amountsOf(board: tf.Tensor): tf.Tensor {
    return tf.concat(
      this.amounts.map((channel) => narrow(board, 2, channel, 1)),
      2,
    );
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
