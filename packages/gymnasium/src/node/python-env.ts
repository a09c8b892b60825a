import type { Env, EnvDefinition } from '@rl/envs';
import { checkGroups, specsOfGroups } from '@rl/envs/internal';
import { KEYS, option, schema, UsageError, type OptionValues, type Spec } from '@rl/tensor';
import { isRecord } from '@rl/tensor/internal';
import { specOf } from '../layout.js';
import { choosePython, PYTHON_OPTIONS, type PythonOptions } from './bridge.js';
import { Host, type Remote } from './host.js';
import { GymnasiumInstance, type Description } from './instance.js';
import { pythonGoal } from './python-goal.js';

/** What can be passed to Python. */
export type JsonValue = null | boolean | number | string | readonly JsonValue[] | { readonly [key: string]: JsonValue };

/** Options of `gymnasiumEnv`. */
export interface GymnasiumEnvOptions extends PythonOptions {
  /** Keyword arguments of the environment, such as `{ frameskip: 1 }`. */
  readonly kwargs?: { readonly [name: string]: JsonValue };
  /** Replaces the registered time limit. */
  readonly maxSteps?: number;
  /** The most items of a `Sequence` space, and the most nodes and edges of a `Graph`. Those spaces need it. */
  readonly maxLength?: number;
  /**
   * Obeys a mask of legal actions that is not in the observation: `action_mask` in the info, or for Gymnasium the method
   * `action_masks()`. The observation then becomes a record with `actionMask`. Default true.
   */
  readonly findMask?: boolean;
  /** Reports the numbers and booleans in each step's info, with dotted names for nested ones. Default true. */
  readonly reportInfo?: boolean;
  /** Gives each instance a process of its own, for a simulator with global state. Default: one for each thread. */
  readonly isolate?: boolean;
}

/** All that makes a definition, as plain data. */
interface Recipe {
  /** The module of python/rl_bridge that serves it. */
  readonly family: string;
  readonly id: string;
  readonly options: OptionValues<typeof PYTHON_ENV_OPTIONS>;
  /** Further arguments of the family's `make`. */
  readonly more?: object;
  /** Python is asked for it, unless it is known. */
  readonly description?: Description;
}

function isJson(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isJson);
  if (isRecord(value)) return String(value) === '[object Object]' && Object.values(value).every(isJson);
  return value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
}

/** The schemas of {@link GymnasiumEnvOptions}, which every family of environments takes. */
export const PYTHON_ENV_OPTIONS = {
  ...PYTHON_OPTIONS,
  kwargs: option(
    schema.custom<NonNullable<GymnasiumEnvOptions['kwargs']>>(
      (kwargs) => isRecord(kwargs) && isJson(kwargs),
      'a record of finite numbers, text, booleans, null, lists and records',
    ),
    {},
  ),
  maxSteps: schema.optional(schema.count),
  maxLength: schema.optional(schema.count),
  findMask: option(schema.boolean, true),
  reportInfo: option(schema.boolean, true),
  isolate: option(schema.boolean, false),
};

function specsOf(
  id: string,
  { observation, action, groups }: Description,
): Pick<EnvDefinition, 'observation' | 'action' | 'agents'> {
  if (!groups) return { observation: specOf(observation), action: specOf(action) };
  const entries = groups.map((group) => [
    group.name,
    { count: group.count, observation: specOf(group.observation), action: specOf(group.action) },
  ]);
  const agents = checkGroups(id, Object.fromEntries(entries));
  const state = observation.flatMap(({ path, ...leaf }) =>
    path[0] === KEYS.state ? { ...leaf, path: path.slice(1) } : [],
  );
  return { ...specsOfGroups(agents, state.length > 0 ? specOf(state) : undefined, Object.keys(agents)), agents };
}

/** The definition of an environment that runs in Python. It is also its own `source`. */
export function pythonEnv(given: Recipe): EnvDefinition<Spec, Spec, Env> {
  // A worker must run the interpreter that was the default here.
  const python = choosePython(given.options.python);
  const recipe = structuredClone({ ...given, options: { ...given.options, python } });
  const { id, options } = recipe;
  const host = new Host(recipe.family, options, options.isolate);
  const { kwargs, maxLength = null, findMask, reportInfo } = options;
  const args = {
    env_id: id,
    kwargs,
    max_length: maxLength,
    find_mask: findMask,
    report_info: reportInfo,
    ...recipe.more,
  };
  let { description } = recipe;
  if (description === undefined) {
    const sample = host.make<Description>(args);
    sample.close();
    description = sample.description;
  }
  const spaces = ({ observation, action }: Description): string => JSON.stringify([observation, action]);
  const expected = spaces(description);
  const { found, goal } = description;
  const make = (): Remote<Description> => host.make({ ...args, ...found });
  return {
    id,
    ...specsOf(id, description),
    maxSteps: options.maxSteps ?? description.maxSteps ?? undefined,
    ...(goal && { goal: pythonGoal(goal, make) }),
    source: { module: import.meta.url, export: 'pythonEnv', options: { ...recipe, description } },
    create(rng) {
      const remote = make();
      if (spaces(remote.description) === expected) return new GymnasiumInstance(id, remote, rng);
      remote.close();
      throw new UsageError(`Two instances of ${id} have different spaces. Make them the same for every instance.`);
    },
  };
}
