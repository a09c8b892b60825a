import * as tf from '@tensorflow/tfjs-core';
import { narrow } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import { KEYS, UsageError, type LeafSpec, type NdArray, type Path, type Spec } from '@rl/tensor';
import { entryAt, formatPath, leafSpecs, unknownName } from '@rl/tensor/internal';
import type { Entry } from './settings.js';

/** One array of what an agent observes. */
export class ObservedArray {
  constructor(
    /** As the option `inputs` has it, such as `observation.board`. */
    readonly name: string,
    /** Within one agent's observation. */
    readonly path: Path,
    readonly spec: LeafSpec,
  ) {}

  tensor(observation: Tensors): tf.Tensor {
    return entryAt(observation, this.path) as tf.Tensor;
  }

  values(observation: unknown): NdArray['data'] {
    return (entryAt(observation, this.path) as NdArray).data;
  }

  batchShape(observation: Tensors): number[] {
    const { shape } = this.tensor(observation);
    return shape.slice(0, shape.length - this.spec.shape.length);
  }

  /** float32 `[rows, size]` */
  rows(observation: Tensors): tf.Tensor {
    return tf.cast(tf.reshape(this.tensor(observation), [-1, this.spec.size]), 'float32');
  }
}

/** The arrays of one agent's observation, by their names. */
export class ObservedArrays {
  readonly all: readonly ObservedArray[];

  /** @param owner - The group of agents, or the global state, whose key comes first in each name. */
  constructor(observation: Spec, owner?: string) {
    const root = owner === undefined ? [KEYS.observation] : [KEYS.observation, owner];
    this.all = leafSpecs(observation).map(
      ([path, spec]) => new ObservedArray(formatPath([...root, ...path]), path, spec),
    );
  }

  named(name: string): ObservedArray {
    const array = this.all.find((other) => other.name === name);
    if (array) return array;
    const names = this.all.map((other) => other.name);
    throw new UsageError(`inputs: ${unknownName('array', name, names)}`);
  }

  /** Reads one number of each observation, as float32 `[rows, 1]`. */
  entry({ array: name, index }: Entry): (observation: Tensors) => tf.Tensor {
    const array = this.named(name);
    if (index >= array.spec.size) throw new UsageError(`inputs: ${name} is ${array.spec}, and has no index ${index}.`);
    return (observation) => narrow(array.rows(observation), 1, index, 1);
  }
}
