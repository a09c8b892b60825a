import type { Episode } from '@rl/collectors';
import type { EasyToHard } from '@rl/envs';
import { DIFFICULTY_RISES, interpolate } from '@rl/envs/internal';
import type { State, Stateful } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';

/** A difficulty is judged by at least this many episodes. */
const FEWEST_EPISODES = 20;
/** The share of them that must succeed. Training episodes explore, so even a policy that has mastered a game loses some. */
const SUCCESS_SHARE = 0.7;
/** Rewards are float32, so a return may fall short of the same sum in the game's own numbers. */
const ROUNDING = 1e-6;

/**
 * Raises the difficulty by a tenth each time that most episodes succeed. Each environment has an equal say, with its
 * latest episodes, and those that it has yet to finish count as failures. The first episodes to end would be no fair
 * sample: in a race to a goal they are all successes.
 */
export class Curriculum implements Stateful {
  private rises = 0;
  /** By stream: whether each of its latest episodes at this difficulty succeeded. */
  private results = new Map<number, boolean[]>();

  constructor(private readonly successReturn: number | EasyToHard) {}

  /** That of the episodes that begin now, from 0 to 1. */
  get difficulty(): number {
    return this.rises / DIFFICULTY_RISES;
  }

  /** Whether the full difficulty has been reached. */
  get isComplete(): boolean {
    return this.rises === DIFFICULTY_RISES;
  }

  /**
   * Takes note of the episodes of one batch. Those that began at a lower difficulty do not count.
   *
   * @param streams - How many environments there are.
   */
  add(episodes: readonly Episode[], streams: number): void {
    if (this.isComplete || episodes.length === 0) return;
    const { results, difficulty, successReturn: given } = this;
    const quota = Math.ceil(FEWEST_EPISODES / streams);
    const wanted = typeof given === 'number' ? given : interpolate(given.easy, given.hard, difficulty);
    for (const episode of episodes) {
      if (episode.difficulty !== difficulty) continue;
      const isSuccess = episode.return >= wanted - ROUNDING * Math.abs(wanted);
      results.set(episode.streamId, [...(results.get(episode.streamId) ?? []), isSuccess].slice(-quota));
    }
    const successes = [...results.values()].flat().filter(Boolean).length;
    if (successes / (quota * streams) < SUCCESS_SHARE) return;
    this.rises++;
    results.clear();
  }

  saveState(): State {
    const results = [...this.results].map(([streamId, successes]) => ({ streamId, successes: [...successes] }));
    return { rises: this.rises, results };
  }

  restoreState(state: State): void {
    const saved = new StateReader('the curriculum', state, ['rises', 'results']);
    const rises = saved.number('rises', { min: 0, max: DIFFICULTY_RISES, integer: true });
    const results = saved.list('results').map((entry) => {
      const stream = new StateReader('the curriculum', entry, ['streamId', 'successes']);
      return [stream.counter('streamId'), stream.list('successes').map(Boolean)] as const;
    });
    this.results = new Map(results);
    this.rises = rises;
  }
}
