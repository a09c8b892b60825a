import type { Env, EnvDefinition } from '@rl/envs';
import { UsageError, type Spec } from '@rl/tensor';
import { checkCount, checkOptions, isRecord } from '@rl/tensor/internal';
import { specOf } from '../layout.js';
import { Bridge, resolvePython, START_SECONDS, type PythonOptions } from './bridge.js';
import { Host } from './host.js';
import { GymnasiumInstance, type Description } from './instance.js';

/** What can be passed to Python. */
export type JsonValue = null | boolean | number | string | readonly JsonValue[] | { readonly [key: string]: JsonValue };

/** Options of {@link gymnasiumEnv}. */
export interface GymnasiumEnvOptions extends PythonOptions {
  /** Keyword arguments of the environment, such as `{ frameskip: 1 }`. */
  readonly kwargs?: { readonly [name: string]: JsonValue };
  /** Replaces the registered time limit. */
  readonly maxSteps?: number;
  /** The most items of a `Sequence` space, and the most nodes and edges of a `Graph`. Those spaces need it. */
  readonly maxLength?: number;
  /** Gives each instance a process of its own, for a simulator with global state. Default: one for each thread. */
  readonly isolate?: boolean;
}

const FAMILY = 'gymnasium_envs';
const PYTHON_OPTIONS = ['python', 'timeoutSeconds'] as const;

function isJson(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isJson);
  if (isRecord(value)) return String(value) === '[object Object]' && Object.values(value).every(isJson);
  return value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
}

/** Runs Python only if the spaces are not `known`. */
function definitionOf(id: string, options: GymnasiumEnvOptions, known?: Description): EnvDefinition<Spec, Spec, Env> {
  const { kwargs = {}, maxLength = null, isolate = false } = options;
  const python = resolvePython('gymnasiumEnv', options);
  const host = new Host(FAMILY, python, isolate);
  const args = { env_id: id, kwargs: structuredClone(kwargs), max_length: maxLength };
  let description = known;
  if (description === undefined) {
    const sample = host.make<Description>(args);
    sample.close();
    description = sample.description;
  }
  const spaces = ({ observation, action }: Description): string => JSON.stringify([observation, action]);
  const expected = spaces(description);
  const travelling = structuredClone({ id, options: { ...options, ...python }, description });
  return {
    id,
    observation: specOf(description.observation),
    action: specOf(description.action),
    maxSteps: options.maxSteps ?? description.maxSteps ?? undefined,
    source: { module: import.meta.url, export: 'reopen', options: travelling },
    create(rng) {
      const remote = host.make<Description>(args);
      if (spaces(remote.description) === expected) return new GymnasiumInstance(id, remote, rng);
      remote.close();
      throw new UsageError(`Two instances of ${id} have different spaces. Make them the same for every instance.`);
    },
  };
}

/**
 * The definition of a Gymnasium environment. Python runs briefly to report its spaces, and again while an instance is
 * open. `module:Name-v0` imports a module that registers the name; Atari's games, such as `ALE/Pong-v5`, need none.
 *
 * @example
 * const pong = gymnasiumEnv('ALE/Pong-v5', { kwargs: { frameskip: 1 } });
 */
export function gymnasiumEnv(id: string, options: GymnasiumEnvOptions = {}): EnvDefinition<Spec, Spec, Env> {
  const where = 'gymnasiumEnv';
  checkOptions(where, options, [...PYTHON_OPTIONS, 'kwargs', 'maxSteps', 'maxLength', 'isolate']);
  const { kwargs = {}, isolate = false } = options;
  if (typeof id !== 'string' || id === '') throw new UsageError(`${where}: give an id, such as "CartPole-v1".`);
  if (!isRecord(kwargs) || !isJson(kwargs)) {
    throw new UsageError(
      `${where}: kwargs must be a record of finite numbers, text, booleans, null, lists and records.`,
    );
  }
  if ('max_episode_steps' in kwargs) throw new UsageError(`${where}: give max_episode_steps as the option maxSteps.`);
  if (typeof isolate !== 'boolean') throw new UsageError(`${where}: isolate must be true or false.`);
  for (const name of ['maxSteps', 'maxLength'] as const) {
    if (options[name] !== undefined) checkCount(where, name, options[name]);
  }
  return definitionOf(id, options);
}

/** What a worker thread calls to make the same definition. */
export function reopen(source: { id: string; options: GymnasiumEnvOptions; description: Description }): EnvDefinition {
  return definitionOf(source.id, source.options, source.description);
}

/** The ids that Gymnasium has registered, with Atari's if ale-py is installed. It runs Python, but makes no environment. */
export function gymnasiumIds(options: PythonOptions = {}): string[] {
  checkOptions('gymnasiumIds', options, PYTHON_OPTIONS);
  const { python, timeoutSeconds } = resolvePython('gymnasiumIds', options);
  const bridge = new Bridge(FAMILY, python);
  try {
    return bridge.call<string[]>('ids', {}, Math.max(timeoutSeconds, START_SECONDS)).value;
  } finally {
    bridge.close();
  }
}
