import { Rng, type EnvDefinition } from '@rl/envs';
import { randomPolicy } from '../random-policy.js';
import { recordReplay } from './record-replay.js';

const LIMITS = { maxSteps: 200, maxSeconds: 0.2 };

/** Why an environment's drawing fails in a short episode of random play, if it does. That does not hinder training. */
export async function drawingProblem(env: EnvDefinition): Promise<string | undefined> {
  const { steps } = await recordReplay({ env, policy: randomPolicy(env.action), rng: new Rng(0), ...LIMITS });
  return steps.at(-1)!.problem;
}
