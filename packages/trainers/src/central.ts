import * as tf from '@tensorflow/tfjs-core';
import type { Network } from '@rl/nn';
import type { Tensors } from '@rl/runtime';
import { KEYS } from '@rl/tensor';
import { repeated } from './axes.js';
import type { Context, Group } from './group.js';
import type { Setup } from './setup.js';

/* What central critics and mixers know in training, and no agent knows when it acts. */

/** The whole environment as one row. */
export interface World {
  readonly size: number;
  /** `[...batch, size]` */
  of(observation: Tensors): tf.Tensor;
}

/** `[...batch, agents, size]` of each group, as one row for each step. */
function sideBySide(parts: readonly tf.Tensor[]): tf.Tensor {
  return tf.concat(
    parts.map((x) => tf.reshape(x, [...x.shape.slice(0, -2), x.shape.at(-2)! * x.shape.at(-1)!])),
    -1,
  );
}

/** The environment's `state` if it has one, and otherwise the observations of all its agents. */
export function worldOf(setup: Setup): World {
  const [{ groups }, state] = [setup, setup.stateFeatures()];
  if (state) {
    return { size: state.size, of: (joint) => state.apply((joint as Record<string, Tensors>)[KEYS.state]).features };
  }
  return {
    size: groups.reduce((sum, { count, features }) => sum + count * features.size, 0),
    of: (joint) => sideBySide(groups.map((group) => group.features.apply(group.pick(joint)).features)),
  };
}

const toAgents = ({ count }: Group, x: tf.Tensor): tf.Tensor => repeated(x, x.rank - 1, count);

/** The context of a critic of states: the world. Yu et al. 2022. */
export function worldContext(setup: Setup, group: Group): Context {
  const world = worldOf(setup);
  return { size: world.size, of: ({ observation }) => toAgents(group, world.of(observation)) };
}

/**
 * The context of a critic of continuous actions: the world, and the actions of all other agents. For a next
 * observation, those are what their target actors would do. Lowe et al. 2017, eq. 6.
 *
 * @param targetActors - Of every group, by the time that a loss is traced.
 */
export function actionContext(setup: Setup, group: Group, targetActors: ReadonlyMap<Group, Network>): Context {
  const [{ groups }, world] = [setup, worldOf(setup)];
  const owners = groups.flatMap(({ first, count, actionSize }) =>
    Array.from({ length: count * actionSize }, (_, i) => first + Math.floor(i / actionSize)),
  );
  const isOthers = Array.from({ length: group.count }, (_, i) =>
    owners.map((owner) => Number(owner !== group.first + i)),
  );
  return {
    size: world.size + owners.length,
    of({ observation, action }) {
      const row = world.of(observation);
      const actions = groups.map((other) =>
        action
          ? tf.reshape(other.pick(action) as tf.Tensor, [...row.shape.slice(0, -1), other.count, other.actionSize])
          : targetActors.get(other)!.apply(other.encoded(observation)),
      );
      return tf.concat([toAgents(group, row), tf.mul(toAgents(group, sideBySide(actions)), tf.tensor(isOthers))], -1);
    },
  };
}
