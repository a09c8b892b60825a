import { ACTIVATIONS, type Activation } from '@rl/nn';
import { option, schema, type OptionValues, type Schema } from '@rl/tensor';
import type { NetworkBuilder } from './custom-network.js';
import { inputsSchema } from './inputs/settings.js';
import type { Cell, MemoryOptions } from './memory.js';
import type { ImageOptions } from './preprocessor.js';

const { boolean, count, countOrZero, either, list, oneOf, optional, orNull, record } = schema;

const padding = optional(either(countOrZero, oneOf(['same'])));
const layer = record({ outputs: count, size: count, stride: optional(count), padding });
const images: Schema<ImageOptions> = record({
  layers: optional(list(layer, '[{ outputs: 16, size: 3, stride: 2 }]')),
  outputs: optional(count),
  channels: optional(oneOf(['first', 'last'])),
});

/** The options about networks that every algorithm has. */
export const NETWORK_OPTIONS = {
  hidden: option(list(count, '[64, 64]'), [64, 64], 'The width of each hidden layer.'),
  activation: option(oneOf<Activation>(ACTIVATIONS), 'relu', 'The activation function of the hidden layers.'),
  layerNorm: option(boolean, false, 'Normalise each hidden layer ahead of its activation.'),
  normalizeObservation: option(boolean, true, 'Standardise observations. The statistics become part of the policy.'),
  imageEncoder: option(orNull(images), {}, 'The convolutions that read uint8 images, or null to flatten the images.'),
  inputs: option(orNull(inputsSchema), null, 'Which arrays are boards or lists, or null to find out by random play.'),
  network: option(orNull(schema.callback<NetworkBuilder>()), null, 'Builds each network in place of the MLP.'),
};

/** The values of the option `memory`. Only stored sequences have a burn-in. */
export function memorySchema(hasBurnIn: boolean): Schema<Cell | MemoryOptions | null> {
  const cell = oneOf(['gru', 'lstm', 'transformer']);
  const sizes = {
    cell: optional(cell),
    size: optional(count),
    window: optional(schema.number({ min: 2, integer: true })),
    heads: optional(count),
    layers: optional(count),
    sequenceLength: optional(count),
  };
  return orNull(either(cell, hasBurnIn ? record({ ...sizes, burnIn: optional(countOrZero) }) : record(sizes)));
}

/** The options that decide a group's networks. */
export type ModelOptions = OptionValues<typeof NETWORK_OPTIONS> & {
  readonly sharedWeights?: boolean;
  readonly centralCritic?: boolean;
  readonly memory?: Cell | MemoryOptions | null;
};
