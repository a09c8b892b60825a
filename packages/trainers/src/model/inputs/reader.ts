import * as tf from '@tensorflow/tfjs-core';
import type { Network } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import type { NdArray, Rng } from '@rl/tensor';
import type { RowEncoder } from '../row-encoder.js';
import type { MeasuredRows } from '../tensor-moments.js';
import type { ObservedArray } from './arrays.js';

/** The cells or slots that have actions of their own. */
export interface Places<Input = tf.Tensor> {
  readonly count: number;
  readonly size: number;
  /** Gives `[...batch, count, size]`, with a row for each. */
  apply(input: Input): tf.Tensor;
  /** How many actions each has. Default 1. */
  readonly kinds?: number;
  /** Puts `[rows, count, kinds × outputs]` into the order of the actions, if that is another. */
  readonly arrange?: (values: tf.Tensor) => tf.Tensor;
}

/** Layers that turn one image, board or list into a row of features. */
export interface ArrayEncoder extends Network {
  /** The length of a row. */
  readonly size: number;
  readonly places?: Places;
}

/** The length of the row that an encoder gives, and its multiply-adds for one observation. */
export interface EncoderSize {
  readonly features: number;
  readonly work: number;
}

/** The way of an image, a board or a list from the observation into a network. */
export interface ArrayReader {
  /** The arrays that it reads, and that the row of plain numbers therefore leaves out. */
  readonly takes: readonly ObservedArray[];
  /**
   * What its layers get. Nothing in it is trained, so all networks share it.
   *
   * @param context - `[...batch, size]`: the observation's few plain numbers, if it has any.
   */
  prepare(observation: Tensors, context?: tf.Tensor): tf.Tensor;
  /** Makes the layers of one network. */
  encoder(rng: Rng): ArrayEncoder;
  /** If it standardises: the statistics, and the rows that a batch of observations adds to them. */
  readonly statistics?: {
    readonly encoder: RowEncoder;
    rowsIn(observation: unknown): NdArray;
    tensorRowsIn(observation: Tensors): MeasuredRows;
  };
}

/** A batch adds at most this many of its steps to the statistics of a board or a list, each of which has many rows. */
const MEASURED_STEPS = 128;

/** An odd distance between the steps that are measured, so that they fall on all times of a batch. */
export const measuringStride = (steps: number): number => Math.floor(steps / MEASURED_STEPS) | 1;

/** The steps of `[steps, ...]` that are measured. */
export const measuredSteps = (x: tf.Tensor): tf.Tensor =>
  tf.stridedSlice(x, [0], [x.shape[0]], [measuringStride(x.shape[0])]);
