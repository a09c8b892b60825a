import { ndarray, type State, type Stateful } from '@rl/tensor';
import { StateReader } from '@rl/tensor/internal';
import { scramble } from './observation-hasher.js';

/* The tables have a fixed size, of 3 MB in all. States that share a slot share a count, or are forgotten early. */
const COUNT_SLOTS = 2 ** 19;
const RECENT_SLOTS = 2 ** 18;

/** Counts the episodes that have visited each state. States and episodes go by their hashes. */
export class VisitCounts implements Stateful {
  private readonly counts = new Int32Array(COUNT_SLOTS);
  /** The latest pairs of an episode and a state. */
  private readonly recent = new Int32Array(RECENT_SLOTS);

  /** Notes a visit. Returns how many episodes have now been there, or 0 if this one had been there before. */
  visit(episode: number, state: number): number {
    const pair = scramble(episode + state) || 1;
    if (this.recent[pair & (RECENT_SLOTS - 1)] === pair) return 0;
    this.recent[pair & (RECENT_SLOTS - 1)] = pair;
    return ++this.counts[state & (COUNT_SLOTS - 1)];
  }

  saveState(): State {
    return { counts: ndarray(this.counts.slice()), recent: ndarray(this.recent.slice()) };
  }

  restoreState(state: State): void {
    const saved = new StateReader('the counts of visits', state, ['counts', 'recent']);
    this.counts.set(saved.array('counts', 'int32', [COUNT_SLOTS]).data);
    this.recent.set(saved.array('recent', 'int32', [RECENT_SLOTS]).data);
  }
}
