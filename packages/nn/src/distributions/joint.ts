import * as tf from '@tensorflow/tfjs-core';
import type { TensorRng, Tensors } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { sameKind, type Distribution, type Draw } from './distribution.js';

/** How a value is made of one tensor for each of its parts. */
export interface JointLayout {
  /** The number of batch axes. A part whose results have one more, as a `Bernoulli`'s do, is summed over it. */
  readonly batchRank: number;
  split(value: Tensors): tf.Tensor[];
  join(parts: tf.Tensor[]): Tensors;
}

/** Independent distributions as one: log-probabilities, entropies and divergences are the sums of the parts'. */
export class Joint implements Distribution<Tensors> {
  constructor(
    readonly parts: readonly Distribution[],
    private readonly layout: JointLayout,
  ) {}

  sample(rng: TensorRng): Draw<Tensors> {
    const draws = this.parts.map((part) => part.sample(rng));
    return {
      value: this.layout.join(draws.map(({ value }) => value)),
      logProb: this.total((_, i) => draws[i].logProb),
    };
  }

  logProb(value: Tensors): tf.Tensor {
    const values = this.layout.split(value);
    return this.total((part, i) => part.logProb(values[i]));
  }

  entropy(rng?: TensorRng): tf.Tensor {
    return this.total((part) => part.entropy(rng));
  }

  deterministicSample(): Tensors {
    return this.layout.join(this.parts.map((part) => part.deterministicSample()));
  }

  kl(other: Distribution<Tensors>): tf.Tensor {
    const { parts } = sameKind(Joint, other);
    if (parts.length !== this.parts.length) throw new UsageError('kl: the two distributions are of different specs.');
    return this.total((part, i) => part.kl(parts[i]));
  }

  /** Each part's, with its number after the name: `logits0`, `loc1`. */
  parameters(): Record<string, tf.Tensor> {
    const named = this.parts.flatMap((part, i) => Object.entries(part.parameters()).map(([key, x]) => [key + i, x]));
    return Object.fromEntries(named) as Record<string, tf.Tensor>;
  }

  withParameters(parameters: Readonly<Record<string, tf.Tensor>>): Joint {
    const parts = this.parts.map((part, i) =>
      part.withParameters(Object.fromEntries(Object.keys(part.parameters()).map((key) => [key, parameters[key + i]]))),
    );
    return new Joint(parts, this.layout);
  }

  private total(of: (part: Distribution, index: number) => tf.Tensor): tf.Tensor {
    return this.parts
      .map(of)
      .map((x) => (x.rank > this.layout.batchRank ? tf.sum(x, -1) : x))
      .reduce((sum, x) => tf.add(sum, x));
  }
}
