import * as tf from '@tensorflow/tfjs-core';
import { narrow } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import { ndarray, unbounded, UsageError, type NdArray, type Shape } from '@rl/tensor';
import { checkLimit } from '@rl/tensor/internal';
import type { PartRegistry } from '../registry.js';
import { RowEncoder } from '../row-encoder.js';
import type { ObservedArray, ObservedArrays } from './arrays.js';
import { boardEncoder, type BoardShape } from './board-encoder.js';
import { measuringStride, type ArrayEncoder, type ArrayReader } from './reader.js';
import type { BoardInput } from './settings.js';

export const MOST_OF_BOARD = { side: 64, planes: 128 };
/** Beyond any code, and within float32. */
const FAR = 3e38;

type Geometry = Pick<BoardInput, 'shape' | 'channels'>;

/** Where the cells of a board lie in its arrays. */
export class BoardCells {
  readonly height: number;
  readonly width: number;
  readonly count: number;
  /** For each channel, cell n is at `start + n × stride` of one value of `array`. */
  readonly channels: readonly { readonly array: ObservedArray; readonly start: number; readonly stride: number }[];
  private readonly isChannelsFirst: boolean;

  /** @param arrays - The board, and those that are more channels of it. */
  constructor(
    readonly arrays: readonly ObservedArray[],
    { shape: given, channels }: Geometry,
  ) {
    const [{ name, spec }, ...others] = arrays;
    const shape: Shape = given ?? spec.shape;
    this.isChannelsFirst = channels === 'first';
    [this.height, this.width] = this.isChannelsFirst ? shape.slice(1) : shape;
    this.count = this.height * this.width;
    const depth = shape.length === 3 ? spec.size / this.count : 1;
    if (shape.length < 2 || shape.length > 3 || depth * this.count !== spec.size)
      throw new UsageError(`inputs: ${name} is ${spec}, which is no board of the shape [${shape.join(', ')}].`);
    const misfit = others.find((other) => other.spec.size !== this.count);
    if (misfit) throw new UsageError(`inputs: ${misfit.name} is ${misfit.spec}, but ${name} has ${this.count} cells.`);
    const advice = "Show the part round the player, or give its spec layout: 'numbers'.";
    checkLimit(`The longer side of the board ${name}`, Math.max(this.height, this.width), MOST_OF_BOARD.side, advice);
    this.channels = [
      ...Array.from({ length: depth }, (_, i) =>
        this.isChannelsFirst
          ? { array: arrays[0], start: i * this.count, stride: 1 }
          : { array: arrays[0], start: i, stride: depth },
      ),
      ...others.map((array) => ({ array, start: 0, stride: 1 })),
    ];
  }

  /** float32 `[boards, cells, channels]` */
  tensor(observation: Tensors): tf.Tensor {
    const layers = this.arrays.map((array) => {
      const depth = array.spec.size / this.count;
      const rows = array.rows(observation);
      if (!this.isChannelsFirst) return tf.reshape(rows, [-1, this.count, depth]);
      return tf.transpose(tf.reshape(rows, [-1, depth, this.count]), [0, 2, 1]);
    });
    return tf.concat(layers, 2);
  }

  /** Reads one channel of a batch of observations. */
  reader(observation: unknown, channel: number): (step: number, cell: number) => number {
    const { array, start, stride } = this.channels[channel];
    const values = array.values(observation);
    const { size } = array.spec;
    return (step, cell) => values[step * size + start + cell * stride];
  }

  stepsIn(observation: unknown): number {
    return this.arrays[0].values(observation).length / this.arrays[0].spec.size;
  }
}

/** `[boards, cells, wanted]`: 1 where the nearest of a channel's codes is a wanted one. */
function flags(channel: tf.Tensor, codes: readonly number[], wanted: readonly number[]): tf.Tensor {
  const sorted = codes.toSorted((a, b) => a - b);
  const border = (code: number, side: number): number =>
    (code + (sorted[sorted.indexOf(code) + side] ?? side * FAR)) / 2;
  const [low, high] = [-1, 1].map((side) => tf.tensor1d(wanted.map((code) => border(code, side))));
  return tf.cast(tf.logicalAnd(tf.greaterEqual(channel, low), tf.less(channel, high)), 'float32');
}

/** The planes that a board becomes: one for each code but the empty cell's, and one for each channel of amounts. */
export function boardShape(cells: BoardCells, { codes, player, actions = false }: BoardInput): BoardShape {
  const { name } = cells.arrays[0];
  if (codes.length !== cells.channels.length)
    throw new UsageError(`inputs: ${name} needs a list of codes for each of its ${cells.channels.length} channels.`);
  const flagCount = codes.reduce((sum, { length }) => sum + Math.max(length - 1, 0), 0);
  const amounts = codes.filter(({ length }) => length === 0).length;
  const planes = flagCount + amounts;
  checkLimit(`The number of codes and channels of the board ${name}`, planes, MOST_OF_BOARD.planes, 'Use fewer.');
  if (planes === 0) throw new UsageError(`inputs: ${name} has only one code, so it shows nothing.`);
  const { height, width } = cells;
  return { height, width, flags: flagCount, amounts, hasPlayer: player !== undefined, hasActions: actions };
}

/** Reads a board as planes `[...batch, cells, planes]`: the flags, then the amounts, then the player's cells. */
export class BoardReader implements ArrayReader {
  readonly takes: readonly ObservedArray[];
  readonly statistics: ArrayReader['statistics'];
  private readonly cells: BoardCells;
  private readonly shape: BoardShape;
  private readonly amounts: readonly number[];
  private readonly player?: (observation: Tensors, board: tf.Tensor) => tf.Tensor;

  constructor(
    name: string,
    private readonly settings: BoardInput,
    { arrays, parts, normalize }: { arrays: ObservedArrays; parts: PartRegistry; normalize: boolean },
  ) {
    this.takes = [name, ...(settings.with ?? [])].map((other) => arrays.named(other));
    this.cells = new BoardCells(this.takes, settings);
    this.shape = boardShape(this.cells, settings);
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
    if (this.player) planes.push(this.player(observation, board));
    return tf.reshape(tf.concat(planes, 2), [...this.takes[0].batchShape(observation), this.cells.count, -1]);
  }

  encoder(rng: Parameters<ArrayReader['encoder']>[0]): ArrayEncoder {
    return boardEncoder(this.shape, rng);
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
