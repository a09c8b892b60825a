import * as tf from '@tensorflow/tfjs-core';
import type { Policy } from '@rl/collectors';
import { mapTensors, type PolicyTensors } from '@rl/nn';
import { compile, keyedRng, scan, type TensorRng, type Tensors } from '@rl/runtime';
import { composite, parseOptions, schema, unbounded, UsageError, type Spec } from '@rl/tensor';
import { describeArray } from '@rl/tensor/internal';
import { PLANNING_OPTIONS, PlanSearch, type PlanningOptions } from './plans.js';

/** What a model expects of one step, for each of `count` rows. */
export interface ModelStep<State extends Tensors = tf.Tensor> {
  readonly state: State;
  /** `[count]` or `[count, 1]`. */
  readonly reward: tf.Tensor;
  /** Bool, `[count]` or `[count, 1]`. Later rewards do not count. Default: no episode ends. */
  readonly terminated?: tf.Tensor;
}

/** What a planner imagines with. A state is a tensor or a record of them, whose first axis has `count` rows. */
export interface PlanningModel<State extends Tensors = tf.Tensor> {
  /** The state for an observation. Default: the observation itself. */
  encode?(observation: Tensors): State;
  /** @param action - `[count, ...shape]`, in the environment's units. */
  step(state: State, action: tf.Tensor, rng: TensorRng): ModelStep<State>;
  /** The return that follows a plan's last state, `[count]` or `[count, 1]`. Default 0. */
  value?(state: State): tf.Tensor;
}

/** Options of {@link modelPlanner}. */
export interface ModelPlannerOptions<State extends Tensors> extends PlanningOptions {
  /** The environment's action spec. */
  readonly action: Spec;
  /** Such as a {@link dynamicsModel}. Its weights may change between calls. */
  readonly model: PlanningModel<State>;
}

const WHERE = 'modelPlanner';
const isModel = (value: unknown): boolean => typeof (value as PlanningModel | null)?.step === 'function';
const OPTIONS = {
  ...PLANNING_OPTIONS,
  action: schema.spec,
  model: schema.custom(isModel, 'a model with step(state, action), such as dynamicsModel gives'),
};

function perRow(name: string, x: tf.Tensor | undefined, count: number): tf.Tensor {
  if (x instanceof tf.Tensor && x.rank <= 2 && x.shape[0] === count && x.size === count) return tf.reshape(x, [count]);
  const got = x instanceof tf.Tensor ? describeArray(x) : 'no tensor';
  throw new UsageError(`${WHERE}: the model's ${name} is ${got}; give [${count}] or [${count}, 1].`);
}

/** Σ γᵗ·rₜ + γᴴ·V(s_H), up to the end of the episode, for actions of `[horizon, count, ...shape]`. */
function imaginedReturns<State extends Tensors>(
  model: PlanningModel<State>,
  start: State,
  actions: tf.Tensor,
  gamma: number,
  keys: tf.Tensor,
): tf.Tensor {
  const count = actions.shape[1]!;
  // After an episode's end a model may predict anything, also NaN, so that is not multiplied by 0.
  const plus = (total: tf.Tensor, discount: tf.Tensor, x: tf.Tensor): tf.Tensor =>
    tf.where(tf.greater(discount, 0), tf.add(total, tf.mul(discount, x)), total);
  const { carry: last } = scan(
    ({ state, total, discount }, { action, key }) => {
      const next = model.step(state, action, keyedRng(key));
      const ended = next.terminated && tf.cast(perRow('terminated', next.terminated, count), 'bool');
      const later = tf.mul(discount, gamma);
      return {
        carry: {
          state: next.state,
          total: plus(total, discount, perRow('reward', next.reward, count)),
          discount: ended ? tf.where(ended, tf.zerosLike(later), later) : later,
        },
      };
    },
    { state: start, total: tf.zeros([count]), discount: tf.ones([count]) },
    { action: actions, key: keys },
  );
  return model.value ? plus(last.total, last.discount, perRow('value', model.value(last.state), count)) : last.total;
}

/**
 * A policy that plans each action with a model, in one compiled call, for `collector`, `evaluate` or `play`. Its
 * `recurrentState` is the rest of its last plan, from which the next search starts.
 *
 * @example
 * using policy = modelPlanner({ action: env.action, model, method: mppi() });
 * await evaluate({ env, policy, episodes: 10, rng });
 */
export function modelPlanner<State extends Tensors = tf.Tensor>(
  options: ModelPlannerOptions<State>,
): Policy & Disposable & { close(): void } {
  const settings = parseOptions(WHERE, OPTIONS, options);
  const { horizon, candidates, iterations, gamma } = settings;
  const { model } = options;
  const search = new PlanSearch(WHERE, settings.action, settings);

  const plan = compile(({ observation, isFirst, key, recurrentState }: PolicyTensors & Tensors) => {
    const rows = isFirst.shape[0];
    const count = rows * candidates;
    const forEachCandidate = (x: tf.Tensor): tf.Tensor => {
      const rest = x.shape.slice(1);
      return tf.reshape(tf.broadcastTo(tf.expandDims(x, 1), [rows, candidates, ...rest]), [count, ...rest]);
    };
    const state = mapTensors(model.encode?.(observation) ?? observation, forEachCandidate) as State;
    // A key for each iteration, and from that one for each step of each candidate, so that no row depends on another.
    const keysFrom = (rng: TensorRng, ...shape: number[]): tf.Tensor =>
      tf.cast(tf.mul(rng.uniform([rows, ...shape, 2]), 2 ** 23), 'int32');
    const { carry: fitted } = scan(
      (distribution, keys) => {
        const rng = keyedRng(keys);
        const plans = search.draw(distribution, rng);
        const actions = tf.reshape(tf.transpose(search.actions(plans), [1, 0, 2]), [
          horizon,
          count,
          ...search.action.shape,
        ]);
        const stepKeys = tf.transpose(tf.reshape(keysFrom(rng, candidates, horizon), [count, horizon, 2]), [1, 0, 2]);
        const returns = imaginedReturns(model, state, actions, gamma, stepKeys);
        return { carry: search.fit(distribution, plans, tf.reshape(returns, [rows, candidates])) };
      },
      search.start(tf.where(isFirst, tf.zerosLike(recurrentState!), recurrentState!)),
      tf.transpose(keysFrom(keyedRng(key), iterations), [1, 0, 2]),
    );
    const { action, rest } = search.finish(fitted);
    return { action, recurrentState: rest };
  });
  return {
    output: composite({ action: search.action, recurrentState: unbounded({ shape: [search.size] }) }),
    act: (input, output) => void plan(input as Parameters<typeof plan>[0], output as ReturnType<typeof plan>),
    close: plan.close,
    [Symbol.dispose]: plan.close,
  };
}
