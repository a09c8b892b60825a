import * as tf from '@tensorflow/tfjs-core';
import { RunningMoments } from '@rl/envs';
import { observationEncoder, type ObservationEncoder } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import { KEYS, type NdArray, type Spec } from '@rl/tensor';
import { entryAt } from '@rl/tensor/internal';

/** An observation as a run's networks, losses and policies take it. */
export type Encoded = {
  /** `[...batch, size]` */
  readonly features: tf.Tensor;
  readonly actionMask?: Tensors;
  /** With memory: what a target network reads in place of `features`. */
  readonly targetFeatures?: tf.Tensor;
  /** What a central critic reads beside `features`. */
  readonly context?: tf.Tensor;
};

/** What keeps the parts of a run, to save and close them. */
export interface Owner {
  own<T extends object>(name: string, part: T): T;
}

/** Turns observations of one spec into rows of features, and keeps the statistics that standardise them. */
export class Features {
  private readonly encoder: ObservationEncoder;
  private readonly moments: RunningMoments[];

  constructor(owner: Owner, observation: Spec, normalize: boolean) {
    this.encoder = owner.own('encoder', observationEncoder(observation, { normalize }));
    this.moments = this.encoder.normalized.map(({ spec }, i) =>
      owner.own(`moments${i}`, new RunningMoments(spec.shape)),
    );
  }

  /** The length of a row. */
  get size(): number {
    return this.encoder.size;
  }

  apply(observation: Tensors): Encoded {
    const actionMask = observation instanceof tf.Tensor ? undefined : observation[KEYS.actionMask];
    return { features: this.encoder.apply(observation), ...(actionMask && { actionMask }) };
  }

  /** Merges a batch of observations into the statistics. */
  observe(observation: unknown): void {
    this.encoder.normalized.forEach(({ path }, i) => {
      this.moments[i].update(entryAt(observation, path) as NdArray);
      this.encoder.setMoments(path, this.moments[i]);
    });
  }
}
