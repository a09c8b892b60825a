import { collector, randomPolicy } from '@rl/collectors';
import { Rng, type EnvDefinition } from '@rl/envs';
import type { RunRequest } from '@rl/trainers';

/** From this time for a step on, playing takes longer than learning. */
const SLOW_STEP_MS = 0.1;
const MOST_HELPERS = 8;
/** A batch is long enough for a browser's coarse clock. */
const TRIAL = { steps: 64, batches: 10, mostMs: 500 };

/** One quick batch settles it, since the first ones are slowed by compilation, and any may be by other work. */
async function isSlow(env: EnvDefinition): Promise<boolean> {
  await using play = collector({ env, policy: randomPolicy(env.action), stepsPerEnv: TRIAL.steps, rng: new Rng(0) });
  const deadline = performance.now() + TRIAL.mostMs;
  for (let batch = 0; batch < TRIAL.batches && performance.now() < deadline; batch++) {
    const start = performance.now();
    await play.nextBatch();
    if (performance.now() - start < TRIAL.steps * SLOW_STEP_MS) return false;
  }
  return true;
}

/**
 * The `workers` of a run whose game is slow enough to gain from them. They change no weight, so the clock may decide.
 * Any other run keeps the default: a worker for each core if it searches, and otherwise none.
 */
export async function helpersFor({ env, algorithm }: RunRequest): Promise<number | undefined> {
  const { loop, supports } = algorithm.factory.definition;
  const cores = navigator.hardwareConcurrency;
  // An off-policy run takes too few steps between two updates, and asynchronous workers would change the weights.
  if (cores < 2 || loop !== 'on-policy' || supports.policyLag) return undefined;
  return (await isSlow(env)) ? Math.min(cores, MOST_HELPERS) : undefined;
}
