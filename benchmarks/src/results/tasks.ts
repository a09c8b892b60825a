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

const tasksOf = (algorithms: typeof ALGORITHMS): Task[] =>
  BUILT_IN_ENVS.flatMap(({ id: env }) =>
    algorithms
      .filter(({ presets }) => env in presets)
      .map(({ name, offline, defaults, presets }) => {
        return { algorithm: name, env, offline, settings: JSON.stringify([defaults, presets[env]]) };
      }),
  );

/** Every preset for a built-in environment with one agent, grouped by environment. */
export const TASKS: readonly Task[] = tasksOf(ALGORITHMS.filter(({ needsAgents }) => !needsAgents));

/** Those for many agents, whose returns mean little without a yardstick. */
export const AGENT_TASKS: readonly Task[] = tasksOf(ALGORITHMS.filter(({ needsAgents }) => needsAgents));
