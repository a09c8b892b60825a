import type { Episode } from '@rl/collectors';
import { mean, meanInfo } from '@rl/collectors/internal';
import type { State, Stateful } from '@rl/tensor';
import { checkNumber, StateReader } from '@rl/tensor/internal';
import { RECENT_EPISODES } from '../loops/loop.js';
import { isOpenEnded, type BudgetSettings } from './budget/options.js';
import type { CurvePoint } from './summary.js';

const POINTS = 100;
/** Where the end is open, the stretches double in width whenever there would be more than this many. */
const MOST_OPEN_POINTS = 128;

/** The episodes that ended in a part of a run: the step of the last, the sum of their returns, and their number. */
export interface Stretch {
  readonly steps: number;
  readonly sum: number;
  readonly count: number;
}

/** The returns of a run's training episodes, in memory that does not grow with the run. */
export class Curve implements Stateful {
  episodes = 0;
  /** The number of the last episode that was below full difficulty, from 1. */
  private lastEasy = 0;
  /** The steps of one stretch. */
  width: number;
  private places = new Map<number, Stretch>();
  private recent: Pick<Episode, 'return' | 'info'>[] = [];

  /** With a goal and more environments than recent episodes: the last return of each, at full difficulty. */
  private lastReturns?: Map<number, number>;

  /** The length of the run, if that is fixed. */
  private readonly totalSteps?: number;

  /** @param envs - How many environments share the run's steps. */
  constructor(
    budget: BudgetSettings,
    private readonly envs = 1,
  ) {
    if (budget.stopAtReturn !== undefined && envs > RECENT_EPISODES) this.lastReturns = new Map();
    this.totalSteps = isOpenEnded(budget) ? undefined : budget.steps;
    this.width = this.totalSteps === undefined ? 1 : this.totalSteps / POINTS;
  }

  add(episodes: readonly Episode[]): void {
    for (const { endStep, return: sum, streamId, difficulty = 1 } of episodes) {
      this.put({ steps: endStep, sum, count: 1 });
      this.episodes++;
      if (difficulty < 1) this.lastEasy = this.episodes;
      else this.lastReturns?.set(streamId, sum);
    }
    if (episodes.length > 0) this.recent = [...this.recent, ...episodes].slice(-RECENT_EPISODES);
  }

  /** The mean return of the last episodes, if any has ended. */
  get recentReturn(): number | undefined {
    return this.recent.length > 0 ? mean(this.recent.map((episode) => episode.return)) : undefined;
  }

  /** Whether they were all at full difficulty. Otherwise their return says little of the real task. */
  get isRecentAtFull(): boolean {
    return this.episodes - this.lastEasy >= this.recent.length;
  }

  /**
   * Whether training has reached a return. Many environments start together, so the last episodes may all be the quick
   * successes, while the failures still go on. Each environment's last episode must therefore agree.
   */
  hasReached(goal: number): boolean {
    const { lastReturns: last, envs } = this;
    const isBorneOut = !last || (last.size >= envs && mean([...last.values()]) >= goal);
    return this.episodes >= RECENT_EPISODES && this.isRecentAtFull && this.recentReturn! >= goal && isBorneOut;
  }

  /** The means of their `info`, if any has one. */
  get recentInfo(): Episode['info'] {
    return meanInfo(this.recent);
  }

  get stretches(): Stretch[] {
    return [...this.places.values()];
  }

  get points(): CurvePoint[] {
    return this.stretches.map(({ steps, sum, count }) => ({ steps, returnMean: sum / count }));
  }

  saveState(): State {
    const stretches = [...this.places].map(([place, stretch]) => ({ place, ...stretch }));
    const info = this.recentInfo && { info: this.recent.map((episode) => episode.info ?? {}) };
    const recent = this.recent.map((episode) => episode.return);
    const easy = this.lastEasy > 0 && { lastEasy: this.lastEasy };
    const last = this.lastReturns && {
      lastReturns: [...this.lastReturns].map(([streamId, value]) => ({ streamId, value })),
    };
    return { episodes: this.episodes, stretches, recent, ...info, ...easy, ...last };
  }

  restoreState(state: State): void {
    const saved = new StateReader('the curve', state, [
      'episodes',
      'stretches',
      'recent',
      ...['info', 'lastEasy', 'lastReturns'].filter((key) => key in state),
    ]);
    const stretches = saved.list('stretches').map((entry) => {
      const stretch = new StateReader('the curve', entry);
      return { steps: stretch.number('steps'), sum: stretch.number('sum'), count: stretch.number('count') };
    });
    const info = ('info' in state ? saved.list('info') : []) as Episode['info'][];
    this.recent = saved
      .list('recent')
      .map((value, i) => ({ return: checkNumber('Saved state of the curve', 'a return', value), info: info[i] }));
    this.episodes = saved.counter('episodes');
    this.lastEasy = 'lastEasy' in state ? saved.counter('lastEasy') : 0;
    for (const entry of 'lastReturns' in state ? saved.list('lastReturns') : []) {
      const last = new StateReader('the curve', entry, ['streamId', 'value']);
      this.lastReturns?.set(last.counter('streamId'), last.number('value'));
    }
    this.sortAnew(stretches);
  }

  private put({ steps, sum, count }: Stretch): void {
    const { totalSteps } = this;
    while (totalSteps === undefined && steps > MOST_OPEN_POINTS * this.width) {
      this.width *= 2;
      this.sortAnew(this.stretches);
    }
    const place = Math.ceil(totalSteps === undefined ? steps / this.width : (steps / totalSteps) * POINTS);
    const earlier = this.places.get(place);
    this.places.set(place, { steps, sum: (earlier?.sum ?? 0) + sum, count: (earlier?.count ?? 0) + count });
  }

  /** Replaces the stretches by these, joining those that fall in one place. */
  private sortAnew(stretches: readonly Stretch[]): void {
    this.places = new Map();
    for (const stretch of stretches) this.put(stretch);
  }
}
