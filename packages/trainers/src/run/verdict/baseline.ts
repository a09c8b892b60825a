import { collector, randomPolicy, type Evaluation, type Policy } from '@rl/collectors';
import { mean, unlessAborted } from '@rl/collectors/internal';
import type { EnvDefinition } from '@rl/envs';
import type { Fields, Rng } from '@rl/tensor';
import { leavesOf } from '@rl/tensor/internal';
import type { Score } from '../../policy/score.js';
import { allReturns, playTrials, standardError } from '../trials.js';
import type { Finished } from './finished.js';

/** What random play showed, and how the run's policy compares. */
export interface Baseline {
  readonly returns: readonly number[];
  readonly returnMean: number;
  readonly hasObservationChanged: boolean;
  /** `incomparable` is for rivals, whose returns add up to the same however well they play. */
  readonly lead: 'none' | 'clear' | 'overwhelming' | 'incomparable';
}

/** Leads in standard errors: one that counts as better, and one that a few episodes of random play suffice for. */
const LEAD = { clear: 2, overwhelming: 5 };
const RIVALRY_STEPS = 2000;

/** Whether the policy's return is above that of random play by this many standard errors; with groups, any group's. */
function leads(score: Score, rounds: readonly Evaluation[], errors: number): boolean {
  const returns = allReturns(rounds);
  const margin = errors * Math.hypot(score.returnStd / Math.sqrt(score.episodes), standardError(returns));
  const ofGroup = (name: string): number =>
    mean(rounds.flatMap(({ groupReturns, episodes }) => Array<number>(episodes).fill(groupReturns![name])));
  const gains = score.groupReturns
    ? Object.entries(score.groupReturns).map(([name, value]) => value - ofGroup(name))
    : [score.returnMean - mean(returns)];
  return gains.some((gain) => gain > margin);
}

/** A policy that also notes whether two of its observations ever differed. */
function watching(policy: Policy): Policy & { hasObservationChanged: boolean } {
  let first: number[][] | undefined;
  return {
    output: policy.output,
    hasObservationChanged: false,
    act(input, output) {
      if (!this.hasObservationChanged) {
        const arrays = leavesOf({ observation: input.observation } as Fields).map(([, { data }]) => data);
        first ??= arrays.map((data) => Array.from(data));
        this.hasObservationChanged = arrays.some((data, i) => data.some((value, at) => value !== first![i][at]));
      }
      policy.act(input, output);
    },
  };
}

/** Whether some agent gains in a step of random play in which another loses. */
async function hasRivals(env: EnvDefinition, rng: Rng): Promise<boolean> {
  if (!env.agents) return false;
  await using source = collector({ env, policy: randomPolicy(env.action), stepsPerEnv: 1, rng });
  for (let step = 0; step < RIVALRY_STEPS; step++) {
    const { agentReward } = (await source.nextBatch()).fields.next;
    const rewards = Object.values(agentReward!).flatMap(({ data }) => [...data]);
    if (rewards.some((reward) => reward > 0) && rewards.some((reward) => reward < 0)) return true;
  }
  return false;
}

/** Measures random play, over as few episodes as tell whether the policy is better. */
export async function measureBaseline(
  { env, score, steps }: Finished,
  rng: Rng,
  signal: AbortSignal | undefined,
): Promise<Baseline> {
  const player = watching(randomPolicy(env.action));
  const [rounds] = await playTrials(
    [player],
    { env, episodes: score.episodes, trainedSteps: steps, usualLength: score.lengthMean ?? 0, rng, signal },
    (first) => leads(score, first, LEAD.overwhelming),
  );
  const returns = allReturns(rounds);
  const isFixed = score.returnStd === 0 && returns.every((value) => value === score.returnMean);
  const isZeroSum = isFixed && (await unlessAborted(hasRivals(env, rng.split('rivals')), signal));
  const lead = (['overwhelming', 'clear'] as const).find((size) => leads(score, rounds, LEAD[size])) ?? 'none';
  return {
    returns,
    returnMean: mean(returns),
    hasObservationChanged: player.hasObservationChanged,
    lead: isZeroSum ? 'incomparable' : lead,
  };
}
