import type { Baseline } from './baseline.js';
import type { Finding } from './finding.js';
import type { Finished } from './finished.js';
import { short } from './wording.js';

/** A reward is rare if at most this share of random episodes have another return than the commonest. */
const RARE = 0.25;

function advice({ config, searches }: Finished): string {
  const bonus = config.options.novelty || searches ? '' : ', or set novelty: 1, which rewards trying new things';
  return `Also reward steps towards the goal, or start some episodes near it${bonus}.`;
}

/** For a run that is no better than random play: whether that hardly ever finds a reward. */
export function rareReward(run: Finished, { returns }: Baseline): Finding | undefined {
  const commonest = returns.toSorted((a, b) => a - b)[returns.length >> 1];
  const usual = returns.filter((value) => value === commonest).length;
  // A player who mostly wins by chance has found the reward.
  const isBest = usual < returns.length && returns.every((value) => value <= commonest);
  if (isBest || usual < (1 - RARE) * returns.length) return undefined;
  const message =
    `No reward was found to learn from: random play almost always gets the same return (${short(commonest)}, in ${usual} of ` +
    `${returns.length} episodes). ${advice(run)}`;
  return { kind: 'no-reward', message };
}

/** For a run that beats random play: whether it only waits for the time limit, though there is more to be had. */
export function missedReward(run: Finished, { returns }: Baseline): Finding | undefined {
  const { score, env } = run;
  const best = Math.max(...returns);
  const waits = score.episodes > 1 && score.returnStd === 0 && score.lengthMean === env.maxSteps;
  if (!waits || score.returnMean > 0 || best <= score.returnMean || score.groupReturns) return undefined;
  const message =
    `The policy avoids penalties, but has not found the reward: it gets ${short(score.returnMean)} in every episode, while random ` +
    `play once got ${short(best)}. ${advice(run)}`;
  return { kind: 'no-reward', message };
}
