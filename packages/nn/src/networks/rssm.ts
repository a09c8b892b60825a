import * as tf from '@tensorflow/tfjs-core';
import { clamp, stopGradient, withoutGradients, type TensorRng } from '@rl/runtime';
import { option, parseOptions, schema, type Rng } from '@rl/tensor';
import { narrow } from '../batch-axes.js';
import { defineModule, variablesOf, type Module } from '../variables.js';
import { ACTIVATION_FUNCTIONS, activationOption, type Activation } from './activations.js';
import { mlp } from './mlp.js';
import { layerNorm } from './normalization.js';
import { gru } from './recurrent.js';

/** Options of {@link rssm}. */
export interface RssmOptions {
  /** The length of an observation's embedding. */
  readonly inputs: number;
  /** The number of discrete actions, or the length of a continuous one. */
  readonly actions: number;
  /** The units of the recurrent layer. Default 64. */
  readonly size?: number;
  /** The number of categorical variables in a state. Default 8. */
  readonly latents?: number;
  /** The classes of each. Default 8. */
  readonly classes?: number;
  /** The width of the hidden layers. Default 64. */
  readonly width?: number;
  /** Default `relu`. */
  readonly activation?: Activation;
  /** Normalises each hidden layer ahead of its activation. Default false. */
  readonly layerNorm?: boolean;
  /** The first weights are drawn from it. */
  readonly rng: Rng;
}

/**
 * A recurrent state-space model. A state is a belief, which sums up the past and is zeros at the start of an episode,
 * followed by some one-hot latents. Any axes before the last are batch axes.
 */
export interface Rssm extends Module {
  /** The length of a belief. */
  readonly size: number;
  /** The length of a state. */
  readonly stateSize: number;
  /** The latents' probabilities ahead of the observation, `[...batch, latents, classes]`. */
  prior(belief: tf.Tensor): tf.Tensor;
  /** The same, given the observation's embedding. */
  posterior(belief: tf.Tensor, embedding: tf.Tensor): tf.Tensor;
  /**
   * A state whose latents are drawn with these probabilities, or without `rng` are the likeliest. The gradient passes
   * straight through the draw to the probabilities.
   */
  state(belief: tf.Tensor, probabilities: tf.Tensor, rng?: TensorRng): tf.Tensor;
  /** The next belief, after an action: int32 `[...batch]`, or float32 `[...batch, actions]`, which is clipped to ±1. */
  advance(state: tf.Tensor, action: tf.Tensor): tf.Tensor;
}

const { count } = schema;
const OPTIONS = {
  inputs: count,
  actions: count,
  size: option(count, 64),
  latents: option(count, 8),
  classes: option(count, 8),
  width: option(count, 64),
  activation: activationOption,
  layerNorm: option(schema.boolean, false),
  rng: schema.rng,
};

/** The share of each latent's probability that is uniform, which bounds the KL divergence between two. */
const UNIFORM_SHARE = 0.01;

const oneHot = (index: tf.Tensor, length: number): tf.Tensor =>
  tf.cast(tf.equal(tf.expandDims(index, -1), tf.range(0, length, 1, 'int32')), 'float32');

/** Inverts the distribution function, which takes one random number for a row and not one for each class. */
function drawnClass(probabilities: tf.Tensor, rng: TensorRng): tf.Tensor {
  const classes = probabilities.shape.at(-1)!;
  const isBelow = tf.less(
    tf.cumsum(probabilities, probabilities.rank - 1),
    rng.uniform(probabilities.shape.with(-1, 1)),
  );
  return tf.minimum(tf.sum(tf.cast(isBelow, 'int32'), -1), tf.scalar(classes - 1, 'int32'));
}

/** The dynamics of DreamerV3's world model, with a plain GRU. Hafner et al. 2023. */
export function rssm(options: RssmOptions): Rssm {
  const { inputs, actions, size, latents, classes, width, ...layers } = parseOptions('rssm', OPTIONS, options);
  const outputs = latents * classes;
  const input = mlp({ inputs: outputs + actions, hidden: [], outputs: width, ...layers });
  const norm = layers.layerNorm ? layerNorm({ size: width }) : undefined;
  const cell = gru({ inputs: width, size, rng: layers.rng });
  const prior = mlp({ inputs: size, hidden: [width], outputs, ...layers });
  const posterior = mlp({ inputs: size + inputs, hidden: [width], outputs, ...layers });

  const mixed = (logits: tf.Tensor): tf.Tensor => {
    const probabilities = tf.softmax(tf.reshape(logits, [...logits.shape.slice(0, -1), latents, classes]));
    return tf.add(tf.mul(probabilities, 1 - UNIFORM_SHARE), UNIFORM_SHARE / classes);
  };
  return {
    ...defineModule('rssm', variablesOf({ input, ...(norm && { norm }), cell, prior, posterior })),
    size,
    stateSize: size + outputs,
    prior: (belief) => tf.tidy(() => mixed(prior.apply(belief))),
    posterior: (belief, embedding) => tf.tidy(() => mixed(posterior.apply([belief, embedding]))),
    state: (belief, probabilities, rng) =>
      tf.tidy(() => {
        const drawn = withoutGradients(() =>
          oneHot(rng ? drawnClass(probabilities, rng) : tf.argMax(probabilities, probabilities.rank - 1), classes),
        );
        const latent = tf.add(drawn, tf.sub(probabilities, stopGradient(probabilities)));
        return tf.concat([belief, tf.reshape(latent, belief.shape.with(-1, outputs))], -1);
      }),
    advance: (state, action) =>
      tf.tidy(() => {
        const axis = state.rank - 1;
        const done = action.dtype === 'int32' ? withoutGradients(() => oneHot(action, actions)) : clamp(action, -1, 1);
        const x = input.apply([narrow(state, axis, size), done]);
        const active = ACTIVATION_FUNCTIONS[layers.activation](norm?.apply(x) ?? x);
        return cell.step(active, narrow(state, axis, 0, size)).state;
      }),
  };
}
