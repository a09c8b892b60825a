import { isEnvDefinition, type EnvDefinition } from '@rl/envs';
import { UsageError } from '@rl/tensor';
import { checkCount, checkNumber } from '@rl/tensor/internal';
import { actionKindOf, configure, defaultsOf, type Algorithm, type Recipe } from './algorithm.js';
import { recipeOf, RECIPES } from './catalog.js';
import type { RunConfig } from './summary.js';

/** What decides a run. */
export interface RunRequest {
  readonly algorithm: Algorithm;
  readonly env: EnvDefinition;
  /** Steps over all environments, rounded up to whole batches. Default: the preset's, or else the algorithm's. */
  readonly steps?: number;
  /** Every random draw of the run derives from it. Default 0. */
  readonly seed?: number;
  /** The deterministic episodes of the final evaluation. Default 100. */
  readonly episodes?: number;
}

function checkActions(recipe: Recipe, { action }: EnvDefinition): void {
  const kind = actionKindOf(action);
  const able = RECIPES.filter(({ actions }) => kind !== undefined && actions.includes(kind));
  if (able.includes(recipe)) return;
  const advice =
    able.length > 0
      ? `These can: ${able.map(({ name }) => name).join(', ')}.`
      : 'None can: use categorical(n) for a choice, or bounded({ shape, low, high }) for float32 amounts.';
  throw new UsageError(`${recipe.name} cannot take the action space ${action}. ${advice}`);
}

/** Settles every option of a run: the given ones, over the environment's preset, over the algorithm's defaults. */
export function planRun({ algorithm, env, steps, seed = 0, episodes = 100 }: RunRequest): RunConfig {
  if (typeof algorithm !== 'object' || algorithm === null)
    throw new UsageError('train: give an algorithm, such as ppo().');
  if (!isEnvDefinition(env)) throw new UsageError('train: env must come from defineEnv() or builtInEnv().');
  const recipe = recipeOf(algorithm.name);
  const { options } = configure(recipe, algorithm.options);
  checkActions(recipe, env);
  if (options.network && (options.hidden || options.activation)) {
    throw new UsageError(
      `${recipe.name}: hidden and activation shape the built-in MLP, which network replaces. Remove them.`,
    );
  }
  const preset = Object.entries(recipe.presets).find(([id]) => id === env.id)?.[1];
  return {
    algorithm: recipe.name,
    steps: checkCount('train', 'steps', steps ?? preset?.steps ?? recipe.steps),
    seed: checkNumber('train', 'seed', seed, { min: 0, max: Number.MAX_SAFE_INTEGER, integer: true }),
    episodes: checkCount('train', 'episodes', episodes),
    options: { ...defaultsOf(recipe), ...preset?.options, ...options },
  };
}
