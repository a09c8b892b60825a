import * as tf from '@tensorflow/tfjs-core';
import { defineNetwork, mlp, narrow, rebatched, type MlpOptions, type Network, type NetworkInput } from '@rl/nn';
import { joinInput } from '@rl/nn/internal';
import { KEYS, UsageError, type Rng } from '@rl/tensor';
import { formatPath } from '@rl/tensor/internal';
import { customNetwork, type InputPart } from '../model/custom-network.js';
import { including, type FeatureExtractor } from '../model/feature-extractor.js';
import { placeOutputs } from '../model/inputs/place-outputs.js';
import { inputParts } from '../model/per-agent.js';
import type { EncodedObservation } from '../model/preprocessor.js';
import type { Group } from './group.js';

/** One set of weights that a group needs. */
interface Request extends Pick<MlpOptions, 'outputs' | 'initializer' | 'noise' | 'normalization' | 'withLastHidden'> {
  readonly role: string;
  readonly rng: Rng;
  readonly extraInputs: number;
  /** Makes the algorithm's own last layers, which get any input beside the observation. */
  readonly head?: (rng: Rng) => Network;
  /** What reads the observation, unless a memory has, or the network takes it raw. */
  readonly extractor?: FeatureExtractor;
  /** For a central critic: what reads its context. */
  readonly contextExtractor?: FeatureExtractor;
}

function rowLayout({ preprocessor, idSize, memory, options }: Group, request: Request): InputPart[] {
  const isRaw = options.network?.readsRaw;
  const extracted = memory ? memory.outputs - memory.size : (request.extractor?.size ?? 0);
  const parts: Omit<InputPart, 'start'>[] = [
    ...(isRaw ? [] : preprocessor.layout).map(({ path, size, encoding }) => {
      return { name: formatPath([KEYS.observation, ...path]), size, encoding };
    }),
    { name: 'agent', size: idSize, encoding: 'one-hot' },
    { name: 'images', size: isRaw ? 0 : extracted - preprocessor.size - idSize, encoding: 'learned' },
    { name: 'memory', size: memory?.size ?? 0, encoding: 'learned' },
    { name: 'context', size: request.contextExtractor?.size ?? 0, encoding: 'standardized' },
    { name: 'action', size: request.extraInputs, encoding: 'raw' },
  ];
  let end = 0;
  return parts.filter(({ size }) => size > 0).map((part) => ({ ...part, start: (end += part.size) - part.size }));
}

/** What a network that reads the raw observation still needs of the features: the agent's number, and the memory. */
function besideRaw({ preprocessor, idSize, memory }: Group, { features }: EncodedObservation): tf.Tensor[] {
  const axis = features.rank - 1;
  return [
    ...(idSize > 0 ? [narrow(features, axis, preprocessor.size, idSize)] : []),
    ...(memory ? [narrow(features, axis, memory.outputs - memory.size)] : []),
  ];
}

function followedBy(trunk: Network, head: Network): Network {
  const apply: Network['apply'] = (input, mode) => {
    const [observation, ...extra] = inputParts(input);
    return head.apply([trunk.apply(observation, mode), ...extra], mode);
  };
  const close = (): void => [trunk, head].forEach((part) => part.close());
  return { ...defineNetwork({ parts: { trunk, head }, apply }), close };
}

/** A network on a group's encoded observations: the user's, or else an MLP. */
export function groupNetwork(group: Group, request: Request): Network {
  const { role, rng, outputs, extractor, contextExtractor, initializer, noise, normalization, withLastHidden } =
    request;
  const { hidden, activation, layerNorm, network: build } = group.options;
  const layout = rowLayout(group, request);
  const places = build ? undefined : extractor?.places;
  // Ahead of an algorithm's own head no output is an action's, so what tells the places apart must be an input.
  const placeInputs = places && request.head ? places.count * places.size : 0;
  const inputs = layout.reduce((sum, { size }) => sum + size, placeInputs);
  const agent = { ...(group.name !== undefined && { group: group.name }), observation: group.observation };
  const body = build
    ? customNetwork(build, { role, ...agent, action: group.action, inputs, layout, outputs, rng })
    : mlp({ inputs, outputs, rng, hidden, activation, layerNorm, initializer, noise, normalization, withLastHidden });
  const head =
    places && !request.head
      ? placeOutputs(places, { inputs: extractor!.size, outputs, actions: group.actionSize, rng })
      : undefined;
  const apply: Network['apply'] = (input: NetworkInput, mode) => {
    const [observation, ...extra] = inputParts(input);
    if (!observation.features)
      throw new UsageError(
        `The task's ${role} takes a batch's observation whole, and not a tensor such as its features.`,
      );
    const own = build?.readsRaw
      ? besideRaw(group, observation)
      : [extractor?.apply(observation) ?? observation.features];
    if (placeInputs > 0) own.push(tf.reshape(places!.apply(observation), own[0].shape.with(-1, placeInputs)));
    const seen = contextExtractor ? [...own, contextExtractor.apply(observation.context!)] : own;
    if (!build?.readsRaw) {
      const output = body.apply(extra.length > 0 ? [joinInput(seen), ...extra] : joinInput(seen), mode);
      if (!head) return output;
      const placed = head.apply([places!.apply(observation), own[0]]);
      if (!withLastHidden) return tf.add(output, placed);
      const axis = output.rank - 1;
      return tf.concat([tf.add(narrow(output, axis, 0, outputs), placed), narrow(output, axis, outputs)], axis);
    }
    // The user's layers get exactly one batch axis.
    const batch = observation.features.shape.slice(0, -1);
    const raw = rebatched(observation.raw!, batch.length);
    const row = inputs > 0 && rebatched(joinInput([...seen, ...extra]), batch.length);
    return rebatched(body.apply(row ? [raw, row] : raw, mode), 1, batch);
  };
  const shared = {
    ...(extractor && { vision: extractor }),
    ...(contextExtractor && { contextVision: contextExtractor }),
  };
  const network = head ? defineNetwork({ parts: { body, head }, apply }) : { ...body, apply };
  return including(request.head ? followedBy(network, request.head(rng)) : network, shared);
}
