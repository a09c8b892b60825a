import * as tf from '@tensorflow/tfjs-core';
import { mapTensors, repeated, type Network } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import { KEYS } from '@rl/tensor';
import type { Preprocessed, PreprocessedSpec } from '../model/preprocessor.js';
import type { Agents } from './agents.js';
import type { Group } from './group.js';
import { zeroIfAbsent } from './presence.js';

/* What central critics and mixers know in training, and no agent knows when it acts. */

/**
 * What a central critic knows beside its agent's observation, with the batch axes `[...batch, agents]`. It is made from
 * the observations and actions of all groups. A next observation comes without an action.
 */
export type CriticContext = (step: { readonly observation: Tensors; readonly action?: Tensors }) => Preprocessed;

/** `[...batch, agents, size]` of each group, as one row for each step. */
function sideBySide(parts: readonly tf.Tensor[]): tf.Tensor {
  return tf.concat(
    parts.map((x) => tf.reshape(x, [...x.shape.slice(0, -2), x.shape.at(-2)! * x.shape.at(-1)!])),
    -1,
  );
}

/** What {@link globalState} gives, with room for all agents' actions if `withActions`. */
export function globalStateSpec({ groups, state }: Agents, withActions = false): PreprocessedSpec {
  const total = (size: (group: Group) => number): number =>
    groups.reduce((sum, group) => sum + group.count * size(group), 0);
  const actions = withActions ? total(({ actionSize }) => actionSize) : 0;
  return {
    size: (state?.size ?? total(({ preprocessor }) => preprocessor.size)) + actions,
    arrays:
      state?.arrays ??
      groups.flatMap(({ count, preprocessor }) => preprocessor.arrays.map(({ reader }) => ({ reader, count }))),
  };
}

/** The environment's `state` if it has one, and otherwise the observations of the agents that are present. */
export function globalState({ groups, state }: Agents, observation: Tensors): Preprocessed {
  if (state) return state.apply((observation as Record<string, Tensors>)[KEYS.state]);
  const seen = groups.map((group) => group.preprocessor.apply(group.pick(observation)));
  const arrays = seen.flatMap((own) => Object.values(own.arrays ?? {}));
  const features = sideBySide(seen.map((own, i) => zeroIfAbsent(groups[i], observation, own.features)));
  return { features, ...(arrays.length > 0 && { arrays: { ...arrays } }) };
}

const toEachAgent = ({ count }: Group, state: Preprocessed): Preprocessed =>
  mapTensors(state, (x) => repeated(x, state.features.rank - 1, count));

/** The context of a critic of states: the global state. Yu et al. 2022. */
export function stateContext(agents: Agents, group: Group): CriticContext {
  return ({ observation }) => toEachAgent(group, globalState(agents, observation));
}

/**
 * The context of a critic of continuous actions: the global state, and the actions of all other present agents. For a
 * next observation, those are what their target actors would do. Lowe et al. 2017, eq. 6.
 *
 * @param targetActors - One for each group.
 */
export function actionContext(agents: Agents, group: Group, targetActors: readonly Network[]): CriticContext {
  const { groups } = agents;
  const owners = groups.flatMap(({ first, count, actionSize }) =>
    Array.from({ length: count * actionSize }, (_, i) => first + Math.floor(i / actionSize)),
  );
  const isOthers = Array.from({ length: group.count }, (_, i) =>
    owners.map((owner) => Number(owner !== group.first + i)),
  );
  return ({ observation, action }) => {
    const state = globalState(agents, observation);
    const batch = state.features.shape.slice(0, -1);
    const actions = groups.map((other, i) => {
      const chosen = action
        ? (other.actionView.toLearned(other.pick(action)) as tf.Tensor)
        : targetActors[i].apply(other.encode(observation));
      return zeroIfAbsent(other, observation, chosen);
    });
    const others = tf.mul(repeated(sideBySide(actions), batch.length, group.count), tf.tensor(isOthers));
    const each = toEachAgent(group, state);
    return { ...each, features: tf.concat([each.features, others], -1) };
  };
}
