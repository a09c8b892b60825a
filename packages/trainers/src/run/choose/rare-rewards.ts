import { mean } from '@rl/collectors/internal';
import type { NdArray } from '@rl/tensor';
import type { RandomPlay } from './random-play.js';

/** The option `novelty` for a game with rare rewards. */
export const RARE_REWARD_NOVELTY = 1;

/** What happens less often than once in this many steps is rare. Episodes may be of any length, so steps are counted. */
const RARE = 700;
/** The share of the rewards that must be equal for them to tell nothing. */
const NEARLY_ALL = 0.9;
/** A cost that depends on where the agent is resembles that of the step before by more than this. */
const GUIDING_CORRELATION = 0.5;

/** The most frequent value, and its share. */
function commonest(values: readonly number[]): { value: number; share: number } {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const [value, count] = [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [0, 0]);
  return { value, share: count / values.length };
}

/** The correlation of each value with the one `lag` places before it. */
function autocorrelation(values: readonly number[], lag: number): number {
  const centre = mean(values);
  const centred = values.map((value) => value - centre);
  return mean(centred.slice(lag).map((value, i) => value * centred[i])) / mean(centred.map((value) => value ** 2));
}

/** @param reward - `[envs, time, 1]`, or a group's `[envs, time, agents, 1]`. */
function evidence(reward: NdArray, terminated: NdArray): string | undefined {
  const steps = terminated.data.length;
  const agents = reward.data.length / steps;
  const rewards = Array.from(reward.data);
  const endings = rewards.filter((_, at) => terminated.data[Math.floor(at / agents)]);
  const ordinary = rewards.filter((_, at) => !terminated.data[Math.floor(at / agents)]);
  const isRare = ({ length }: readonly number[]): boolean => length * RARE < rewards.length;
  const usual = commonest(ordinary);
  const isFlat = usual.share >= NEARLY_ALL;
  const pays = (value: number): boolean => value > (isFlat ? Math.max(usual.value, 0) : 0);
  // Where each step costs, an ending that costs no more is a goal.
  const isGoal = (value: number): boolean => pays(value) || (isFlat && usual.value < 0 && value >= usual.value);
  const scores = [...ordinary.filter(pays), ...endings.filter(isGoal)];
  if (!isRare(scores)) return undefined;
  const times = scores.length === 1 ? 'once' : `${scores.length} times`;
  const scored = `Random play ${scores.length === 0 ? 'never scored' : `scored only ${times}`} in ${steps.toLocaleString('en-US')} steps`;
  if (isFlat) {
    // Endings teach something if they cut off a reward for staying alive, or if some are worse than others.
    const endingsTeach = !isRare(endings) && (usual.value > 0 || commonest(endings).share < NEARLY_ALL);
    return endingsTeach ? undefined : `${scored}.`;
  }
  if (!isRare(endings) || autocorrelation(ordinary, agents) > GUIDING_CORRELATION) return undefined;
  return `${scored}, and its costs do not show the way.`;
}

/** A sentence of evidence if random play finds almost nothing to learn from. With many agents, no group may. */
export function rareRewards({ steps }: RandomPlay): string | undefined {
  if (steps.size < RARE) return undefined;
  const { reward, agentReward, terminated } = steps.fields.next;
  const sentences = (agentReward ? Object.values(agentReward) : [reward]).map((own) => evidence(own, terminated));
  return sentences.every(Boolean) ? sentences[0] : undefined;
}
