import type { Awaitable } from '@rl/envs';
import { isPromise } from '@rl/envs/internal';
import type { SelfPlayers, Weights } from '@rl/search/internal';
import type { State, Stateful } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';

/** A run's strength at one step, in Elo points above its untrained network. */
export interface RatingPoint {
  readonly steps: number;
  readonly rating: number;
}

/** The games of one duel. Two, three and four players all get whole rounds of seats. */
export const DUEL_GAMES = 192;
/** A duel is due once the run is longer by this share, and by so many steps: about ten times the moves of a duel. */
const GAP = { share: 0.15, steps: 40_000 };
/** From this share of the points on, a challenger becomes the holder. Each change adds a duel's error to all later ratings. */
const PROMOTION = 0.7;

const eloDifference = (share: number): number => 400 * Math.log10(share / (1 - share));

/** Rates a network against the run's own past. Both sides search as in training. */
export class Rating implements Stateful {
  points: RatingPoint[] = [{ steps: 0, rating: 0 }];
  /** The earlier network that is played against. */
  private holder?: { readonly weights: Weights; readonly rating: number };

  constructor(
    private readonly players: number,
    private readonly threads: SelfPlayers,
  ) {}

  /** Before the first update. */
  start(weights: Weights): void {
    this.holder ??= { weights, rating: 0 };
  }

  isDue(steps: number): boolean {
    const last = this.points.at(-1)!.steps;
    return steps - last >= Math.max(GAP.share * last, GAP.steps);
  }

  measure(steps: number, challenger: Weights, unit: number): Awaitable<void> {
    const { players, holder } = this;
    if (steps === this.points.at(-1)!.steps) return;
    const pairings = Array.from({ length: DUEL_GAMES }, (_, i) => ({
      deal: Math.floor(i / players),
      seat: i % players,
    }));
    const record = (shares: number[][]): void => {
      // One drawn game is added, so that a clean sweep has a finite rating.
      const share = shares.flat().reduce((sum, points) => sum + points, 0.5) / (DUEL_GAMES + 1);
      const rating = holder!.rating + eloDifference(share);
      this.points.push({ steps, rating });
      if (share >= PROMOTION) this.holder = { weights: challenger, rating };
    };
    const result = this.threads.duel({ challenger, holder: holder!.weights, unit, number: steps, pairings });
    return isPromise(result) ? result.then(record) : record(result);
  }

  saveState(): State {
    return { points: this.points.map((point) => ({ ...point })), holder: this.holder ? { ...this.holder } : null };
  }

  restoreState(state: State): void {
    const saved = new StateReader('the rating', state, ['points', 'holder']);
    this.points = saved.list('points').map((entry) => {
      const point = new StateReader('the rating', entry, ['steps', 'rating']);
      return { steps: point.counter('steps'), rating: point.number('rating') };
    });
    const holder = state.holder && new StateReader('the rating', saved.record('holder'), ['weights', 'rating']);
    this.holder = holder
      ? { weights: holder.record('weights') as Weights, rating: holder.number('rating') }
      : undefined;
  }
}
