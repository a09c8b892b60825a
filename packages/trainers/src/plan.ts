import { isEnvDefinition, type EnvDefinition } from '@rl/envs';
import { checkTimeout, hasWorkers, packEnv } from '@rl/envs/internal';
import { UsageError } from '@rl/tensor';
import { checkCount, checkNumber } from '@rl/tensor/internal';
import { actionKindOf, configure, defaultsOf, type Algorithm, type Recipe } from './algorithm.js';
import { recipeOf, RECIPES } from './catalog.js';
import { maskSpecOf } from './masks.js';
import { checkRecorded, type Recorded } from './recorded.js';
import type { RunConfig } from './summary.js';

/** What decides a run. */
export interface RunRequest {
  readonly algorithm: Algorithm;
  readonly env: EnvDefinition;
  /** What an offline algorithm learns from. `env` then gives the specs and serves the evaluation. */
  readonly dataset?: Recorded;
  /** Steps over all environments, in whole batches; offline, updates. Default: the preset's, or else the algorithm's. */
  readonly steps?: number;
  /** Every random draw of the run derives from it. Default 0. */
  readonly seed?: number;
  /** The deterministic episodes of the final evaluation. Default 100. */
  readonly episodes?: number;
  /**
   * The threads that step the environments, which then need a `source`. Each takes whole environments, so at most the
   * option `envs` are used, and the weights do not depend on their number. Default 0: this thread does it. IMPALA's
   * workers instead run free with `envs` each, and default to 2 for an environment that has a `source`, where there are workers.
   */
  readonly workers?: number;
  /** The seconds that a worker may take over one step before it counts as hung. Default 60. */
  readonly workerTimeout?: number;
}

function checkActions(recipe: Recipe, { action }: EnvDefinition): void {
  const kind = actionKindOf(action);
  const able = RECIPES.filter(({ actions }) => kind !== undefined && actions.includes(kind));
  if (able.includes(recipe)) return;
  const alike = able.filter(({ offline }) => offline === recipe.offline);
  const advice =
    able.length > 0
      ? `These can: ${alike.map(({ name }) => name).join(', ')}.`
      : 'None can: use categorical(n) for a choice, or bounded({ shape, low, high }) for float32 amounts.';
  throw new UsageError(`${recipe.name} cannot take the action space ${action}. ${advice}`);
}

function checkDataset({ name, offline }: Recipe, env: EnvDefinition, dataset: Recorded | undefined): void {
  if (offline && !dataset)
    throw new UsageError(
      `${name} learns from recorded steps, so it needs a dataset (--dataset). "rl record" makes one.`,
    );
  if (!dataset) return;
  const able = RECIPES.filter((recipe) => recipe.offline).map((recipe) => recipe.name);
  if (!offline)
    throw new UsageError(`${name} collects its own steps and takes no dataset. These do: ${able.join(', ')}.`);
  checkRecorded(dataset, env);
}

const FREE_RUNNING_WORKERS = 2;

function workersOf({ name, offline, freeRunning }: Recipe, request: RunRequest, envs: unknown): number {
  const {
    env,
    workers = freeRunning && env.source && hasWorkers() ? FREE_RUNNING_WORKERS : 0,
    workerTimeout,
  } = request;
  checkTimeout('train', workerTimeout);
  if (checkNumber('train', 'workers', workers, { min: 0, integer: true }) === 0) {
    if (workerTimeout !== undefined) throw new UsageError('train: workerTimeout has no effect without workers.');
    return 0;
  }
  if (offline) throw new UsageError(`${name} collects no steps, so it has no use for workers.`);
  packEnv('train', env);
  return freeRunning ? workers : Math.min(workers, envs as number);
}

/** Settles every option of a run: the given ones, over the environment's preset, over the algorithm's defaults. */
export function planRun(request: RunRequest): RunConfig {
  const { algorithm, env, dataset, steps, seed = 0, episodes = 100 } = request;
  if (typeof algorithm !== 'object' || algorithm === null)
    throw new UsageError('train: give an algorithm, such as ppo().');
  if (!isEnvDefinition(env)) throw new UsageError('train: env must come from defineEnv() or builtInEnv().');
  const recipe = recipeOf(algorithm.name);
  const { options } = configure(recipe, algorithm.options);
  checkActions(recipe, env);
  maskSpecOf(env);
  checkDataset(recipe, env, dataset);
  const preset = Object.entries(recipe.presets).find(([id]) => id === env.id)?.[1];
  const settled: RunConfig['options'] = {
    ...defaultsOf(recipe),
    ...preset?.options,
    ...recipe.implied?.(options),
    ...options,
  };
  return {
    algorithm: recipe.name,
    steps: checkCount('train', 'steps', steps ?? preset?.steps ?? recipe.steps),
    seed: checkNumber('train', 'seed', seed, { min: 0, max: Number.MAX_SAFE_INTEGER, integer: true }),
    episodes: checkCount('train', 'episodes', episodes),
    workers: workersOf(recipe, request, settled.envs),
    options: settled,
  };
}
