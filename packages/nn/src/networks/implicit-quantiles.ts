import * as tf from '@tensorflow/tfjs-core';
import { option, parseOptions, schema, UsageError } from '@rl/tensor';
import { formatShape, sameShape } from '@rl/tensor/internal';
import { mlp, type MlpOptions } from './mlp.js';
import { defineNetwork, type Network } from './network.js';

/** Options of {@link implicitQuantiles}. */
export interface ImplicitQuantilesOptions extends Pick<MlpOptions, 'inputs' | 'outputs' | 'noise' | 'rng'> {
  /** The number of cosines that describe a level. Default 64. */
  readonly cosines?: number;
  /** The widths of the hidden layers that follow the product. Default `[64]`. */
  readonly hidden?: readonly number[];
}

const OPTIONS = {
  inputs: schema.count,
  outputs: schema.count,
  cosines: option(schema.count, 64),
  hidden: option(schema.list(schema.count, '[64]'), [64]),
  noise: schema.optional(schema.positive),
  rng: schema.rng,
};

/**
 * The head of an implicit quantile network: f(relu(x) ⊙ φ(τ)), where f is an MLP and φ(τ) = relu(Σᵢ cos(π·i·τ)·wᵢ + b)
 * with i from 0. Dabney et al. 2018b, eq. 4. It takes `[x, τ]`, which are `[...batch, inputs]` and `[...batch, count]`,
 * and gives `[...batch, count, outputs]`.
 */
export function implicitQuantiles(options: ImplicitQuantilesOptions): Network {
  const { cosines, ...layers } = parseOptions('implicitQuantiles', OPTIONS, options);
  const embedding = mlp({ inputs: cosines, hidden: [], outputs: layers.inputs, rng: layers.rng });
  const last = mlp(layers);
  const frequencies = Array.from({ length: cosines }, (_, i) => Math.PI * i);
  return defineNetwork({
    parts: { embedding, last },
    apply(input, mode) {
      const [features, levels] = [input].flat() as tf.Tensor[];
      if (!levels || !sameShape(features.shape, levels.shape.with(-1, layers.inputs))) {
        const given = `${formatShape(features.shape)} and ${levels ? formatShape(levels.shape) : 'no levels'}`;
        throw new UsageError(`implicitQuantiles: give [batch, ${layers.inputs}] and [batch, count], not ${given}.`);
      }
      const embedded = tf.relu(embedding.apply(tf.cos(tf.mul(tf.expandDims(levels, -1), frequencies))));
      return last.apply(tf.mul(tf.expandDims(tf.relu(features), -2), embedded), mode);
    },
  });
}
