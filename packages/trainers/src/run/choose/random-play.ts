import { collector, randomPolicy, type Collected, type Episode } from '@rl/collectors';
import { asTask, letEventsRun, unlessAborted } from '@rl/collectors/internal';
import type { EnvDefinition } from '@rl/envs';
import type { Rng, TensorDict } from '@rl/tensor';
import { observedNumbers } from './work.js';

/** A short look at an environment. */
export interface RandomPlay {
  /** `[envs, time]` */
  readonly steps: TensorDict<Collected>;
  /** Those that ended. */
  readonly episodes: readonly Episode[];
}

const ENVS = 8;
/** The look ends with whichever comes first: so many steps, or so many observed numbers. */
const MOST = { steps: 16_384, numbers: 2 ** 23 };
const LEAST_STEPS_PER_ENV = 4;

/** Plays at random, for a number of steps that follows from the specs alone, and is at most about `mostSteps`. */
export async function playAtRandom(
  env: EnvDefinition,
  rng: Rng,
  signal?: AbortSignal,
  mostSteps = MOST.steps,
): Promise<RandomPlay> {
  const total = Math.min(mostSteps, MOST.steps, MOST.numbers / observedNumbers(env));
  const stepsPerEnv = Math.max(Math.floor(total / ENVS), LEAST_STEPS_PER_ENV);
  const play = async (): Promise<RandomPlay> => {
    await using source = collector({ env, policy: randomPolicy(env.action), envs: ENVS, stepsPerEnv, rng });
    const steps = await source.nextBatch();
    await letEventsRun();
    return { steps, episodes: source.takeEpisodes() };
  };
  return unlessAborted(asTask(play), signal);
}
