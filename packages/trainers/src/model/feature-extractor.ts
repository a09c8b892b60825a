import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork, variablesOf, type Network, type NetworkInput, type Parts } from '@rl/nn';
import type { Rng } from '@rl/tensor';
import type { Places } from './inputs/reader.js';
import type { Preprocessed, PreprocessedSpec } from './preprocessor.js';

/* Images, boards and lists meet no weights until a network reads them, so each network's target and gradients are its own. */

/** A network from a {@link Preprocessed} observation to one row: its features, then those of each image, board and list. */
export interface FeatureExtractor extends Network {
  /** The length of a row. */
  readonly size: number;
  /** If the cells of a board or the slots of a list are the actions. */
  readonly places?: Places<Preprocessed>;
}

/** It has an encoder for each kind of image, board and list, and without any it has no variables. */
export function featureExtractor(spec: PreprocessedSpec, rng: Rng): FeatureExtractor {
  const encoders = spec.arrays.map(({ reader }, i) => reader.encoder(rng.split('image', i)));
  const widths = encoders.map((encoder, i) => encoder.size * spec.arrays[i].count);
  const apply = (input: NetworkInput): tf.Tensor => {
    const { features, arrays } = input as Preprocessed;
    const seen = encoders.map((encoder, i) =>
      tf.reshape(encoder.apply(arrays![i]), features.shape.with(-1, widths[i])),
    );
    return seen.length === 0 ? features : tf.concat([features, ...seen], -1);
  };
  const acted = encoders.findIndex(({ places }) => places);
  const places = encoders[acted]?.places;
  return {
    ...defineNetwork({ parts: Object.fromEntries(encoders.entries()), apply }),
    size: widths.reduce((sum, width) => sum + width, spec.size),
    places: places && { ...places, apply: ({ arrays }) => places.apply(arrays![acted]) },
  };
}

/**
 * A network with the variables of some shared parts that it reads. They are trained with it and copied to its target,
 * but saved and closed by whoever made them.
 */
export function including<N extends Network<unknown>>(network: N, shared: Parts): N {
  return { ...network, variables: { ...network.variables, ...variablesOf(shared) } };
}
