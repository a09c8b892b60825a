import { parseOptions, schema, UsageError, type OptionSet, type Spec } from '@rl/tensor';
import type { Awaitable } from './awaitable.js';
import { DefinedEnv } from './defined-env.js';
import { DRAWING } from './drawing.js';
import type { AsyncEnv, Env, EnvDefinition } from './env.js';
import { checkGoal, GOAL } from './goals/goal.js';
import type { Feedback } from './step-values.js';
import { MAX_STEPS, SOURCE, SPEC } from './option-schemas.js';
import { checkParameters, PARAMETER_OPTIONS } from './parameters.js';
import type { DefineEnvOptions } from './rules.js';

/** The options that every way of defining an environment takes. */
export const RULE_OPTIONS = {
  id: schema.optional(schema.string),
  maxSteps: MAX_STEPS,
  source: SOURCE,
  reset: schema.callback(),
  step: schema.callback(),
  drawing: schema.optional(DRAWING),
  save: schema.optional(schema.callback()),
  restore: schema.optional(schema.callback()),
};

/** The options of {@link defineEnv}, but for its parameters. */
export const ENV_OPTIONS = { ...RULE_OPTIONS, observation: SPEC, action: SPEC, observe: schema.callback() };

/** Checks options that include the {@link RULE_OPTIONS}. */
export function checkRules(where: string, options: typeof RULE_OPTIONS & OptionSet, given: object): void {
  const { save, restore } = parseOptions(where, options, given);
  if ((save === undefined) !== (restore === undefined)) {
    throw new UsageError(`${where}: give both save and restore, or neither.`);
  }
}

/**
 * Defines an environment by three functions of a state. Seeding, batching, the time limit and saving follow from them.
 *
 * @example
 * export default defineEnv({
 *   observation: bounded({ shape: [1], low: 0, high: 1 }),
 *   action: categorical(2),
 *   maxSteps: 100,
 *   reset: (rng) => ({ position: rng.integer(3) }),
 *   observe: (state) => [state.position / 10],
 *   step(state, action) {
 *     state.position = Math.max(0, state.position + (action === 1 ? 1 : -1));
 *     return { reward: -1, terminated: state.position === 10 };
 *   },
 * });
 */
export function defineEnv<
  O extends Spec,
  A extends Spec,
  S extends object,
  Saved = unknown,
  F extends Awaitable<Feedback> = Feedback,
  P extends string = never,
>(
  options: DefineEnvOptions<O, A, S, Saved, F, P>,
): EnvDefinition<O, A, [Extract<S | F, Promise<unknown>>] extends [never] ? Env<O, A> : AsyncEnv<O, A>> {
  checkRules('defineEnv', { ...ENV_OPTIONS, ...PARAMETER_OPTIONS, goal: schema.optional(GOAL) }, options);
  checkGoal('defineEnv', options);
  checkParameters('defineEnv', options);
  const { id, observation, action, maxSteps, successReturn, goal, source } = options;
  const rules = { ...options } as DefineEnvOptions<O, A, S, Saved, F, string>;
  return {
    id,
    observation,
    action,
    maxSteps,
    ...(successReturn !== undefined && { successReturn }),
    ...(goal && { goal }),
    source,
    create: (rng) => new DefinedEnv(rules, rng) as Env<O, A>,
  };
}
