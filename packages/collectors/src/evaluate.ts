import { asyncBatchEnv, type EnvDefinition } from '@rl/envs';
import { mapGroups } from '@rl/envs/internal';
import { UsageError, type Rng, type Spec } from '@rl/tensor';
import { checkCount, checkOptions, checkRng } from '@rl/tensor/internal';
import { Actor, checkEnvOption, checkPolicy } from './actor.js';
import { GroupSums, type GroupReturns } from './group-returns.js';
import type { Policy } from './policy.js';

/** Options of {@link evaluate}. */
export interface EvaluateOptions<O extends Spec, A extends Spec, Out> {
  readonly env: EnvDefinition<O, A>;
  readonly policy: Policy<NoInfer<O>, Out>;
  /** How many episodes to play. */
  readonly episodes: number;
  /** Only split, never drawn from: the same generator gives the same starting states on every call. */
  readonly rng: Rng;
  /** How many instances step together. Default 1. */
  readonly envs?: number;
  /** Checked after each step that had to be waited for. The call then rejects with its reason. */
  readonly signal?: AbortSignal;
}

/** What {@link evaluate} measured. Returns are not discounted. */
export interface Evaluation {
  readonly returnMean: number;
  /** Only with many agents, where `returnMean` is the mean over all of them: that over each group. */
  readonly groupReturns?: GroupReturns;
  /** The standard deviation of `returns`, dividing by their number; 0 for one episode. */
  readonly returnStd: number;
  readonly lengthMean: number;
  readonly episodes: number;
  /** Episode k is played by environment k modulo `envs`. */
  readonly returns: readonly number[];
}

/** In an environment without a time limit, an episode of this many steps is taken to be endless. */
const ENDLESS_STEPS = 1_000_000;

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value) / values.length;

/**
 * Plays whole episodes in new instances of an environment. Each instance has its share of the episodes fixed
 * beforehand, since taking the first ones to finish would favour short episodes. Without `maxSteps`, an episode that
 * reaches a million steps is an error.
 */
export async function evaluate<O extends Spec, A extends Spec, Out>(
  options: EvaluateOptions<O, A, Out>,
): Promise<Evaluation> {
  checkOptions('evaluate', options, ['env', 'policy', 'episodes', 'rng', 'envs', 'signal']);
  const { env, policy, rng } = options;
  const episodes = checkCount('evaluate', 'episodes', options.episodes);
  const size = checkCount('evaluate', 'envs', options.envs ?? 1);
  const returns = new Array<number>(episodes).fill(0);
  const lengths = new Array<number>(episodes).fill(0);
  checkPolicy('evaluate', policy, checkEnvOption('evaluate', env).action);
  const envs = await asyncBatchEnv(env, { size, rng: checkRng('evaluate', rng) });
  const { outcome, position } = envs;
  const groups = env.agents && new GroupSums(envs);
  const byGroup: GroupReturns[] = [];
  try {
    const actor = new Actor(envs, policy.output, rng);
    for (let remaining = episodes, policySteps = 0; remaining > 0; policySteps += size) {
      const resetting = envs.resetFinished();
      if (resetting) await resetting;
      const stepping = actor.step(policy, policySteps);
      if (stepping) {
        await stepping;
        options.signal?.throwIfAborted();
      }
      for (let row = 0; row < size; row++) {
        const episode = position.episodeId.data[row] * size + row;
        if (episode >= episodes) continue;
        returns[episode] += outcome.reward.data[row];
        lengths[episode]++;
        groups?.add(row);
        if (outcome.done.data[row] === 1) {
          remaining--;
          if (groups) byGroup[episode] = groups.take(row);
        } else if (lengths[episode] >= ENDLESS_STEPS && env.maxSteps === undefined) {
          throw new UsageError(
            `evaluate: an episode of environment ${row} has not ended after ${ENDLESS_STEPS} steps. ` +
              'Give the environment a time limit with maxSteps.',
          );
        }
      }
    }
  } finally {
    await envs.close();
  }
  const returnMean = mean(returns);
  const returnStd = Math.sqrt(mean(returns.map((value) => (value - returnMean) ** 2)));
  const evaluation = { returnMean, returnStd, lengthMean: mean(lengths), episodes, returns };
  if (!env.agents) return evaluation;
  return { ...evaluation, groupReturns: mapGroups(env.agents, (_, name) => mean(byGroup.map((each) => each[name]))) };
}
