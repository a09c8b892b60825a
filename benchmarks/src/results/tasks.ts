import { ALGORITHMS } from '@rl/trainers';
import { BUILT_IN_ENVS } from '@rl/envs';

/** One preset to train. */
export interface Task {
  readonly algorithm: string;
  readonly env: string;
  readonly offline: boolean;
  /** Changes whenever the preset or a default does, so that older runs are not taken for this task's. */
  readonly settings: string;
}

/** Every preset for a built-in environment, grouped by environment. */
export const TASKS: readonly Task[] = BUILT_IN_ENVS.flatMap(({ id: env }) =>
  ALGORITHMS.filter(({ presets }) => env in presets).map(({ name, offline, defaults, presets }) => {
    return { algorithm: name, env, offline, settings: JSON.stringify([defaults, presets[env]]) };
  }),
);
