import type * as tf from '@tensorflow/tfjs-core';
import type { Env, EnvDefinition } from '@rl/envs';
import { checkDefinition, isPromise, quietly } from '@rl/envs/internal';
import { compile, keyedRng, processorRuntime } from '@rl/runtime';
import { parseOptions, schema, UsageError, zeros, type Rng, type State, type Stateful } from '@rl/tensor';
import { statefulArrays, statefulGroup } from '@rl/tensor/internal';
import { PLANNING_OPTIONS, PlanSearch, type PlanDistribution, type PlanningOptions } from './plans.js';

/** Options of {@link envPlanner}. */
export interface EnvPlannerOptions extends PlanningOptions {
  /** Its instances must be able to save their state, and must return no promises. */
  readonly env: EnvDefinition;
  /** Only split. It decides the candidates. */
  readonly rng: Rng;
}

/** Plans for one episode at a time. Its saved state is the rest of its last plan, and its generator. */
export interface EnvPlanner extends Stateful, Disposable {
  /** The action for a running instance of the environment, which is only asked to save its state. */
  act(instance: Pick<Stateful, 'saveState'>): Float32Array;
  /** Forgets the last plan. Call it when an episode starts. */
  reset(): void;
  /** Frees its own instance and its compiled code. */
  close(): void;
}

const WHERE = 'envPlanner';
const OPTIONS = { ...PLANNING_OPTIONS, env: schema.unchecked<EnvDefinition>(), rng: schema.rng };

/** An instance that has shown that it can go back to a saved state. */
function simulator(definition: EnvDefinition, rng: Rng): Env {
  const env = definition.create(rng);
  try {
    const first = env.reset();
    if (isPromise(first)) {
      void quietly(Promise.resolve(first));
      throw new UsageError(`${WHERE}: the environment returns promises. Learn a model of it, and use modelPlanner.`);
    }
    env.restoreState(env.saveState());
    return env as Env;
  } catch (error) {
    void quietly(Promise.resolve(env.close()));
    throw error;
  }
}

/**
 * Plans each action by trying candidates in a second instance of the environment, from the saved state of the one that is
 * played. That state includes the generator, so the planner foresees the environment's random draws.
 *
 * @example
 * using planner = envPlanner({ env, method: cem(), rng });
 * instance.step(planner.act(instance));
 */
export function envPlanner(options: EnvPlannerOptions): EnvPlanner {
  const settings = parseOptions(WHERE, OPTIONS, options);
  const { env: definition, horizon, candidates, iterations, gamma } = settings;
  checkDefinition(WHERE, definition);
  const search = new PlanSearch(WHERE, definition.action, settings);
  const { size } = search.action;
  const env = simulator(definition, settings.rng.split('simulator'));
  const rng = settings.rng.split('candidates');

  const onProcessor = { runtime: processorRuntime() };
  const start = compile((plans: tf.Tensor) => search.start(plans), onProcessor);
  const draw = compile(({ key, ...distribution }: PlanDistribution & { key: tf.Tensor }) => {
    const plans = search.draw(distribution, keyedRng(key));
    return { plans, actions: search.actions(plans) };
  }, onProcessor);
  const fit = compile((given: { distribution: PlanDistribution; plans: tf.Tensor; returns: tf.Tensor }) => {
    const distribution = search.fit(given.distribution, given.plans, given.returns);
    return { distribution, ...search.finish(distribution) };
  }, onProcessor);

  const plan = zeros([1, search.size]);
  const key = zeros([1, 2], 'int32');
  const returns = zeros([1, candidates]);
  const action = new Float32Array(size);
  function play(state: State, actions: ArrayLike<number>, candidate: number): number {
    env.restoreState(state);
    let total = 0;
    for (let step = 0, discount = 1; step < horizon; step++, discount *= gamma) {
      for (let i = 0; i < size; i++) action[i] = actions[(candidate * horizon + step) * size + i];
      const result = env.step(action);
      if (isPromise(result)) throw new UsageError(`${WHERE}: the environment's step returns a promise.`);
      total += discount * result.reward;
      if (result.terminated || result.truncated) break;
    }
    return total;
  }

  const close = (): void => [start, draw, fit, env].forEach((part) => part.close());
  return {
    ...statefulGroup('a planner', { rng, own: statefulArrays('a planner', { plan }) }),
    act(instance) {
      if (typeof instance?.saveState !== 'function')
        throw new UsageError(`${WHERE}: give act the running instance, from env.create(), and not its observation.`);
      const state = instance.saveState();
      for (let left = iterations, distribution = start(plan); ;) {
        key.data.set([rng.bits(), rng.bits()]);
        const { plans, actions } = draw({ ...distribution, key });
        for (let i = 0; i < candidates; i++) returns.data[i] = play(state, actions.data, i);
        const fitted = fit({ distribution, plans, returns });
        distribution = fitted.distribution;
        if (--left > 0) continue;
        plan.data.set(fitted.rest.data);
        return Float32Array.from(fitted.action.data);
      }
    },
    reset: () => void plan.data.fill(0),
    close,
    [Symbol.dispose]: close,
  };
}
