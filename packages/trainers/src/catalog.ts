import { UsageError } from '@rl/tensor';
import { unknownName } from '@rl/tensor/internal';
import { configure, defaultsOf, type ActionKind, type Algorithm, type Preset, type Recipe } from './algorithm.js';
import { A2C, REINFORCE } from './algorithms/a2c.js';
import { BC } from './algorithms/bc.js';
import { C51, RAINBOW } from './algorithms/c51.js';
import { CQL } from './algorithms/cql.js';
import { CROSSQ } from './algorithms/crossq.js';
import { DISCRETE_CQL, DQN } from './algorithms/dqn.js';
import { IMPALA } from './algorithms/impala.js';
import { IQL } from './algorithms/iql.js';
import { IPPO, MADDPG, MAPPO, QMIX, VDN } from './algorithms/many-agents.js';
import { PPO } from './algorithms/ppo.js';
import { DISCRETE_SAC, REDQ, SAC } from './algorithms/sac.js';
import { DDPG, TD3, TD3_BC } from './algorithms/td3.js';

export const RECIPES = [
  ...[PPO, A2C, REINFORCE, IMPALA],
  ...[DQN, C51, RAINBOW, DISCRETE_SAC],
  ...[SAC, TD3, DDPG, REDQ, CROSSQ],
  ...[MAPPO, IPPO, MADDPG, QMIX, VDN],
  ...[CQL, DISCRETE_CQL, IQL, TD3_BC, BC],
] as readonly Recipe[];

/** What is known about an algorithm without running it. */
export interface AlgorithmListing {
  readonly name: string;
  readonly description: string;
  readonly actions: readonly ActionKind[];
  /** Whether it learns from a dataset. Its steps are then updates. */
  readonly offline: boolean;
  /** Whether it is only for environments with many agents. Every algorithm that is not offline can train those. */
  readonly needsAgents: boolean;
  /** The default length of a run. */
  readonly steps: number;
  readonly defaults: Readonly<Record<string, unknown>>;
  /** What replaces the defaults for an environment, by its id. */
  readonly presets: Readonly<Record<string, Preset>>;
}

/** Every algorithm. */
export const ALGORITHMS: readonly AlgorithmListing[] = RECIPES.map((recipe) => {
  const { name, description, actions, offline = false, needsAgents = false, steps, presets } = recipe;
  return {
    name,
    description,
    actions,
    offline,
    needsAgents,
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
