import { UsageError } from '@rl/tensor';
import { unknownName } from '@rl/tensor/internal';
import { configure, defaultsOf, type ActionKind, type Algorithm, type Preset, type Recipe } from './algorithm.js';
import { PPO } from './algorithms/ppo.js';
import { SAC } from './algorithms/sac.js';

export const RECIPES = [PPO, SAC] as readonly Recipe[];

/** What is known about an algorithm without running it. */
export interface AlgorithmListing {
  readonly name: string;
  readonly description: string;
  readonly actions: readonly ActionKind[];
  /** The default length of a run. */
  readonly steps: number;
  readonly defaults: Readonly<Record<string, unknown>>;
  /** What replaces the defaults for an environment, by its id. */
  readonly presets: Readonly<Record<string, Preset>>;
}

/** Every algorithm. */
export const ALGORITHMS: readonly AlgorithmListing[] = RECIPES.map((recipe) => {
  const { name, description, actions, steps, presets } = recipe;
  return {
    name,
    description,
    actions,
    steps,
    defaults: defaultsOf(recipe),
    presets: presets as AlgorithmListing['presets'],
  };
});

export function recipeOf(name: string): Recipe {
  const recipe = RECIPES.find((candidate) => candidate.name === name);
  if (recipe) return recipe;
  throw new UsageError(
    unknownName(
      'algorithm',
      String(name),
      RECIPES.map((known) => known.name),
    ),
  );
}

/** An algorithm by its name, as in a config file. An unknown name or option is refused with the nearest match. */
export function algorithmNamed(name: string, options: Readonly<Record<string, unknown>> = {}): Algorithm {
  return configure(recipeOf(name), options);
}
