import * as tf from '@tensorflow/tfjs-core';
import type { Episode } from '@rl/collectors';
import { defineModule, newVariable, type Module } from '@rl/nn';
import { mapTensors } from '@rl/nn/internal';
import type { AsArrays } from '@rl/runtime';
import { zeros, type NdArray, type State, type Stateful } from '@rl/tensor';
import type { TensorOutcome } from '@rl/tensor-envs';
import { statefulArrays, statefulGroup } from '@rl/tensor/internal';
import { addPrecisely, SumVariable } from '../../model/precise-sum.js';
import { RECENT_EPISODES, type EndedEpisodes } from '../loop.js';

type ByName = Readonly<Record<string, tf.Tensor>>;

/** The episodes of a batch of tensor environments. Compiled code keeps their totals, and the host lists those that end. */
export class TensorEpisodes implements Stateful {
  private readonly returns: SumVariable;
  private readonly infoSums: Readonly<Record<string, SumVariable>>;
  /** NaN until an episode has reported the name. */
  private readonly infoLasts: Module;
  /** The steps that each environment's episode has had before the batch that is recorded next. */
  private readonly lengths: NdArray<'float64'>;
  private readonly parts: Stateful;
  private finished: Episode[] = [];

  /** @param infoNames - Those of each step's `info`. */
  constructor(
    private readonly envs: number,
    private readonly infoNames: readonly string[],
  ) {
    const forEachName = <T>(make: () => T): Record<string, T> =>
      Object.fromEntries(infoNames.map((name) => [name, make()]));
    const owner = 'the episode log';
    this.returns = new SumVariable([envs]);
    this.infoSums = forEachName(() => new SumVariable([envs]));
    this.infoLasts = defineModule(
      owner,
      forEachName(() => newVariable(() => tf.fill([envs], NaN), false)),
    );
    this.lengths = zeros([envs], 'float64');
    this.parts = statefulGroup(owner, {
      returns: this.returns,
      infoSums: statefulGroup(owner, this.infoSums),
      infoLasts: this.infoLasts,
      host: statefulArrays(owner, { lengths: this.lengths }),
    });
  }

  /** Takes one step. Gives one row of each of {@link EndedEpisodes}, but with the `info` of every environment. */
  step({ next, info }: TensorOutcome): EndedEpisodes {
    const ends = tf.reshape(next.done, [-1]);
    const addTo = (sum: SumVariable, x: tf.Tensor): tf.Tensor => {
      const { high, low } = addPrecisely(sum, x);
      sum.assign({ high: tf.where(ends, 0, high), low: tf.where(ends, 0, low) });
      return high;
    };
    const totals = this.infoNames.flatMap((name) => {
      const value = tf.reshape(info[name], [-1]);
      const counts = tf.isFinite(value);
      const earlier = this.infoLasts.variables[name];
      const last = tf.where(counts, value, earlier);
      earlier.assign(tf.where(ends, NaN, last));
      const sum = addTo(this.infoSums[name], tf.where(counts, value, 0));
      return [
        [`${name}.last`, last],
        [`${name}.sum`, tf.where(tf.isNaN(last), NaN, sum)],
      ];
    });
    const returns = tf.where(ends, addTo(this.returns, tf.reshape(next.reward, [-1])), NaN);
    return { returns, info: Object.fromEntries(totals) as ByName };
  }

  /** Takes what `step` gave, stacked over time, and keeps only the `info` that a run reads. */
  summarize({ returns, info }: EndedEpisodes): EndedEpisodes {
    if (this.infoNames.length === 0) return { returns, info };
    const { size } = returns;
    const places = tf.where<tf.Tensor>(
      tf.isNaN(tf.reshape(returns, [size])),
      tf.scalar(0, 'int32'),
      tf.range(0, size, 1, 'int32'),
    );
    const { values: latest } = tf.topk(places, Math.min(RECENT_EPISODES, size));
    return { returns, info: mapTensors(info, (x) => tf.gather(tf.reshape(x, [size]), latest)) };
  }

  /** Lists the episodes of the batch that follows `earlierSteps`. */
  record({ returns, info }: AsArrays<EndedEpisodes>, earlierSteps: number): void {
    const { envs } = this;
    const { data, shape } = returns;
    const lengths = this.lengths.data;
    const episodes: Episode[] = [];
    for (let time = 1, at = 0; time <= shape[0]; time++) {
      const endStep = earlierSteps + time * envs;
      for (let env = 0; env < envs; env++, at++) {
        if (Number.isNaN(data[at])) continue;
        episodes.push({ return: data[at], length: lengths[env] + time, endStep, streamId: env });
        lengths[env] = -time;
      }
    }
    for (let env = 0; env < envs; env++) lengths[env] += shape[0];
    this.finished = this.infoNames.length > 0 ? withInfo(episodes, info) : episodes;
  }

  /** Those of the last batch, once. A run takes them after every batch, so they are not saved. */
  take(): Episode[] {
    return this.finished.splice(0);
  }

  saveState(): State {
    return this.parts.saveState();
  }

  restoreState(state: State): void {
    this.parts.restoreState(state);
  }

  close(): void {
    for (const part of [this.returns, this.infoLasts, ...Object.values(this.infoSums)]) part.close();
  }
}

/** Gives the latest episodes their totals. */
function withInfo(episodes: readonly Episode[], columns: AsArrays<ByName>): Episode[] {
  return episodes.map((episode, i) => {
    const age = episodes.length - 1 - i;
    if (age >= RECENT_EPISODES) return episode;
    const totals = Object.entries(columns)
      .map(([key, { data }]) => [key, data[age]] as const)
      .filter(([, total]) => Number.isFinite(total));
    return totals.length > 0 ? { ...episode, info: Object.fromEntries(totals) } : episode;
  });
}
