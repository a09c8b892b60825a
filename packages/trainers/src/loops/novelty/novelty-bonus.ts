import type { Collected } from '@rl/collectors';
import { TypicalReward } from '@rl/envs/internal';
import type { LossResult } from '@rl/objectives';
import type { AsArrays } from '@rl/runtime';
import { ndarray, zeros, type NdArray, type State, type Stateful } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import type { Group } from '../../agents/group.js';
import { presence } from '../../agents/presence.js';
import type { LoopOptions } from '../../algorithm/options.js';
import { ObservationHasher, scramble } from './observation-hasher.js';
import { VisitCounts } from './visit-counts.js';

/** What suits a loop: the bonus of a new state at weight 1, beside its normalised rewards, and the default half-life. */
export interface NoveltyScale {
  readonly size: number;
  readonly halfLife: number;
}

type Options = Pick<LoopOptions<'on-policy'>, 'novelty' | 'gamma' | 'normalizeReward'>;

/** This many steps fade the bonus as much as one episode that scores, so it also ends where none ever does. */
const STEPS_PER_SCORE = 4000;
/** About as many steps count in the recent mean of the novelty. */
const RECENT_STEPS = 4096;
const LONGEST_HORIZON = 1000;
/** It stands for a state among the visits, so that an episode scores only once. */
const SCORED = 0x5c07ed;

/**
 * A reward for reaching states that few episodes have reached: 1/√n, where n counts those episodes, and only on an
 * episode's first visit (Strehl and Littman 2008; Zhang et al. 2021). It is never negative, so no agent gains by dying.
 * An ending that the game favours pays what going on would have, so no agent loses by winning.
 *
 * The bonus halves each time that `halfLife` episodes have scored: by default 1,000 on-policy, and 100 off-policy.
 */
export class NoveltyBonus implements Stateful {
  private readonly hasher: ObservationHasher;
  private readonly visits = new VisitCounts();
  private readonly typicalReward = new TypicalReward();
  private readonly initialWeight: number;
  private readonly halfLife: number;
  private readonly horizon: number;
  /** The steps that did not terminate, and the sum of their rewards. */
  private steps = 0;
  private rewardSum = 0;
  /** The episodes that reached a goal, or a positive reward above the mean. */
  private scores = 0;
  private recentNovelty = 0;

  /** A group's bonus as a part of the run, if the options ask for one. */
  static of(group: Group, options: Options, scale: NoveltyScale): NoveltyBonus | undefined {
    return options.novelty === null ? undefined : group.parts.keep('novelty', new NoveltyBonus(group, options, scale));
  }

  private constructor(
    private readonly group: Group,
    private readonly options: Options,
    scale: NoveltyScale,
  ) {
    const { novelty, gamma } = options;
    const { weight = 1, halfLife = scale.halfLife } = typeof novelty === 'number' ? { weight: novelty } : novelty!;
    this.initialWeight = weight * scale.size;
    this.halfLife = halfLife;
    this.horizon = Math.min(1 / (1 - gamma), LONGEST_HORIZON);
    this.hasher = new ObservationHasher(group.observation);
  }

  /** What a novelty of 1 is worth now, in the unit of the rewards that the loss gets. */
  get weight(): number {
    const unit = this.options.normalizeReward ? 1 : this.typicalReward.size || 1;
    return unit * this.initialWeight * 2 ** (-(this.scores + this.steps / STEPS_PER_SCORE) / this.halfLife);
  }

  /** Counts the visits of a batch. Returns the novelty of each step, in the shape of the group's rewards. */
  observe({ observation, streamId, episodeId, next }: Collected): NdArray<'float32'> {
    const { group, visits } = this;
    const reward = group.name === undefined ? next.reward : next.agentReward![group.name];
    const ownEndings = group.name === undefined ? undefined : next.agentTerminated?.[group.name];
    const acted = presence(group, observation)?.data;
    const stays = presence(group, next.observation)?.data;
    const states = this.hasher.hash(group.pick(next.observation), reward.data.length, stays);
    const novelty = zeros(reward.shape);
    for (let row = 0; row < states.length; row++) {
      if (acted?.[row] === 0) continue;
      const step = Math.floor(row / group.count);
      const agent = streamId.data[step] * group.count + (row % group.count);
      const episode = scramble(scramble(agent + 1) + episodeId.data[step]);
      const value = reward.data[row];
      const isEnding = (ownEndings ? ownEndings.data[row] : next.terminated.data[step]) !== 0;
      if (!isEnding) {
        this.steps++;
        this.rewardSum += value;
        const count = stays?.[row] === 0 ? 0 : visits.visit(episode, states[row]);
        if (count > 0) novelty.data[row] = 1 / Math.sqrt(count);
        this.recentNovelty += (novelty.data[row] - this.recentNovelty) / Math.min(this.steps, RECENT_STEPS);
      }
      const usual = this.rewardSum / Math.max(this.steps, 1);
      // Where steps cost, any ending that costs no more is a goal. Elsewhere it must pay more than going on would.
      const isGoal = isEnding && (usual < 0 ? value >= usual : value > usual * this.horizon);
      if (isGoal) novelty.data[row] = this.recentNovelty * this.horizon;
      if ((isGoal || value > Math.max(usual, 0)) && visits.visit(episode, SCORED) > 0) this.scores++;
    }
    if (!this.options.normalizeReward) {
      const earned = acted ? ndarray(reward.data.filter((_, row) => acted[row])) : reward;
      this.typicalReward.add({ streamId, next: { reward: earned, terminated: next.terminated } });
    }
    return novelty;
  }

  /**
   * A copy of `next` with the bonus in the group's rewards.
   *
   * @param unit - What those rewards will still be divided by.
   */
  addTo<Next extends Pick<Collected['next'], 'reward' | 'agentReward'>>(next: Next, novelty: NdArray, unit = 1): Next {
    const { name } = this.group;
    const weight = this.weight * unit;
    const withBonus = (reward: NdArray): NdArray<'float32'> => {
      const sum = zeros(reward.shape);
      // A team's reward is the mean of its agents'.
      const agents = novelty.data.length / reward.data.length;
      for (let at = 0; at < sum.data.length; at++) {
        let total = 0;
        for (let agent = 0; agent < agents; agent++) total += novelty.data[at * agents + agent];
        sum.data[at] = reward.data[at] + (weight * total) / agents;
      }
      return sum;
    };
    const own = name !== undefined && {
      agentReward: { ...next.agentReward, [name]: withBonus(next.agentReward![name]) },
    };
    return { ...next, reward: withBonus(next.reward), ...own };
  }

  /** An update's result with the metric `novelty`: the recent mean of a step's bonus. */
  report(result: AsArrays<LossResult> | undefined): AsArrays<LossResult> | undefined {
    const novelty = ndarray([this.weight * this.recentNovelty], { shape: [] });
    return result && { ...result, metrics: { ...result.metrics, novelty } };
  }

  saveState(): State {
    const { steps, rewardSum, scores, recentNovelty } = this;
    const parts = {
      ranges: this.hasher.saveState(),
      visits: this.visits.saveState(),
      typicalReward: this.typicalReward.saveState(),
    };
    return { steps, rewardSum, scores, recentNovelty, ...parts };
  }

  restoreState(state: State): void {
    const keys = ['steps', 'rewardSum', 'scores', 'recentNovelty', 'ranges', 'visits', 'typicalReward'];
    const saved = new StateReader('the novelty bonus', state, keys);
    this.hasher.restoreState(saved.record('ranges'));
    this.visits.restoreState(saved.record('visits'));
    this.typicalReward.restoreState(saved.record('typicalReward'));
    this.steps = saved.counter('steps');
    this.rewardSum = saved.number('rewardSum');
    this.scores = saved.counter('scores');
    this.recentNovelty = saved.number('recentNovelty', { min: 0 });
  }
}
