import * as tf from '@tensorflow/tfjs-core';
import type { EnvDefinition } from '@rl/envs';
import { defineNetwork, imageEncoder, variablesOf } from '@rl/nn';
import type { ImageEncoderOptions, Initializer, Network, NetworkInput } from '@rl/nn';
import { isImageSpec } from '@rl/nn/internal';
import { KEYS, UsageError, type LeafSpec, type Path, type Rng, type Spec } from '@rl/tensor';
import { leafSpecs } from '@rl/tensor/internal';
import type { NetworkOptions } from './networks.js';
import { count, countOrZero, oneOf, orNull, record, type Check } from './settings.js';

/* Images stay as they were observed until a network reads them, so each network's target and gradients are its own. */

/** The layers that read each image. What is left out is chosen from the image's spec. */
export type ImageOptions = Pick<ImageEncoderOptions, 'layers' | 'outputs' | 'channels'>;

const padding: Check = (where, name, value) => value === 'same' || countOrZero(where, name, value);
const layer = record({ outputs: count, size: count, stride: count, padding }, ['outputs', 'size']);
const layers: Check = (where, name, value: unknown) => {
  if (!Array.isArray(value)) {
    throw new UsageError(`${where}: ${name} must be a list, such as [{ outputs: 16, size: 3, stride: 2 }].`);
  }
  value.forEach((entry, i) => layer(where, `${name}[${i}]`, entry as never));
};
export const checkImageOptions = orNull(record({ layers, outputs: count, channels: oneOf(['first', 'last']) }));

/** The arrays of an observation that count as images. */
export function imagesIn(observation: Spec): [Path, LeafSpec][] {
  return leafSpecs(observation).filter(([, spec]) => isImageSpec(spec));
}

/** Refuses settings for images where no network reads any. */
export function checkImages(
  where: string,
  { observation, agents }: EnvDefinition,
  given: NetworkOptions,
  readsState: boolean,
): void {
  const state = observation.kind === 'composite' && observation.entries[KEYS.state];
  const seen = agents
    ? [...Object.values(agents).map((group) => group.observation), ...(state && readsState ? [state] : [])]
    : [observation];
  if (Object.keys(given.imageEncoder ?? {}).length === 0 || seen.flatMap(imagesIn).length > 0) return;
  if (state && imagesIn(state).length > 0) {
    throw new UsageError(
      `${where}: imageEncoder has no effect, since only the global state is an image, and no central critic reads it. Remove it.`,
    );
  }
  throw new UsageError(
    `${where}: imageEncoder is for uint8 images, but the observation is ${observation}. Remove it, or observe uint8.`,
  );
}

/** What is seen in one step: a row of features, and images that no layer has read yet. */
export type View = {
  /** `[...batch, size]` */
  readonly features: tf.Tensor;
  /** In the order of their {@link ViewSpec}, by number. */
  readonly images?: Readonly<Record<number, tf.Tensor>>;
};

/** What a {@link View} holds. */
export interface ViewSpec {
  /** The length of a row of `features`. */
  readonly size: number;
  /** `count` is how many of one kind there are in a step, along an axis of agents. */
  readonly images: readonly { readonly spec: LeafSpec; readonly count: number }[];
}

/** A network from a {@link View} to a row: its features, and then those of each image. */
export interface Vision extends Network {
  /** The length of a row. */
  readonly size: number;
}

/** He et al. 2015. With smaller weights, little of a mostly black image is left after a few layers. */
const forRelu: Initializer = ({ inputs, outputs }, rng) => {
  const limit = Math.sqrt(6 / inputs);
  const kernel = Float32Array.from({ length: inputs * outputs }, () => rng.uniform(-limit, limit));
  return { kernel, bias: new Float32Array(outputs) };
};

/** An encoder for each kind of image in a view. */
export function visionFor({ size, images }: ViewSpec, options: ImageOptions | null, rng: Rng): Vision {
  const encoders = images.map(({ spec }, i) =>
    imageEncoder(spec, { ...options, initializer: forRelu, rng: rng.split('image', i) }),
  );
  const widths = encoders.map((encoder, i) => encoder.size * images[i].count);
  const apply = (input: NetworkInput): tf.Tensor => {
    const { features, images: given } = input as View;
    const seen = encoders.map((encoder, i) => tf.reshape(encoder.apply(given![i]), features.shape.with(-1, widths[i])));
    return seen.length === 0 ? features : tf.concat([features, ...seen], -1);
  };
  return {
    ...defineNetwork({ parts: Object.fromEntries(encoders.entries()), apply }),
    size: widths.reduce((sum, width) => sum + width, size),
  };
}

/**
 * A network whose input first goes through `prepare`, which may use some visions. They are trained with it and copied
 * to its target, but saved and closed by whoever made them, since other networks may share them.
 */
export function seeing<N extends Network<unknown>>(
  network: N,
  visions: Readonly<Record<string, Vision>>,
  prepare: (input: never) => NetworkInput,
): N {
  const apply: Network<unknown>['apply'] = (input, mode) => network.apply(prepare(input as never), mode);
  return { ...network, variables: { ...network.variables, ...variablesOf(visions) }, apply };
}
