import { basename } from 'node:path';
import { UsageError } from '@rl/tensor';
import { isRecord } from '@rl/tensor/internal';
import type { Settings } from './config.js';
import { DATA_KEYS } from './data-paths.js';
import { envOptionsIn, isEnvOption } from './env-options.js';
import { isModuleFile, isModulePath } from './load-env.js';

/*
 * Besides `env`, a run's settings may name code as `algorithm`, as `evaluation.env`, and as any option that takes a
 * function. They are found without loading the algorithm, which may be among the code that is not trusted yet.
 */

export const EVALUATION_ENV = 'evaluation.env';

/** Code that a setting names. */
export interface NamedCode {
  readonly key: string;
  /** A module's path from the working folder, or an environment's id. */
  readonly name: string;
  /** Each set of options that it is to be made with. */
  readonly options: readonly Settings[];
}

/** Whether a setting's value is the path of a module. An option may be any text, so its path needs an extension. */
export function namesModule(key: string, value: unknown): value is string {
  if (typeof value !== 'string' || key === 'env' || DATA_KEYS.includes(key)) return false;
  if (key === 'algorithm' || key === EVALUATION_ENV) return isModulePath(value);
  return !key.includes('.') && /\.[cm]?[jt]sx?$/.test(value);
}

/** The settings with another path for each module but `env`. */
export function mapModules(settings: Settings, move: (path: string, key: string) => string): Settings {
  const moved = (key: string, value: unknown): unknown => {
    if (key === 'evaluation' && isRecord(value) && 'env' in value)
      return { ...value, env: moved(EVALUATION_ENV, value.env) };
    return namesModule(key, value) ? move(value, key) : value;
  };
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, moved(key, value)]));
}

/** The environment of the scheduled evaluations, if they have their own. Options alone go over the run's. */
export function evaluationEnv(settings: Settings): { name: string; options: Settings } | undefined {
  const { evaluation } = settings;
  if (!isRecord(evaluation)) return undefined;
  const options = envOptionsIn(evaluation);
  if (evaluation.env !== undefined) return { name: String(evaluation.env), options };
  if (!Object.keys(evaluation).some(isEnvOption)) return undefined;
  return { name: String(settings.env ?? ''), options: { ...envOptionsIn(settings), ...options } };
}

/** All the code that a run's settings name, but for the environment that it trains on. */
export function codeIn(settings: Settings): NamedCode[] {
  const modules = Object.entries(settings).flatMap(([key, name]) =>
    namesModule(key, name) ? [{ key, name, options: [{}] }] : [],
  );
  const env = evaluationEnv(settings);
  return env ? [...modules, { key: EVALUATION_ENV, name: env.name, options: [env.options] }] : modules;
}

/**
 * What `--module` does to the recorded paths: each that is given replaces the one with its file name.
 *
 * @param recorded - The settings of the run, or of each configuration of the sweep.
 */
export function movedModules(recorded: readonly Settings[], given: readonly string[] = []): (path: string) => string {
  const paths = new Set<string>();
  for (const settings of recorded) mapModules(settings, (path) => (paths.add(path), path));
  const moves = new Map<string, string>();
  for (const path of given) {
    const namesakes = [...paths].filter((old) => basename(old) === basename(path));
    const matches = namesakes.length > 1 ? namesakes.filter((old) => !isModuleFile(old)) : namesakes;
    if (matches.length !== 1) {
      const names = JSON.stringify([...paths].map((old) => basename(old)));
      throw new UsageError(
        `--module ${path} must have the file name of exactly one of the recorded modules, which are ${names}. ` +
          "For the environment's module, use --env.",
      );
    }
    moves.set(matches[0], path);
  }
  return (path) => moves.get(path) ?? path;
}
