import * as tf from '@tensorflow/tfjs-core';
import { RewardScaler } from '@rl/envs';
import { MOST_OF_CLIP, returnDeviation, USUAL_CLIP } from '@rl/envs/internal';
import { newVariable } from '@rl/nn';
import { clamp, toArrays } from '@rl/runtime';
import { ndarray, type NdArray, type State, type Stateful } from '@rl/tensor';
import { deviationOf, TensorMoments } from '../../model/tensor-moments.js';

/** {@link RewardScaler} in variables, for compiled code. Either restores what the other saved. */
export class TensorReturnScaler implements Stateful {
  private readonly moments = new TensorMoments([]);
  /** `[envs, 1]`: each environment's discounted return so far. */
  private readonly carried: tf.Variable;

  constructor(private readonly options: { readonly envs: number; readonly gamma: number }) {
    this.carried = newVariable(() => tf.zeros([options.envs, 1]), false);
  }

  /** What rewards are divided by. */
  get deviation(): number {
    return returnDeviation(this.moments.read(), USUAL_CLIP);
  }

  /** Takes one step, `[envs, 1]`, and gives its discounted returns, R ← γ·R + r. */
  step({ reward, done }: Record<'reward' | 'done', tf.Tensor>): tf.Tensor {
    const returns = tf.add(tf.mul(this.options.gamma, this.carried), reward);
    this.carried.assign(tf.where(done, 0, returns));
    return returns;
  }

  /** Adds the returns that `step` gave for a batch to the statistics, and then scales its rewards. */
  scale(reward: tf.Tensor, returns: tf.Tensor): tf.Tensor {
    const { moments } = this;
    moments.assign(moments.merged({ values: tf.squeeze(returns, [-1]) }));
    const deviation = tf.maximum(deviationOf(moments), tf.div(tf.abs(moments.mean.high), MOST_OF_CLIP * USUAL_CLIP));
    return clamp(tf.div(reward, tf.where(tf.greater(deviation, 0), deviation, 1)), -USUAL_CLIP, USUAL_CLIP);
  }

  saveState(): State {
    const carried = ndarray(Float64Array.from(toArrays(this.carried).data));
    return { envs: this.options.envs, moments: this.moments.saveState(), carried };
  }

  restoreState(state: State): void {
    const { envs, gamma } = this.options;
    // It refuses a damaged state.
    new RewardScaler({ envs, gamma }).restoreState(state);
    this.moments.restoreState(state.moments as State);
    tf.tidy(() => this.carried.assign(tf.tensor(Float32Array.from((state.carried as NdArray).data), [envs, 1])));
  }

  close(): void {
    this.moments.close();
    tf.dispose(this.carried);
  }
}
