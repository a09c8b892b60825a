import type { BatchedEnv } from '@rl/envs';
import { ndarray, zeros, type NdArray, type State, type Stateful } from '@rl/tensor';
import { cloneArray, StateReader } from '@rl/tensor/internal';

/** An episode that has ended. */
export interface Episode {
  /** The sum of its rewards, not discounted. */
  readonly return: number;
  /** Its number of steps. */
  readonly length: number;
  /** The collector's `steps`, over all environments, when it ended. */
  readonly endStep: number;
  /** The number of its environment. */
  readonly streamId: number;
}

const COLUMNS = ['return', 'length', 'endStep', 'streamId'] as const;

/** Adds up the rewards of running episodes, and keeps the latest finished ones until they are taken. */
export class EpisodeLog implements Stateful {
  private readonly running: NdArray<'float64'>;
  private finished: Episode[] = [];

  /** @param capacity - Older episodes are dropped, so memory stays flat if nobody takes them. */
  constructor(
    private readonly envs: BatchedEnv,
    private readonly capacity: number,
  ) {
    this.running = zeros([envs.size], 'float64');
  }

  /** Takes note of the environments' latest step, before they are reset. */
  record(endStep: number): void {
    const { outcome, position } = this.envs;
    const running = this.running.data;
    for (let row = 0; row < running.length; row++) {
      running[row] += outcome.reward.data[row];
      if (outcome.done.data[row] === 0) continue;
      const length = position.stepCount.data[row];
      this.finished.push({ return: running[row], length, endStep, streamId: position.streamId.data[row] });
      running[row] = 0;
    }
    if (this.finished.length >= 2 * this.capacity) this.finished = this.latest();
  }

  take(): Episode[] {
    const episodes = this.latest();
    this.finished.length = 0;
    return episodes;
  }

  saveState(): State {
    const episodes = this.latest();
    const columns = COLUMNS.map((key) => [key, ndarray(Float64Array.from(episodes, (episode) => episode[key]))]);
    return { running: cloneArray(this.running), ...(Object.fromEntries(columns) as State) };
  }

  restoreState(state: State): void {
    const saved = new StateReader('the episode log', state, ['running', ...COLUMNS]);
    const { shape } = saved.array('return', 'float64');
    const [returns, lengths, ends, streams] = COLUMNS.map((key) => saved.array(key, 'float64', shape).data);
    this.running.data.set(saved.array('running', 'float64', this.running.shape).data);
    this.finished = Array.from(returns, (sum, i) => {
      return { return: sum, length: lengths[i], endStep: ends[i], streamId: streams[i] };
    });
  }

  private latest(): Episode[] {
    return this.finished.slice(-this.capacity);
  }
}
