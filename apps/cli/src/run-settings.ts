import { relative, resolve } from 'node:path';
import type { RunConfig } from '@rl/trainers';
import { BUDGET_KEYS, NO_STEP_LIMIT } from '@rl/trainers/internal/node';
import type { RunPlan } from '@rl/trainers/node';
import { defined, type Settings } from './config.js';
import { mapDataPaths } from './data-paths.js';
import { referenceFrom } from './load-env.js';
import { mapModules, namesModule } from './named-modules.js';

/** A plan has these in its `env` and its `config`, so not among its `settings`. */
const IN_PLAN = ['env', 'seed', 'episodes', 'actions', ...BUDGET_KEYS];

/** Whether an option is a function, or what a run's folder has in place of one. */
export const isFunction = (value: unknown): boolean => typeof value === 'function' || value === '(function)';

/**
 * The settings that spell out what presets and defaults gave a run, so that a later release gives it the same.
 *
 * @param given - The settings that the run was given. Only they have the paths of its modules.
 */
export function resolvedSettings(config: RunConfig, given: Readonly<Settings> = {}): Settings {
  const { minutes, stopAtReturn, stopAtPlateau, seed, episodes, actions, selfPlay, curriculum } = config;
  // Those of a search follow the machine and change no result.
  const workers = config.searches ? undefined : config.workers;
  const steps = config.steps === NO_STEP_LIMIT ? undefined : config.steps;
  const algorithm = namesModule('algorithm', given.algorithm) ? given.algorithm : config.algorithm;
  const options = Object.entries(config.options).filter(
    ([key, value]) => !isFunction(value) && !namesModule(key, given[key]),
  );
  const run = defined({
    algorithm,
    steps,
    minutes,
    stopAtReturn,
    stopAtPlateau,
    seed,
    episodes,
    actions,
    workers,
    selfPlay,
    curriculum,
  });
  return { ...given, ...run, ...Object.fromEntries(options) };
}

/** What a new run records about itself. Paths start from its folder. */
export function planOf(directory: string, config: RunConfig, envName: string, asked: Settings): RunPlan {
  const { algorithm, ...others } = asked;
  const settings = Object.fromEntries(Object.entries(others).filter(([key]) => !IN_PLAN.includes(key)));
  const named = { ...(namesModule('algorithm', algorithm) && { algorithm }), ...settings };
  const portable = mapModules(named, (path) => referenceFrom(directory, path));
  return {
    config,
    env: referenceFrom(directory, envName),
    settings: mapDataPaths(portable, (path) => relative(directory, path)),
  };
}

/** A plan's settings, spelled out and with its paths resolved. Whether the user has chosen their code is still to be checked. */
export function recordedSettings(directory: string, { config, settings }: RunPlan): Settings {
  const fromFolder = (path: string): string => resolve(directory, path);
  return mapDataPaths(mapModules(resolvedSettings(config, settings), fromFolder), fromFolder);
}
