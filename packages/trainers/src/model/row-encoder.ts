import * as tf from '@tensorflow/tfjs-core';
import { RunningMoments } from '@rl/envs';
import { observationEncoder, type ObservationEncoder } from '@rl/nn';
import { when, type Tensors } from '@rl/runtime';
import { KEYS, type NdArray, type Path, type Spec } from '@rl/tensor';
import { entryAt, formatPath } from '@rl/tensor/internal';
import type { PartRegistry } from './registry.js';
import { deviationOf, TensorMoments, type MomentValues } from './tensor-moments.js';

/** The sizes of input that a network can learn from as they are. */
const USABLE = { least: 1e-3, most: 10 };

/** The statistics of a {@link RowEncoder} for compiled code. Where `valid`, bool `[...batch, 1]`, is false, a row does not count. */
export type TensorStatistics = Record<'prime' | 'observe', (batch: Tensors, valid?: tf.Tensor) => void>;

const partName = (path: Path): string => `moments/${formatPath([KEYS.observation, ...path])}`;

/** Turns values of one spec into rows of features, and keeps the statistics that standardise those. */
export class RowEncoder {
  readonly encoder: ObservationEncoder;
  private readonly moments: RunningMoments[];

  constructor(
    private readonly parts: PartRegistry,
    spec: Spec,
    normalize: boolean,
  ) {
    this.encoder = parts.keep('encoder', observationEncoder(spec, { normalize }));
    this.moments = this.encoder.normalized.map(({ path, spec: { shape } }) =>
      parts.keep(partName(path), new RunningMoments(shape)),
    );
  }

  /**
   * For the first batch, which was collected before there were statistics. An array that is far from mean 0 and variance
   * 1 would be learned from as clipped or as blank, so it is standardised by this batch instead.
   */
  prime(batch: unknown): void {
    for (const [i, { path, spec }] of this.encoder.normalized.entries()) {
      if (this.moments[i].count > 0) continue;
      const moments = new RunningMoments(spec.shape);
      moments.update(entryAt(batch, path) as NdArray);
      const isOffScale = moments.variance.data.some(
        (variance, i) =>
          moments.mean.data[i] ** 2 + variance > USABLE.most ** 2 || (variance > 0 && variance < USABLE.least ** 2),
      );
      if (isOffScale) this.encoder.setMoments(path, moments);
    }
  }

  /** Merges a batch into the statistics. */
  observe(batch: unknown): void {
    this.encoder.noteChoices(batch);
    this.encoder.normalized.forEach(({ path }, i) => {
      this.moments[i].update(entryAt(batch, path) as NdArray);
      this.encoder.setMoments(path, this.moments[i]);
    });
  }

  /** Moves the statistics into variables before there are any, and gives what then stands for `prime` and `observe`. */
  onTensors(): TensorStatistics {
    const { encoder, parts } = this;
    const arrays = encoder.normalized.map(({ path, spec }) => {
      return { path, moments: parts.replace(partName(path), new TensorMoments(spec.shape)) };
    });
    const standardize = (path: Path, { mean, variance, gain }: MomentValues): void =>
      encoder.setMoments(path, { mean: mean.high, meanRemainder: mean.low, variance: variance.high, gain });
    return {
      prime(batch, valid) {
        for (const { path, moments } of arrays) {
          const merged = moments.merged({ values: entryAt(batch, path) as tf.Tensor, valid });
          const deviation = deviationOf(merged);
          const isLarge = tf.greater(tf.add(tf.square(merged.mean.high), tf.square(deviation)), USABLE.most ** 2);
          const isSmall = tf.logicalAnd(tf.greater(deviation, 0), tf.less(deviation, USABLE.least));
          const isOffScale = tf.any(tf.logicalOr(isLarge, isSmall));
          when(tf.logicalAnd(moments.isEmpty(), isOffScale), () => standardize(path, merged));
        }
      },
      observe(batch, valid) {
        encoder.noteChoices(batch);
        for (const { path, moments } of arrays) {
          moments.assign(moments.merged({ values: entryAt(batch, path) as tf.Tensor, valid }));
          when(tf.logicalNot(moments.isEmpty()), () => standardize(path, moments));
        }
      },
    };
  }
}
