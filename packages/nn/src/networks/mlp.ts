import * as tf from '@tensorflow/tfjs-core';
import { option, parseOptions, schema, UsageError, type Rng } from '@rl/tensor';
import { formatShape } from '@rl/tensor/internal';
import { ACTIVATION_FUNCTIONS, activationOption, type Activation } from './activations.js';
import { dense } from './dense.js';
import { initializerOption, type Initializer } from './initializers.js';
import { asNetwork, defineNetwork, joinInput, type Network, type NetworkLike } from './network.js';
import { layerNorm } from './normalization.js';

/** Options of {@link mlp}. */
export interface MlpOptions {
  /** The length of the input's last axis. Several inputs are joined, so this is their total. */
  readonly inputs: number;
  /** The width of each hidden layer. Default `[64, 64]`. */
  readonly hidden?: readonly number[];
  readonly outputs: number;
  /** Default `relu`. */
  readonly activation?: Activation;
  /** Default `uniformFanIn()`. */
  readonly initializer?: Initializer;
  /**
   * Makes every layer noisy, with this σ₀; 0.5 is usual. The noise is learned, and is added only when the network is
   * applied with a generator. Default: none.
   */
  readonly noise?: number;
  /** Makes a layer, such as `batchRenorm`, to put before each dense one. Default: none. */
  readonly normalization?: (size: number) => NetworkLike;
  /** Normalises each hidden layer ahead of its activation, with `layerNorm`. Default false. */
  readonly layerNorm?: boolean;
  /** Gives the input of the last layer too, after the `outputs`. Default false. */
  readonly withLastHidden?: boolean;
  /** The first weights are drawn from it. */
  readonly rng: Rng;
}

const OPTIONS = {
  inputs: schema.count,
  hidden: option(schema.list(schema.count, '[64, 64]'), [64, 64]),
  outputs: schema.count,
  activation: activationOption,
  initializer: initializerOption,
  noise: schema.optional(schema.positive),
  normalization: schema.optional(schema.callback<(size: number) => NetworkLike>()),
  layerNorm: option(schema.boolean, false),
  withLastHidden: option(schema.boolean, false),
  rng: schema.rng,
};

/** Dense layers with a linear output. Layer `l` is `x·kernel + bias`, with the variables `l.kernel` and `l.bias`. */
export function mlp(options: MlpOptions): Network {
  const settings = parseOptions('mlp', OPTIONS, options);
  const { hidden, initializer, noise, normalization, rng } = settings;
  const activate = ACTIVATION_FUNCTIONS[settings.activation];
  const sizes = [settings.inputs, ...hidden, settings.outputs];
  const layers = sizes.slice(1).map((outputs, l) => {
    const shape = { inputs: sizes[l], outputs, isLast: l === hidden.length };
    return dense(shape, initializer(shape, rng), noise);
  });
  const norms = normalization ? layers.map((_, l) => asNetwork(normalization(sizes[l]))) : [];
  const layerNorms = settings.layerNorm ? hidden.map((size) => layerNorm({ size })) : [];
  return defineNetwork({
    parts: Object.fromEntries([
      ...layers.entries(),
      ...norms.map((norm, l) => [`norm${l}`, norm]),
      ...layerNorms.map((norm, l) => [`layerNorm${l}`, norm]),
    ]),
    apply: (input, mode) =>
      tf.tidy(() => {
        const x = joinInput(input);
        if (x.shape.at(-1) !== sizes[0]) {
          throw new UsageError(`mlp: it takes ${sizes[0]} inputs, but was given ${formatShape(x.shape)}.`);
        }
        let active = x;
        const output = layers.reduce(
          (h, layer, l) => {
            active = l === 0 ? h : activate(layerNorms[l - 1]?.apply(h) ?? h);
            return layer.apply(norms[l]?.apply(active, mode) ?? active, mode);
          },
          tf.reshape(x, [-1, sizes[0]]),
        );
        const row = settings.withLastHidden ? tf.concat([output, active], 1) : output;
        return tf.reshape(row, x.shape.with(-1, row.shape[1]!));
      }),
  });
}
