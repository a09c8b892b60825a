import * as tf from '@tensorflow/tfjs-core';
import { UsageError, type Rng } from '@rl/tensor';
import { checkChoice, checkCount, checkNumber, checkOptions, checkRng, formatShape } from '@rl/tensor/internal';
import { dense } from './dense.js';
import { uniformFanIn, type Initializer } from './initializers.js';
import { defineNetwork, joinInput, type Network } from './network.js';

const FUNCTIONS = {
  relu: tf.relu,
  tanh: tf.tanh,
  elu: tf.elu,
  silu: (x: tf.Tensor): tf.Tensor => tf.mul(x, tf.sigmoid(x)),
} satisfies Record<Activation, (x: tf.Tensor) => tf.Tensor>;

/** What follows each hidden layer. */
export type Activation = 'relu' | 'tanh' | 'elu' | 'silu';

export const ACTIVATIONS = Object.keys(FUNCTIONS) as readonly Activation[];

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
  readonly normalization?: (size: number) => Network;
  /** The first weights are drawn from it. */
  readonly rng: Rng;
}

/** Dense layers with a linear output. Layer `l` is `x·kernel + bias`, with the variables `l.kernel` and `l.bias`. */
export function mlp(options: MlpOptions): Network {
  checkOptions('mlp', options, [
    'inputs',
    'hidden',
    'outputs',
    'activation',
    'initializer',
    'noise',
    'normalization',
    'rng',
  ]);
  const { hidden = [64, 64], initializer = uniformFanIn(), rng } = options;
  checkRng('mlp', rng);
  if (!Array.isArray(hidden)) throw new UsageError('mlp: hidden is a list of widths, such as [64, 64].');
  const activate = FUNCTIONS[checkChoice('mlp', 'activation', options.activation ?? 'relu', ACTIVATIONS)];
  const sizes = [
    checkCount('mlp', 'inputs', options.inputs),
    ...hidden.map((width) => checkCount('mlp', 'each hidden width', width)),
    checkCount('mlp', 'outputs', options.outputs),
  ];
  const noise = options.noise === undefined ? undefined : checkNumber('mlp', 'noise', options.noise, { above: 0 });
  const layers = sizes.slice(1).map((outputs, l) => {
    const shape = { inputs: sizes[l], outputs, isLast: l === hidden.length };
    return dense(shape, initializer(shape, rng), noise);
  });
  const norms = options.normalization ? layers.map((_, l) => options.normalization!(sizes[l])) : [];
  return defineNetwork({
    parts: Object.fromEntries([...layers.entries(), ...norms.map((norm, l) => [`norm${l}`, norm])]),
    apply: (input, mode) =>
      tf.tidy(() => {
        const x = joinInput(input);
        if (x.shape.at(-1) !== sizes[0]) {
          throw new UsageError(`mlp: it takes ${sizes[0]} inputs, but was given ${formatShape(x.shape)}.`);
        }
        const output = layers.reduce(
          (h, layer, l) => {
            const active = l === 0 ? h : activate(h);
            return layer.apply(norms[l]?.apply(active, mode) ?? active, mode);
          },
          tf.reshape(x, [-1, sizes[0]]),
        );
        return tf.reshape(output, x.shape.with(-1, options.outputs));
      }),
  });
}
