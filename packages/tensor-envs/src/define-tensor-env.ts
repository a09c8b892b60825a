import type * as tf from '@tensorflow/tfjs-core';
import type { DrawingOptions, Env, ModuleExport } from '@rl/envs';
import { ENV_OPTIONS } from '@rl/envs/internal';
import { parseOptions, type Rng, type Spec, type TypedArray } from '@rl/tensor';
import { callsOf } from './check/places.js';
import { CheckedRules } from './checked-rules.js';
import { InstanceCode } from './instance-code.js';
import { TensorInstance } from './instance.js';
import type { TensorRules } from './rules.js';
import { withRules, type TensorEnv } from './tensor-env.js';

/** One environment's row of a state, with a flat typed array for each tensor. */
export type StateRow<S> = S extends tf.Tensor ? TypedArray : { readonly [K in keyof S]: StateRow<S[K]> };

/** Options of {@link defineTensorEnv}. */
export interface DefineTensorEnvOptions<O extends Spec, A extends Spec, S extends object> extends TensorRules<O, A, S> {
  /** A name for messages. */
  readonly id?: string;
  /** The spec of one environment's observation. */
  readonly observation: O;
  /** The spec of one environment's action. */
  readonly action: A;
  /** An episode is truncated on this step. Default: no limit. */
  readonly maxSteps?: number;
  /** Where workers find this definition, such as `{ module: import.meta.url, export: 'default' }`. */
  readonly source?: ModuleExport;
  /** How to draw one environment's state, for a page's canvas and for `rl eval --video`. */
  readonly drawing?: DrawingOptions<StateRow<NoInfer<S>>>;
}

const { save: _save, restore: _restore, ...OPTIONS } = ENV_OPTIONS;

/**
 * Defines an environment by three functions of tensors, each for many environments at once. They compile together with
 * the policy, and the result also works wherever one of `defineEnv` does. The rules are checked on their first use.
 *
 * @example
 * export default defineTensorEnv({
 *   observation: bounded({ shape: [1], low: -10, high: 10 }),
 *   action: bounded({ shape: [1], low: -1, high: 1 }),
 *   maxSteps: 50,
 *   reset: (rng, count) => ({ position: rng.uniform([count, 1]) }),
 *   observe: (state) => state.position,
 *   step(state, action) {
 *     const position = tf.add(state.position, action);
 *     return { state: { position }, reward: tf.neg(tf.abs(position)), terminated: tf.greater(tf.abs(position), 9) };
 *   },
 * });
 */
export function defineTensorEnv<O extends Spec, A extends Spec, S extends object>(
  options: DefineTensorEnvOptions<O, A, S>,
): TensorEnv<O, A> {
  parseOptions('defineTensorEnv', OPTIONS, options);
  const { id, observation, action, maxSteps, source } = options;
  const drawing = options.drawing as DrawingOptions<unknown> | undefined;
  const subject = { rules: { ...options } as TensorRules, observation, action, definedAt: callsOf(defineTensorEnv) };
  let checked: CheckedRules | undefined;
  let code: InstanceCode | undefined;
  const rules = (): CheckedRules => (checked ??= new CheckedRules(subject));
  const create = (rng: Rng): Env<O, A> => {
    code ??= new InstanceCode(rules(), action);
    return new TensorInstance(code, rng, { id, drawing });
  };
  return { id, observation, action, maxSteps, source, create: withRules(create, rules) };
}
