import { positionSpec } from '@rl/search/internal';
import type { LeafSpec, Spec } from '@rl/tensor';
import { isTensorEnv } from '@rl/tensor-envs';
import { stateBytes as envStateBytes } from '@rl/tensor-envs/internal';
import { bytesPerElement, encodedSize, leafSpecs } from '@rl/tensor/internal';
import { groupMembers, type Members } from '../agents/group.js';
import type { LoopOptions } from '../algorithm/options.js';
import { BUILT_IN } from '../algorithms/catalog.js';
import { rowsPerStep } from '../loops/relabelling.js';
import { memorySettings, memorySizes } from '../model/memory.js';
import type { ModelOptions } from '../model/options.js';
import { imagesIn, type ImageOptions } from '../model/preprocessor.js';
import type { RunRequest } from './request.js';
import type { RunConfig } from './summary.js';

/* How large a run will be, from its settings alone. Each amount errs low, so that no run that fits is refused. */

/** One part of a total, and how the user can lower it. */
export interface Share {
  readonly amount: number;
  readonly advice: string;
}

export interface Footprint {
  /** Of the environment, on all of this machine's threads. */
  readonly instances: number;
  /** The steps that are collected at a time. */
  readonly batchSteps: number;
  /** The capacity of the replay buffer, or 0. */
  readonly storedSteps: number;
  readonly weights: readonly Share[];
  readonly bytes: readonly Share[];
}

/** The options that make a run large. No algorithm has them all. */
interface Sizes extends ModelOptions, Partial<Pick<LoopOptions<'off-policy'>, 'hindsight'>> {
  readonly envs?: number;
  readonly stepsPerEnv?: number;
  readonly batchSize?: number | null;
  readonly bufferSize?: number;
  readonly critics?: number;
  readonly samples?: number;
  readonly simulations?: number;
  readonly mixerWidth?: number;
  readonly support?: { readonly atoms?: number } | null;
}

const FLOAT_BYTES = 4;
/** A weight's value, its gradient and an optimizer's moment. */
const COPIES_OF_A_WEIGHT = 3;
/** The reward, the flags and the counters of one step. */
const BOOKKEEPING_BYTES = 8;
/** What the default layers make of an image with sides of at least `from`: `outputs` features from one value a pixel. */
const LARGE_IMAGE = { from: 64, outputs: 512 };

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
const specSize = (spec: Spec): number => sum(leafSpecs(spec).map(([, { size }]) => size));
const specBytes = (spec: Spec): number =>
  sum(leafSpecs(spec).map(([, { size, dtype }]) => size * bytesPerElement(dtype)));

/** The weights that read one image, and the values that they make of it. */
function imageSizes({ shape, size }: LeafSpec, { layers, outputs }: ImageOptions): { weights: number; values: number } {
  const [height, width] = shape.toSorted((a, b) => b - a);
  let [pixels, channels] = [height * width, size / (height * width)];
  if (!layers)
    return { weights: width < LARGE_IMAGE.from ? 0 : pixels * (outputs ?? LARGE_IMAGE.outputs), values: size };
  let [weights, values] = [0, size];
  for (const layer of layers) {
    weights += layer.size ** 2 * channels * layer.outputs;
    pixels /= (layer.stride ?? 1) ** 2;
    channels = layer.outputs;
    values += pixels * channels;
  }
  return { weights: weights + pixels * channels * (outputs ?? 1), values };
}

/** One step of a batch, or with search one position. */
function bytesOfStep({ env, algorithm }: RunRequest): number {
  if (!algorithm.factory.listing.searches)
    return 2 * specBytes(env.observation) + specBytes(env.action) + BOOKKEEPING_BYTES;
  const { observation, moves, players = 2 } = env.rules!;
  return specBytes(positionSpec(observation, moves, players));
}

/** The weights of a group's networks, and for one step of all its agents the values that they compute and remember. */
function networkSizes(
  { observation, action, count }: Members,
  sizes: Sizes,
): { weights: Share[]; values: number; state: number } {
  const { imageEncoder, critics = 1, mixerWidth = 0, support } = sizes;
  const images = imageEncoder ? imagesIn(observation).map(([, spec]) => spec) : [];
  const encoders = images.map((spec) => imageSizes(spec, imageEncoder!));
  const inputs = encodedSize(observation) - sum(images.map(({ size }) => size));
  const memory = memorySizes(memorySettings(sizes), inputs);
  const hidden = sizes.network ? [] : sizes.hidden;
  const outputs = encodedSize(action) * (support?.atoms ?? 1);
  const copies = sizes.sharedWeights === false ? count : 1;
  const networks = sizes.network ? 0 : copies * critics;
  const others = [critics > 1 && 'critics', copies > 1 && 'the number of agents with weights of their own'];
  const lower = (...more: (string | false)[]): string => `Lower ${[...more, ...others].filter(Boolean).join(', or ')}.`;
  const weights = [
    { amount: networks * inputs * (hidden[0] ?? outputs), advice: lower('the size of the observation', 'hidden') },
    { amount: networks * sum(hidden.slice(1).map((width, i) => width * hidden[i])), advice: lower('hidden') },
    {
      amount: networks * (hidden.at(-1) ?? 0) * outputs,
      advice: lower('the size of the action', 'hidden', support?.atoms !== undefined && 'support.atoms'),
    },
    { amount: copies * memory.weights, advice: `Lower ${memory.options}.` },
    { amount: count * mixerWidth ** 2, advice: 'Lower mixerWidth.' },
    {
      amount: copies * sum(encoders.map((encoder) => encoder.weights)),
      advice: 'Scale the images down, or give imageEncoder fewer outputs or layers with larger strides.',
    },
  ];
  const seen = inputs + memory.state + sum(encoders.map((encoder) => encoder.values));
  return { weights, values: count * (seen + critics * (sum(hidden) + outputs)), state: count * memory.state };
}

/** The options whose meaning is known. A user's algorithm may have its own `critics` or `samples`. */
export function sizeOptions({ options }: RunConfig, { algorithm: { factory } }: RunRequest): Sizes {
  const { options: own = {}, fixed } = factory.definition;
  const known = Object.entries(options).filter(([key]) => BUILT_IN.includes(factory) || !(key in own));
  return { ...Object.fromEntries(known), ...fixed } as Sizes;
}

export function footprint(config: RunConfig, request: RunRequest): Footprint {
  const { env, algorithm } = request;
  const recorded = request.dataset?.steps ?? 0;
  const datasetSteps = algorithm.factory.listing.offline ? recorded : undefined;
  const sizes = sizeOptions(config, request);
  const { envs = 0, stepsPerEnv = 0, bufferSize, samples = 1 } = sizes;
  const isAsynchronous = algorithm.factory.definition.supports.policyLag && config.workers > 0;
  const instances = envs * (isAsynchronous ? config.workers : 1);
  const batchSteps = envs * stepsPerEnv;
  const storedSteps = datasetSteps ?? Math.min(bufferSize ?? 0, (recorded + config.steps) * rowsPerStep(sizes));
  const isOnPolicy = storedSteps === 0;
  const batchSize = sizes.batchSize ?? batchSteps;

  const groups = groupMembers(env).map((members) => networkSizes(members, sizes));
  const weights = groups.flatMap((group) => group.weights);
  const weightBytes = FLOAT_BYTES * sum(weights.map(({ amount }) => amount));
  const computedBytes = FLOAT_BYTES * sum(groups.map(({ values }) => values));
  const stepBytes = bytesOfStep(request);
  const isPhased = algorithm.factory.definition.loop === 'on-policy';
  // Compiled code holds every value in four bytes. With a tensor environment, the host may have no copy of the batch.
  const compiledStepBytes = FLOAT_BYTES * (2 * specSize(env.observation) + specSize(env.action));
  const hostBytes = isPhased && isTensorEnv(env) ? 0 : instances * stepsPerEnv * stepBytes;
  const stateBytes = FLOAT_BYTES * sum(groups.map(({ state }) => state));
  const { options: memoryOptions } = memorySizes(memorySettings(sizes), 0);
  // A buffer may hold each frame of an image only once, so only the buffer itself can tell what those need.
  const images = algorithm.factory.listing.searches ? [] : imagesIn(env.observation);
  const imageBytes = sum(images.map(([, { size }]) => 2 * size));
  const pastPolicies = config.selfPlay
    ? Math.min(config.selfPlay.poolSize, config.steps / config.selfPlay.copyEvery)
    : 0;
  const bytes = [
    ...weights.map(({ amount, advice }) => ({ amount: amount * FLOAT_BYTES * COPIES_OF_A_WEIGHT, advice })),
    { amount: hostBytes + (isPhased ? batchSteps * compiledStepBytes : 0), advice: 'Lower envs or stepsPerEnv.' },
    { amount: instances * envStateBytes(env), advice: 'Lower envs.' },
    // An on-policy run estimates the values of a whole batch at once, one layer after another.
    isOnPolicy
      ? {
          amount: Math.max(Math.min(batchSize, batchSteps), batchSteps / 4) * computedBytes,
          advice: 'Lower envs or stepsPerEnv.',
        }
      : { amount: batchSize * samples * computedBytes, advice: `Lower batchSize${samples > 1 ? ' or samples' : ''}.` },
    {
      amount: storedSteps * (stepBytes - imageBytes),
      advice: datasetSteps === undefined ? 'Lower bufferSize.' : 'Use a smaller dataset.',
    },
    { amount: instances * stepsPerEnv * stateBytes, advice: `Lower envs or stepsPerEnv, or ${memoryOptions}.` },
    { amount: datasetSteps ? 0 : storedSteps * stateBytes, advice: `Lower bufferSize, or ${memoryOptions}.` },
    { amount: pastPolicies * weightBytes * (1 + config.workers), advice: 'Lower selfPlay.poolSize.' },
    { amount: config.workers * weightBytes, advice: 'Use fewer workers.' },
  ];
  return { instances, batchSteps, storedSteps, weights, bytes };
}
