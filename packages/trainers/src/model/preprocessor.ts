import * as tf from '@tensorflow/tfjs-core';
import { heUniform, imageEncoder, narrow, type ImageEncoderOptions, type ObservationEncoder } from '@rl/nn';
import { isImageSpec } from '@rl/nn/internal';
import type { Tensors } from '@rl/runtime';
import { composite, KEYS, type LeafSpec, type NdArray, type Path, type Spec } from '@rl/tensor';
import { leafSpecs } from '@rl/tensor/internal';
import { ObservedArrays, type ObservedArray } from './inputs/arrays.js';
import { BoardReader } from './inputs/board.js';
import { ListReader } from './inputs/list.js';
import type { ArrayReader } from './inputs/reader.js';
import type { Inputs } from './inputs/settings.js';
import type { PartRegistry } from './registry.js';
import { RowEncoder, type TensorStatistics } from './row-encoder.js';

/**
 * The layers that read each image. What is left out is chosen from the image's spec. On-policy, and with memory, the actor
 * and the critic share them. Otherwise the actor has its own, and the critics share a second set.
 */
export type ImageOptions = Pick<ImageEncoderOptions, 'layers' | 'outputs' | 'channels'>;

/** An observation as a row of features, beside the images, boards and lists that no layer has read yet. */
export type Preprocessed = {
  /** `[...batch, size]`: standardised numbers, and categories in one-hot form. */
  readonly features: tf.Tensor;
  /** By their number among the observation's images, boards and lists. */
  readonly arrays?: Readonly<Record<number, tf.Tensor>>;
};

/** What a {@link Preprocessed} observation holds. */
export interface PreprocessedSpec {
  /** The length of a row of `features`. */
  readonly size: number;
  /** `count` is how many of one kind there are in a step, along an axis of agents. */
  readonly arrays: readonly { readonly reader: ArrayReader; readonly count: number }[];
}

/** An observation as a run's losses and policies get it. Pass it whole to the networks of the task. */
export type EncodedObservation = Preprocessed & {
  readonly actionMask?: Tensors;
  /** With a `network` of the user's: the observation as the environment gave it. */
  readonly raw?: Tensors;
  /** With memory: what a target network reads in place of `features`. */
  readonly targetFeatures?: tf.Tensor;
  /** What a central critic reads beside `features`. */
  readonly context?: Preprocessed;
};

/** The options that decide how an observation is read. */
interface ReadingOptions {
  readonly normalizeObservation: boolean;
  readonly imageEncoder: ImageOptions | null;
  readonly inputs: Inputs | null;
}

/** Each thing of a list is read beside at most this many of the plain numbers. */
const MOST_CONTEXT = 16;

/** The arrays of an observation that count as images. */
export function imagesIn(observation: Spec): [Path, LeafSpec][] {
  return leafSpecs(observation).filter(([, spec]) => isImageSpec(spec));
}

/** What is left of a spec without some of its arrays, if anything is. */
function without(spec: Spec, paths: readonly Path[]): Spec | undefined {
  if (spec.kind !== 'composite') return paths.length > 0 ? undefined : spec;
  const within = (key: string): Path[] => paths.filter(([first]) => first === key).map((path) => path.slice(1));
  const left = Object.entries(spec.entries)
    .map(([key, entry]) => [key, without(entry, within(key))])
    .filter(([, entry]) => entry);
  return left.length > 0 ? composite(Object.fromEntries(left)) : undefined;
}

function imageReader(image: ObservedArray, options: ImageOptions): ArrayReader {
  return {
    takes: [image],
    prepare: (observation) => image.tensor(observation),
    // With smaller weights, little of a mostly black image is left after a few layers.
    encoder: (rng) => imageEncoder(image.spec, { ...options, initializer: heUniform(), rng }),
  };
}

/** Turns observations of one spec into {@link Preprocessed} ones, and keeps the statistics that standardise those. */
export class Preprocessor implements PreprocessedSpec {
  readonly arrays: PreprocessedSpec['arrays'];
  /** Absent if there are no plain numbers. */
  private readonly numbers?: RowEncoder;
  private readonly observed: ObservedArrays;

  /** @param owner - The group of agents, or the global state, that the observation belongs to. */
  constructor(parts: PartRegistry, observation: Spec, options: ReadingOptions, owner?: string) {
    const { normalizeObservation: normalize, imageEncoder: imageOptions, inputs } = options;
    const arrays = (this.observed = new ObservedArrays(observation, owner));
    const contextSize = (): number => this.context.reduce((sum, { size }) => sum + size, 0);
    const readers = arrays.all.flatMap(({ name }): ArrayReader[] => {
      const input = inputs?.[name];
      if (!input) return [];
      const run = { arrays, parts: parts.within(name), normalize, contextSize };
      return [input.as === 'board' ? new BoardReader(name, input, run) : new ListReader(name, input, run)];
    });
    const left = (): ObservedArray[] =>
      arrays.all.filter((array) => !readers.some(({ takes }) => takes.includes(array)));
    for (const array of left())
      if (imageOptions && isImageSpec(array.spec)) readers.push(imageReader(array, imageOptions));
    this.arrays = readers.map((reader) => ({ reader, count: 1 }));
    const taken = readers.flatMap(({ takes }) => takes.map(({ path }) => path));
    const rest = taken.length > 0 ? without(observation, taken) : observation;
    this.numbers = rest && new RowEncoder(parts, rest, normalize);
  }

  /** The length of a row. */
  get size(): number {
    return this.numbers?.encoder.size ?? 0;
  }

  /** Where each array of the observation lies in a row. */
  get layout(): ObservationEncoder['layout'] {
    return this.numbers?.encoder.layout ?? [];
  }

  /** The short arrays of a row, which are likely to describe the player. */
  private get context(): ObservationEncoder['layout'] {
    let total = 0;
    return this.layout.filter(({ path, size }) => {
      const isTaken = path[0] !== KEYS.actionMask && total + size <= MOST_CONTEXT;
      if (isTaken) total += size;
      return isTaken;
    });
  }

  apply(observation: Tensors): EncodedObservation {
    const actionMask = observation instanceof tf.Tensor ? undefined : observation[KEYS.actionMask];
    const features =
      this.numbers?.encoder.apply(observation) ?? tf.zeros([...this.observed.all[0].batchShape(observation), 0]);
    if (this.arrays.length === 0) return { features, ...(actionMask && { actionMask }) };
    const short = this.context.map(({ start, size }) => narrow(features, features.rank - 1, start, size));
    const context = short.length > 0 ? tf.concat(short, -1) : undefined;
    const arrays = this.arrays.map(({ reader }) => reader.prepare(observation, context));
    return { features, arrays: { ...arrays }, ...(actionMask && { actionMask }) };
  }

  /** Makes the first batch fit to be learned from, before any has been observed. */
  prime(observation: unknown): void {
    this.numbers?.prime(observation);
    for (const [encoder, rows] of this.measured(observation)) encoder.prime(rows);
  }

  /** Merges a batch of observations into the statistics. */
  observe(observation: unknown): void {
    this.numbers?.observe(observation);
    for (const [encoder, rows] of this.measured(observation)) encoder.observe(rows);
  }

  /** Moves the statistics into variables before there are any, and gives what then stands for `prime` and `observe`. */
  onTensors(): Record<keyof TensorStatistics, (observation: Tensors) => void> {
    const numbers = this.numbers?.onTensors();
    const readers = this.arrays
      .flatMap(({ reader: { statistics } }) => statistics ?? [])
      .map(({ encoder, tensorRowsIn }) => ({ statistics: encoder.onTensors(), tensorRowsIn }));
    const toAll = (method: keyof TensorStatistics) => (observation: Tensors) => {
      numbers?.[method](observation);
      for (const { statistics, tensorRowsIn } of readers) {
        const { values, valid } = tensorRowsIn(observation);
        statistics[method](values, valid);
      }
    };
    return { prime: toAll('prime'), observe: toAll('observe') };
  }

  private measured(observation: unknown): (readonly [RowEncoder, NdArray])[] {
    return this.arrays
      .flatMap(({ reader: { statistics } }) => statistics ?? [])
      .map(({ encoder, rowsIn }) => [encoder, rowsIn(observation)] as const)
      .filter(([, rows]) => rows.data.length > 0);
  }
}
