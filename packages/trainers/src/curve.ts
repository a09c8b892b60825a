import type { Episode } from '@rl/collectors';
import type { CurvePoint } from './summary.js';

const POINTS = 100;
const RECENT_EPISODES = 20;

/** The returns of a run's training episodes, in memory that does not grow with the run. */
export class Curve {
  episodes = 0;
  private readonly stretches = new Map<number, { steps: number; sum: number; count: number }>();
  private recent: number[] = [];

  constructor(private readonly totalSteps: number) {}

  add(episodes: readonly Episode[]): void {
    for (const { endStep, return: value } of episodes) {
      const place = Math.ceil((endStep / this.totalSteps) * POINTS);
      const { sum = 0, count = 0 } = this.stretches.get(place) ?? {};
      this.stretches.set(place, { steps: endStep, sum: sum + value, count: count + 1 });
    }
    this.episodes += episodes.length;
    if (episodes.length > 0)
      this.recent = [...this.recent, ...episodes.map((episode) => episode.return)].slice(-RECENT_EPISODES);
  }

  /** The mean return of the last episodes, if any has ended. */
  get recentReturn(): number | undefined {
    return this.recent.length > 0 ? this.recent.reduce((sum, value) => sum + value) / this.recent.length : undefined;
  }

  get points(): CurvePoint[] {
    return [...this.stretches.values()].map(({ steps, sum, count }) => ({ steps, returnMean: sum / count }));
  }
}
