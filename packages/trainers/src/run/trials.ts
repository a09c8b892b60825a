import { evaluate, randomPolicy, type Evaluation, type Policy } from '@rl/collectors';
import { mean } from '@rl/collectors/internal';
import type { EnvDefinition } from '@rl/envs';
import { copyOfDefinition } from '@rl/envs/internal';
import type { Rng } from '@rl/tensor';

/* Episodes that a run plays to decide something. They are neither learned from nor part of its evaluation. */

/** How much to play. */
export interface TrialOptions {
  readonly env: EnvDefinition;
  /** The most episodes. */
  readonly episodes: number;
  /** The steps that the run has trained for. Its trials take a small share of that. */
  readonly trainedSteps: number;
  /** The usual length of an episode, or 0 if that is unknown. */
  readonly usualLength: number;
  readonly rng: Rng;
  readonly signal?: AbortSignal;
}

/** The episodes of the first round, which shows how long they are. */
const FIRST_EPISODES = 10;
const RANDOM_EPISODES = 100;
/** The steps that one policy's episodes should take: a share of the training, or what any environment can spare. */
const BUDGET = { share: 0.1, least: 20_000 };
/** Where there is no time limit, a policy that is stuck needs one: a multiple of the usual length, within these bounds. */
const TIME_LIMIT = { lengths: 3, least: 1000, most: 1_000_000 };

/** The standard error of the mean of some values; 0 for one. */
export function standardError(values: readonly number[]): number {
  const average = mean(values);
  return Math.sqrt(mean(values.map((x) => (x - average) ** 2)) / Math.max(values.length - 1, 1));
}

/** The returns of all rounds, in order. */
export const allReturns = (rounds: readonly Evaluation[]): number[] => rounds.flatMap(({ returns }) => returns);

/**
 * Lets each policy play from the same seeds: a few episodes, and then as many more as the budget allows. Gives each
 * policy's rounds.
 *
 * @param isDecided - Whether the first round is enough.
 */
export async function playTrials(
  policies: readonly Policy[],
  { env: given, episodes, trainedSteps, usualLength, rng, signal }: TrialOptions,
  isDecided: (first: readonly Evaluation[]) => boolean = () => false,
): Promise<Evaluation[][]> {
  const timeLimit = Math.min(Math.max(Math.ceil(TIME_LIMIT.lengths * usualLength), TIME_LIMIT.least), TIME_LIMIT.most);
  const env = given.maxSteps === undefined ? { ...copyOfDefinition(given), maxSteps: timeLimit } : given;
  const playRound = async (round: number, count: number): Promise<Evaluation[]> => {
    const results = [];
    for (const policy of policies)
      results.push(await evaluate({ env, policy, episodes: count, rng: rng.split('round', round), signal }));
    return results;
  };
  const played = Math.min(episodes, FIRST_EPISODES);
  const first = await playRound(0, played);
  const budget = Math.max(BUDGET.least, BUDGET.share * trainedSteps);
  const affordable = Math.floor(budget / mean(first.map(({ lengthMean }) => lengthMean)));
  const more = Math.min(episodes, affordable) - played;
  const second = more > 0 && !isDecided(first) ? await playRound(1, more) : undefined;
  return first.map((round, i) => (second ? [round, second[i]] : [round]));
}

/** The returns of some episodes of random play, before a run has trained. */
export async function randomReturns(env: EnvDefinition, rng: Rng, signal?: AbortSignal): Promise<number[]> {
  const options = { env, episodes: RANDOM_EPISODES, trainedSteps: 0, usualLength: 0, rng, signal };
  const [rounds] = await playTrials([randomPolicy(env.action)], options);
  return allReturns(rounds);
}
