import { builtInEnv, type EnvDefinition } from '@rl/envs';

/** A built-in environment without its id, by which a preset would be found. */
export default function withoutPreset({ task }: { task: string }): EnvDefinition {
  return { ...builtInEnv(task), id: undefined };
}
