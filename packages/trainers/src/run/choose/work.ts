import type { EnvDefinition } from '@rl/envs';
import { isImageSpec } from '@rl/nn/internal';
import { encodedSize } from '@rl/tensor/internal';
import { groupMembers, type Members } from '../../agents/group.js';
import { ObservedArrays, type ObservedArray } from '../../model/inputs/arrays.js';
import { BoardCells } from '../../model/inputs/board-cells.js';
import { boardDesign } from '../../model/inputs/board.js';
import { listSize } from '../../model/inputs/list.js';
import type { EncoderSize } from '../../model/inputs/reader.js';
import { memorySettings, memorySizes } from '../../model/memory.js';
import type { ModelOptions } from '../../model/options.js';

/* How long a step takes, from its settings alone. No clock is read, so a seed gets the same budget on any machine. */

/** In seconds on two cores of an AMD Zen 3. `step` allows about 8 µs for the game's own. */
const COST = { step: 1e-5, observedNumber: 1.5e-8, multiplyAdd: 2.6e-11 };
/** A run that chooses its length does the work of about so long on two cores. */
export const CAP_SECONDS = 170;
/** The same for one simulation of a search, with the game's own `step` and `observe`. */
const SEARCH_COST = { simulation: 2.5e-6, move: 1e-8, multiplyAdd: 2e-11 };
/** The default image encoders, roughly, for each pixel. */
const IMAGE = { work: 500, features: 256 };

function encoderSize(
  array: ObservedArray,
  arrays: ObservedArrays,
  { inputs, imageEncoder }: ModelOptions,
): EncoderSize {
  const { name, spec } = array;
  const input = inputs?.[name];
  if (input?.as === 'list') return listSize(array);
  if (input) return boardDesign(BoardCells.named(name, input, arrays), input);
  if (!imageEncoder || !isImageSpec(spec)) return { features: encodedSize(spec), work: 0 };
  const [height, width] = spec.shape.toSorted((a, b) => b - a);
  return { features: IMAGE.features, work: IMAGE.work * height * width };
}

/** The multiply-adds of one agent's actor and critic, for one observation. */
function forwardWork({ observation, name }: Members, options: ModelOptions): number {
  const arrays = new ObservedArrays(observation, name);
  const layered = Object.values(options.inputs ?? {}).flatMap((input) => (input.as === 'board' && input.with) || []);
  const sizes = arrays.all
    .filter((array) => !layered.includes(array.name))
    .map((array) => encoderSize(array, arrays, options));
  const features = sizes.reduce((sum, size) => sum + size.features, 0);
  const memory = memorySizes(memorySettings(options), features);
  const widths = [features + memory.state, ...options.hidden];
  const hidden = options.hidden.reduce((sum, width, i) => sum + widths[i] * width, 0);
  return sizes.reduce((sum, { work }) => sum + work, memory.weights + 2 * hidden);
}

/** All the numbers of one observation. */
export function observedNumbers({ observation }: EnvDefinition): number {
  return new ObservedArrays(observation).all.reduce((sum, { spec }) => sum + spec.size, 0);
}

/** A step takes three forward passes to collect and to estimate, and about as much again in each epoch. */
export function secondsPerStep(env: EnvDefinition, options: ModelOptions & { readonly epochs: number }): number {
  const forward = groupMembers(env).reduce((sum, group) => sum + group.count * forwardWork(group, options), 0);
  const passes = 3 + 3 * options.epochs;
  return COST.step + COST.observedNumber * observedNumbers(env) + COST.multiplyAdd * passes * forward;
}

/** A searched position takes a forward pass for each simulation, and about three in each epoch. */
export function secondsPerPosition(
  game: EnvDefinition,
  options: ModelOptions & Record<'simulations' | 'epochs', number>,
): number {
  const { simulations, epochs } = options;
  const searching =
    SEARCH_COST.simulation + SEARCH_COST.move * game.rules!.moves + COST.observedNumber * observedNumbers(game);
  const forward = forwardWork(groupMembers(game)[0], options);
  return simulations * searching + SEARCH_COST.multiplyAdd * forward * (simulations + 3 * epochs);
}
