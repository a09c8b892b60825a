import {
  isNdArray,
  ndarray,
  option,
  parseOptions,
  schema,
  UsageError,
  zeros,
  type NdArray,
  type Outcome,
  type State,
  type Stateful,
  type TypedArray,
} from '@rl/tensor';
import { checkNumber, sameShape, StateReader } from '@rl/tensor/internal';
import { describeValue } from '../value-problem.js';
import { orInfinite } from '../option-schemas.js';
import { RunningMoments } from './running-moments.js';

/** Options of {@link RewardScaler}. */
export interface RewardScalerOptions {
  /** The length of the batches' first axis. */
  readonly envs: number;
  /** The discount that the learner uses. */
  readonly gamma: number;
  /** Scaled rewards are clipped to ± this. Default 10; `Infinity` turns clipping off. */
  readonly clip?: number;
}

export const USUAL_CLIP = 10;
/** The option `clip` of the normalisers. */
export const CLIP = option(orInfinite(schema.positive), USUAL_CLIP);
const OPTIONS = { envs: schema.count, gamma: schema.fraction, clip: CLIP };

/** A deviation this far below the mean is rounding error. */
const NEGLIGIBLE = 1e-9;

/** The mean return is kept within this share of the clipping limit. */
export const MOST_OF_CLIP = 0.8;

/** The deviation of a return, or more if its mean would be clipped. It is 1 until there is either. */
export function returnDeviation({ mean, variance }: RunningMoments, clip: number): number {
  const size = Math.abs(mean.data[0]);
  const deviation = Math.max(Math.sqrt(variance.data[0]), size / (MOST_OF_CLIP * clip));
  return deviation > NEGLIGIBLE * size ? deviation : 1;
}

type Steps = Record<'rewards' | 'done' | 'returns', TypedArray> & { readonly valid?: TypedArray };

/** Writes the returns of one environment's steps, going on from `carried`. Returns what its next step goes on from. */
function discount(
  { rewards, done, valid, returns }: Steps,
  first: number,
  time: number,
  gamma: number,
  carried: number,
): number {
  for (let at = first; at < first + time; at++) {
    const sum = gamma * carried + rewards[at];
    returns[at] = sum;
    carried = done[at] || valid?.[at] === 0 ? 0 : sum;
  }
  return carried;
}

function divideAndClip(rewards: TypedArray, deviation: number, clip: number, scaled: Float32Array): void {
  for (let i = 0; i < scaled.length; i++) {
    const value = rewards[i] / deviation;
    scaled[i] = value > clip ? clip : value < -clip ? -clip : value;
  }
}

/**
 * Divides rewards by the running standard deviation of the discounted return, R ← γ·R + r, which keeps value targets
 * near unit size whatever the task's units. Engstrom et al. 2020, "Implementation matters in deep policy gradients".
 */
export class RewardScaler implements Stateful {
  private readonly envs: number;
  private readonly gamma: number;
  private readonly clip: number;
  private readonly moments = new RunningMoments([]);
  /** Each environment's R at the end of its previous batch, worker after worker. */
  private carried: Float64Array;

  constructor(options: RewardScalerOptions) {
    const { envs, gamma, clip } = parseOptions('RewardScaler', OPTIONS, options);
    this.envs = envs;
    this.gamma = gamma;
    this.clip = clip;
    this.carried = new Float64Array(envs);
  }

  /**
   * What rewards are divided by. Where the return hardly varies around a large mean, that mean sets it, since rewards such
   * as 100 and 101 would otherwise be clipped to one value.
   */
  get deviation(): number {
    return returnDeviation(this.moments, this.clip);
  }

  /**
   * Takes in the next `[env, time]` batch of a collector, and returns its rewards, `[env, time, 1]`, scaled by the
   * deviation that includes this batch. The batch is not changed. If it has `valid`, bool `[env, time, 1]`, only
   * those steps count.
   *
   * @param worker - With asynchronous workers, the number of the one that made the batch. Each carries its own returns
   *   on, and all share the deviation. Default 0.
   */
  scale(
    batch: { readonly fields: { readonly next: Pick<Outcome, 'reward' | 'done'>; readonly valid?: NdArray } },
    worker = 0,
  ): NdArray<'float32'> {
    const { envs, gamma, clip } = this;
    const { reward, done } = batch.fields?.next ?? {};
    const valid = batch.fields?.valid;
    const time = reward?.shape?.[1];
    for (const [key, array] of Object.entries({ 'next.reward': reward, 'next.done': done, ...(valid && { valid }) })) {
      if (isNdArray(array) && sameShape(array.shape, [envs, time, 1])) continue;
      throw new UsageError(`RewardScaler.scale: ${key} is ${describeValue(array)}; it must be [${envs}, time, 1].`);
    }
    const returns = zeros([envs, time], 'float64');
    const first = envs * checkNumber('RewardScaler.scale', 'worker', worker, { min: 0, integer: true });
    const carried = new Float64Array(envs);
    carried.set(this.carried.subarray(first, first + envs));
    const steps = { rewards: reward.data, done: done.data, valid: valid?.data, returns: returns.data };
    for (let env = 0; env < envs; env++) carried[env] = discount(steps, env * time, time, gamma, carried[env]);
    this.moments.update(valid ? ndarray(returns.data.filter((_, at) => valid.data[at])) : returns);
    if (this.carried.length <= first) {
      const earlier = this.carried;
      (this.carried = new Float64Array(first + envs)).set(earlier);
    }
    this.carried.set(carried, first);

    const scaled = zeros(reward.shape);
    divideAndClip(reward.data, this.deviation, clip, scaled.data);
    return scaled;
  }

  saveState(): State {
    return { envs: this.envs, moments: this.moments.saveState(), carried: ndarray(this.carried.slice()) };
  }

  restoreState(state: State): void {
    const saved = new StateReader('RewardScaler', state, ['envs', 'moments', 'carried']);
    saved.expect('envs', this.envs);
    const workers = Math.ceil(saved.array('carried', 'float64').data.length / this.envs);
    const { data } = saved.array('carried', 'float64', [workers * this.envs]);
    this.moments.restoreState(saved.record('moments'));
    this.carried = data.slice();
  }
}
