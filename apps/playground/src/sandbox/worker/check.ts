import { checkEnv, type EnvDefinition } from '@rl/envs';
import type { Check } from '../types.js';
import { problemIn } from './problem.js';

/** What `rl check-env` says of a game. */
export async function checkGame(env: EnvDefinition): Promise<Check> {
  const { errors, warnings, steps, episodes, returnMean } = await checkEnv(env);
  return {
    facts: {
      id: env.id,
      observation: String(env.observation),
      action: String(env.action),
      maxSteps: env.maxSteps,
      players: env.rules?.players,
      groups: env.agents && Object.keys(env.agents),
    },
    errors: errors.map(problemIn),
    warnings: warnings.map(problemIn),
    randomPlay: steps > 0 ? { steps, episodes, returnMean: returnMean ?? undefined } : undefined,
  };
}
