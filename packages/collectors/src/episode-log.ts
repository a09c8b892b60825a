import type { AsyncBatchedEnv, EnvDefinition, EpisodeInfo } from '@rl/envs';
import { SerialBatch } from '@rl/envs/internal';
import { ndarray, zeros, type NdArray, type State, type Stateful } from '@rl/tensor';
import { statefulArrays, statefulGroup, StateReader } from '@rl/tensor/internal';
import { readInfoTable, saveInfoTable } from './episode-info.js';
import { GroupSums, type GroupReturns } from './group-returns.js';

/** An episode that has ended. */
export interface Episode {
  /** The sum of its rewards, not discounted. */
  readonly return: number;
  /** Only in a multi-agent environment, where `return` is the mean over all agents: the mean over each group. */
  readonly groupReturns?: GroupReturns;
  /** Only if its steps reported any `info`: `NAME.sum` and `NAME.last` for each name. */
  readonly info?: EpisodeInfo;
  /** Only while collecting from an environment with a `successReturn`: the difficulty at which it began. */
  readonly difficulty?: number;
  /** Its number of steps. */
  readonly length: number;
  /** The collector's `steps`, over all environments, when it ended. */
  readonly endStep: number;
  /** The number of its environment. */
  readonly streamId: number;
}

const COLUMNS = ['return', 'length', 'endStep', 'streamId'] as const;
const KEPT_EPISODES = 10_000;

/** Keeps the latest finished episodes until they are taken. Older ones are dropped, so memory stays flat. */
export class EpisodeQueue implements Stateful {
  private readonly capacity: number;
  private readonly groups: readonly string[] | undefined;
  private episodes: Episode[] = [];

  /** @param batchSize - The steps of one batch, all of whose episodes are kept. */
  constructor(batchSize: number, { agents }: Pick<EnvDefinition, 'agents'> = {}) {
    this.groups = agents && Object.keys(agents);
    this.capacity = Math.max(KEPT_EPISODES, batchSize);
  }

  add(episode: Episode): void {
    if (this.episodes.push(episode) >= 2 * this.capacity) this.episodes = this.latest();
  }

  take(): Episode[] {
    const episodes = this.latest();
    this.episodes.length = 0;
    return episodes;
  }

  saveState(): State {
    const episodes = this.latest();
    const columns = COLUMNS.map((key) => [key, ndarray(Float64Array.from(episodes, (episode) => episode[key]))]);
    const groups = this.groups?.map((name) => [
      name,
      ndarray(Float64Array.from(episodes, (episode) => episode.groupReturns![name])),
    ]);
    const info = saveInfoTable(episodes);
    const difficulties = Float64Array.from(episodes.flatMap(({ difficulty }) => difficulty ?? []));
    return {
      ...Object.fromEntries(columns),
      ...(groups && { groupReturns: Object.fromEntries(groups) }),
      ...(info && { info }),
      ...(difficulties.length > 0 && { difficulty: ndarray(difficulties) }),
    };
  }

  restoreState(state: State): void {
    const { groups } = this;
    const optional = ['info', 'difficulty'].filter((key) => state?.[key] !== undefined);
    const keys = [...COLUMNS, ...(groups ? ['groupReturns'] : []), ...optional];
    const saved = new StateReader('the episode log', state, keys);
    const { shape } = saved.array('return', 'float64');
    const [returns, lengths, ends, streams] = COLUMNS.map((key) => saved.array(key, 'float64', shape).data);
    const byGroup = groups && new StateReader('the episode log', saved.record('groupReturns'), groups);
    const columns = groups?.map((name) => [name, byGroup!.array(name, 'float64', shape).data] as const);
    const difficulties = optional.includes('difficulty') && saved.array('difficulty', 'float64', shape).data;
    const infos = optional.includes('info') ? readInfoTable(saved.record('info'), returns.length) : [];
    this.episodes = Array.from(returns, (sum, i) => ({
      return: sum,
      length: lengths[i],
      endStep: ends[i],
      streamId: streams[i],
      ...(columns && { groupReturns: Object.fromEntries(columns.map(([name, data]) => [name, data[i]])) }),
      ...(difficulties && { difficulty: difficulties[i] }),
      ...(infos[i] && { info: infos[i] }),
    }));
  }

  private latest(): Episode[] {
    return this.episodes.slice(-this.capacity);
  }
}

/** Adds up the rewards of running episodes. */
export class EpisodeLog implements Stateful {
  readonly finished: EpisodeQueue;
  private readonly running: NdArray<'float64'>;
  private readonly groups: GroupSums | undefined;
  private readonly parts: Stateful;

  constructor(
    private readonly envs: AsyncBatchedEnv,
    batchSize: number,
  ) {
    this.finished = new EpisodeQueue(batchSize, envs.definition);
    this.running = zeros([envs.size], 'float64');
    this.groups = envs.definition.agents && new GroupSums(envs);
    const sums = { returns: this.running, ...(this.groups && { groupReturns: this.groups.sums }) };
    const running = statefulArrays('the episode log', sums);
    this.parts = statefulGroup('the episode log', { running, finished: this.finished });
  }

  /** Takes note of the environments' latest step, before they are reset. */
  record(endStep: number): void {
    const { groups, envs } = this;
    const running = this.running.data;
    const rewards = envs.outcome.reward.data;
    const done = envs.outcome.done.data;
    for (let row = 0; row < running.length; row++) {
      running[row] += rewards[row];
      groups?.add(row);
      if (done[row] !== 0) this.finish(row, endStep);
    }
  }

  saveState(): State {
    return this.parts.saveState();
  }

  restoreState(state: State): void {
    this.parts.restoreState(state);
  }

  private finish(row: number, endStep: number): void {
    const { groups, envs } = this;
    const running = this.running.data;
    const length = envs.position.stepCount.data[row];
    let episode: Episode = { return: running[row], length, endStep, streamId: envs.position.streamId.data[row] };
    if (groups) episode = { ...episode, groupReturns: groups.take(row) };
    const difficulty = envs instanceof SerialBatch ? envs.episodeDifficulty(row) : undefined;
    if (difficulty !== undefined) episode = { ...episode, difficulty };
    const info = envs.episodeInfo(row);
    this.finished.add(info ? { ...episode, info } : episode);
    running[row] = 0;
  }
}
