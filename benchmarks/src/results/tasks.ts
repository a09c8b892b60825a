import { ALGORITHMS, type AlgorithmListing } from '@rl/trainers';
import { BUILT_IN_ENVS } from '@rl/envs';

/** One preset to train. */
export interface Task {
  readonly algorithm: string;
  readonly env: string;
  readonly offline: boolean;
  readonly needsAgents: boolean;
  /** Changes whenever the preset or a default does, so that older runs are not taken for this task's. */
  readonly settings: string;
}

export const PETTING_ZOO = 'pettingzoo:';

export function taskOf({ name, offline, needsAgents, defaults, presets }: AlgorithmListing, env: string): Task {
  const settings = JSON.stringify([defaults, presets[env.replace(PETTING_ZOO, '')]]);
  return { algorithm: name, env, offline, needsAgents, settings };
}

/** Every preset for a built-in environment or for mpe2's, grouped by environment. */
export const TASKS: readonly Task[] = [
  ...BUILT_IN_ENVS.map(({ id }) => id),
  `${PETTING_ZOO}mpe2.simple_spread_v4`,
].flatMap((env) => {
  const id = env.replace(PETTING_ZOO, '');
  return ALGORITHMS.filter(({ presets }) => id in presets).map((listing) => taskOf(listing, env));
});
