import * as tf from '@tensorflow/tfjs-core';
import type { Tensors } from '@rl/runtime';
import { UsageError, type Shape } from '@rl/tensor';
import { checkLimit } from '@rl/tensor/internal';
import type { ObservedArray, ObservedArrays } from './arrays.js';
import type { BoardInput } from './settings.js';

export const LONGEST_SIDE = 64;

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
    if (
      shape.length < 2 ||
      shape.length > 3 ||
      Math.min(this.height, this.width) < 2 ||
      depth * this.count !== spec.size
    )
      throw new UsageError(`inputs: ${name} is ${spec}, which is no board of the shape [${shape.join(', ')}].`);
    const misfit = others.find((other) => other.spec.size !== this.count);
    if (misfit) throw new UsageError(`inputs: ${misfit.name} is ${misfit.spec}, but ${name} has ${this.count} cells.`);
    const advice = "Show the part round the player, or give its spec layout: 'numbers'.";
    checkLimit(`The longer side of the board ${name}`, Math.max(this.height, this.width), LONGEST_SIDE, advice);
    this.channels = [
      ...Array.from({ length: depth }, (_, i) =>
        this.isChannelsFirst
          ? { array: arrays[0], start: i * this.count, stride: 1 }
          : { array: arrays[0], start: i, stride: depth },
      ),
      ...others.map((array) => ({ array, start: 0, stride: 1 })),
    ];
  }

  static named(name: string, settings: BoardInput, arrays: ObservedArrays): BoardCells {
    return new BoardCells(
      [name, ...(settings.with ?? [])].map((other) => arrays.named(other)),
      settings,
    );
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
