import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork, gru, lstm, sliceAt, transformer, zipTensors } from '@rl/nn';
import type { Network, NetworkInput, RecurrentLayer } from '@rl/nn';
import { stopGradient } from '@rl/runtime';
import { UsageError, type Rng } from '@rl/tensor';
import { including, type FeatureExtractor } from './feature-extractor.js';
import { inputParts } from './per-agent.js';
import type { EncodedObservation } from './preprocessor.js';

/** A kind of layer that remembers. */
export type Cell = 'gru' | 'lstm' | 'transformer';

/**
 * A recurrent layer between the observation and an algorithm's networks, which read both. The actor and the critic share
 * it, and a target network has its own copy. Off-policy and offline, only the value losses train it, if there are any.
 *
 * Each step is stored with the state from before it, which takes 4 bytes for each unit of a GRU and 8 for an LSTM. A
 * training sequence starts from its stored state, or offline from a clear one, and runs on past the end of an episode, so
 * it needs no padding. `batchSize` still counts steps. In replay (Kapturowski et al. 2019), n-step returns stop at a
 * sequence's end, and the DQN family defaults to a `batchSize` of 256 and an `updatesPerStep` of 0.125.
 */
export interface MemoryOptions {
  /** Default `gru`. */
  readonly cell?: Cell;
  /** The number of units. Default 64, and 32 for a transformer. */
  readonly size?: number;
  /** Only for a transformer: the steps that a layer attends to, the present one included. Default 32. */
  readonly window?: number;
  /** Only for a transformer: the attention heads, which must divide `size`. Default 4, or else 2 or 1. */
  readonly heads?: number;
  /** Only for a transformer: the number of blocks. Default 1. */
  readonly layers?: number;
  /**
   * The steps through which gradients flow back. What is to be remembered for longer is learned slowly, or never.
   * Default 16, and on-policy the smallest divisor of `stepsPerEnv` from 32 up, or `stepsPerEnv` if that is under 32.
   */
  readonly sequenceLength?: number;
  /** Only off-policy and offline: the steps ahead of a sequence that just bring its state up to date. Default 4. */
  readonly burnIn?: number;
}

/** The `memory` option in its long form, if it is set. */
export function memorySettings({
  memory,
}: {
  readonly memory?: Cell | MemoryOptions | null;
}): MemoryOptions | undefined {
  return typeof memory === 'string' ? { cell: memory } : (memory ?? undefined);
}

const RECURRENT_SIZE = 64;
const TRANSFORMER = { size: 32, window: 32, layers: 1 };

/** How large a memory will be, erring low: the numbers in its weights and in its state, and the options that decide them. */
export function memorySizes(
  memory: MemoryOptions | undefined,
  inputs: number,
): { weights: number; state: number; options: string } {
  if (!memory) return { weights: 0, state: 0, options: 'memory' };
  if (memory.cell !== 'transformer') {
    const { size = RECURRENT_SIZE } = memory;
    return { weights: 3 * size * (inputs + size), state: size, options: 'memory.size' };
  }
  const { size = TRANSFORMER.size, window = TRANSFORMER.window, layers = TRANSFORMER.layers } = memory;
  const weights = size * (inputs + 12 * layers * size);
  return {
    weights,
    state: 2 * layers * (window - 1) * size,
    options: 'memory.size, memory.layers or memory.window',
  };
}

function memoryLayer(memory: MemoryOptions, inputs: number, rng: Rng): RecurrentLayer {
  if (memory.cell === 'transformer') {
    const { size = TRANSFORMER.size, window = TRANSFORMER.window, layers = TRANSFORMER.layers, heads } = memory;
    return transformer({ inputs, size, window, layers, heads, rng });
  }
  const stray = (['window', 'heads', 'layers'] as const).find((key) => memory[key] !== undefined);
  if (stray)
    throw new UsageError(`memory.${stray} is only for a transformer. Remove it, or set memory.cell to transformer.`);
  return (memory.cell === 'lstm' ? lstm : gru)({ inputs, size: memory.size ?? RECURRENT_SIZE, rng });
}

/** One step, or with one more batch axis than `recurrentState` has, sequences. The axis of agents comes last. */
export type MemoryInput = {
  readonly observation: EncodedObservation;
  readonly isFirst: tf.Tensor;
  readonly recurrentState: tf.Tensor;
  /** For sequences: the observation that each step led to, which at the end of an episode is not the following one. */
  readonly next?: EncodedObservation;
  /** Where that observation meets a clear memory, as it does for an agent that joins. Default: nowhere. */
  readonly nextIsFirst?: tf.Tensor;
};

/** Features with what is remembered beside them, and the state after each step. */
export type Remembered = {
  readonly features: tf.Tensor;
  readonly nextFeatures?: tf.Tensor;
  readonly states: tf.Tensor;
};

/** A network from a {@link MemoryInput} to what is {@link Remembered}. */
export interface Memory extends Network<Remembered> {
  /** The length of a row of the features that it gives. */
  readonly outputs: number;
  /** How many of those come from the recurrent layer. They are the last. */
  readonly size: number;
  /** The length of one agent's state. */
  readonly stateSize: number;
}

/** A memory of the rows that a feature extractor gives. */
export function recurrentMemory(memory: MemoryOptions, extractor: FeatureExtractor, rng: Rng): Memory {
  const inputs = extractor.size;
  const layer = memoryLayer(memory, inputs, rng);
  const { size } = layer;
  const apply = (input: NetworkInput): Remembered => {
    const { observation, isFirst, recurrentState, next, nextIsFirst } = input as MemoryInput;
    const features = extractor.apply(observation);
    const following = next && extractor.apply(next);
    if (features.rank === recurrentState.rank) {
      const { output, state } = layer.step(features, recurrentState, isFirst);
      return { features: tf.concat([features, output], -1), states: state };
    }
    const { output, states } = layer.unroll(features, recurrentState, isFirst);
    return {
      features: tf.concat([features, output], -1),
      ...(following && { nextFeatures: tf.concat([following, layer.step(following, states, nextIsFirst).output], -1) }),
      states,
    };
  };
  const network = including(defineNetwork({ parts: { layer }, apply }), { vision: extractor });
  return { ...network, outputs: inputs + size, size, stateSize: layer.stateSize };
}

/** A network that reads what is remembered, but passes no gradient back to the memory whenever `isDetached` says so. */
export function detachable(network: Network, isDetached: () => boolean): Network {
  const apply: Network['apply'] = (input, mode) => {
    const [observation, ...extra] = inputParts(input);
    if (!observation.features || !isDetached()) return network.apply(input, mode);
    const seen = { ...observation, features: stopGradient(observation.features) };
    return network.apply(extra.length > 0 ? [seen, ...extra] : seen, mode);
  };
  return { ...network, apply };
}

/** One memory for each agent, as one for all. */
export function memoryPerAgent(members: readonly Memory[]): Memory {
  const apply = (input: NetworkInput): Remembered => {
    const { recurrentState, ...steps } = input as MemoryInput;
    const axis = steps.isFirst.rank - 2;
    const outputs = members.map((member, i) =>
      member.apply({ ...sliceAt(steps, axis, i), recurrentState: sliceAt(recurrentState, 1, i) }),
    );
    return zipTensors(outputs, (leaves) => tf.stack(leaves, axis));
  };
  return { ...members[0], ...defineNetwork({ parts: Object.fromEntries(members.entries()), apply }) };
}
