import { RunningMoments } from '@rl/envs';
import { observationEncoder, type ObservationEncoder } from '@rl/nn';
import { KEYS, type NdArray, type Spec } from '@rl/tensor';
import { entryAt, formatPath } from '@rl/tensor/internal';
import type { PartRegistry } from './registry.js';

/** The sizes of input that a network can learn from as they are. */
const USABLE = { least: 1e-3, most: 10 };

/** Turns values of one spec into rows of features, and keeps the statistics that standardise those. */
export class RowEncoder {
  readonly encoder: ObservationEncoder;
  private readonly moments: RunningMoments[];

  constructor(parts: PartRegistry, spec: Spec, normalize: boolean) {
    this.encoder = parts.keep('encoder', observationEncoder(spec, { normalize }));
    this.moments = this.encoder.normalized.map(({ path, spec: { shape } }) =>
      parts.keep(`moments/${formatPath([KEYS.observation, ...path])}`, new RunningMoments(shape)),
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
}
