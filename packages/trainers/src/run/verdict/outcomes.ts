import { BUILT_IN_ENVS } from '@rl/envs';
import { sameSpec, type Rng } from '@rl/tensor';
import { hiddenState } from '../choose/hidden-state.js';
import { readHistory } from '../choose/hidden-state/history.js';
import { playAtRandom, type RandomPlay } from '../choose/random-play.js';
import type { Baseline } from './baseline.js';
import type { Finding } from './finding.js';
import type { Finished } from './finished.js';

/* The same observation with different outcomes: by something that the past would tell, or by chance. */

/** The steps of the look, as a share of the run's: for one that failed, and for one that did not. Too few show nothing. */
const LOOK = { failed: 0.25, learned: 0.1, least: 1024 };
/** Chance is blamed if so many steps repeat an earlier one, and their rewards keep this share of the variance. */
const CHANCE = { repeats: 100, share: 0.5 };

const remembers = ({ config, hasSequenceModel }: Finished): boolean => !!(config.options.memory || hasSequenceModel);

/** How this run could get a memory. */
function memoryAdvice({ config: { options } }: Finished): string {
  if (!('memory' in options)) return 'use an algorithm that takes a memory, such as ppo with memory: gru';
  const obstacles = ['gsde', 'hindsight'].filter((key) => options[key]);
  return `give the policy a memory (memory: gru)${obstacles.length > 0 ? ` in place of ${obstacles.join(' and ')}` : ''}`;
}

/** Whether a policy that beats random play may yet be guessing. All built-in tasks but one are known to need no memory. */
function mayBeGuessing(run: Finished): boolean {
  const { env, score } = run;
  const isBuiltIn = BUILT_IN_ENVS.some(
    ({ id, observation }) => id === (env.twinOf ?? env.id) && sameSpec(observation, env.observation),
  );
  return (!isBuiltIn || env.id === 'PendulumNoVel-v1') && !remembers(run) && score.returnStd > 0;
}

/** Compares each reward with the last one for the same observation and action. */
function isMostlyChance({ steps }: RandomPlay): boolean {
  const { rows, situation, reward } = readHistory(steps);
  const lastReward = new Map<number, number>();
  const pairs: [number, number][] = [];
  for (let row = 0; row < rows; row++) {
    const earlier = lastReward.get(situation[row]);
    if (earlier !== undefined) pairs.push([earlier, reward[row]]);
    lastReward.set(situation[row], reward[row]);
  }
  const average = pairs.reduce((sum, [, value]) => sum + value, 0) / pairs.length;
  const variance = pairs.reduce((sum, [, value]) => sum + (value - average) ** 2, 0);
  const within = pairs.reduce((sum, [earlier, value]) => sum + (value - earlier) ** 2 / 2, 0);
  return pairs.length >= CHANCE.repeats && within > CHANCE.share * variance;
}

/** Looks at more random play, if the run was long enough to spare that. */
export async function differingOutcomes(
  run: Finished,
  random: Baseline,
  rng: Rng,
  signal: AbortSignal | undefined,
): Promise<Finding | undefined> {
  const hasFailed = random.lead === 'none';
  const steps = run.steps * (hasFailed ? LOOK.failed : LOOK.learned);
  if (steps < LOOK.least || run.isOffline || run.searches || !(hasFailed || mayBeGuessing(run))) return undefined;
  // An explanation is not worth the result of a finished run, should the environment fail now.
  const play = await playAtRandom(run.env, rng, signal, steps).catch(() => signal?.throwIfAborted());
  if (!play) return undefined;
  const evidence = hiddenState(play);
  if (evidence !== undefined) {
    if (remembers(run)) return undefined;
    const message =
      `The same observation can have different outcomes, and the past would tell them apart. ${evidence} ` +
      `Add what is missing to the observation, or ${memoryAdvice(run)}.`;
    return { kind: 'hidden-state', message };
  }
  if (!hasFailed || !isMostlyChance(play)) return undefined;
  const message =
    'The same observation and action give different rewards, and earlier observations do not tell them apart. ' +
    'If that is not meant to be luck, add what decides the reward to the observation.';
  return { kind: 'chance', message };
}
