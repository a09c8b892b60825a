import * as tf from '@tensorflow/tfjs-core';
import { rebatched } from '@rl/nn';
import type { AsArrays, Tensors } from '@rl/runtime';
import { zeros, type Fields, type NdArray } from '@rl/tensor';
import { gatherRows, leavesOf, mapFields } from '@rl/tensor/internal';

/*
 * A step's next observation is the following step's own, unless its episode or its batch ends there. So a critic without
 * memory needs to value only those ends a second time.
 */

/** The next observations that no step of a batch starts from. */
export type Ends = {
  /** `[capacity]`. Rows beyond those in use repeat others. */
  readonly observation: Tensors;
  /** int32 `[envs × time]`: where each step's next observation is, among the steps' own followed by these. */
  readonly places: tf.Tensor;
};

/** There is room for an episode's end in every this many steps. */
const SHORTEST_EPISODES = 8;

/** Each step's next value, from the values of the steps, `[envs, time, 1]`, and those of the ends. */
export function nextValues(value: tf.Tensor, endValue: tf.Tensor, { places }: Ends): tf.Tensor {
  return tf.reshape(tf.gather(tf.concat([rebatched(value, 2), endValue]), places), value.shape);
}

/** Picks the ends out of batches of one shape. */
export class EndFinder {
  private readonly rows: Int32Array;
  private readonly places: NdArray<'int32'>;
  private found?: Fields;
  /** Once they have not fitted, it gives up, so that a run compiles its phase at most twice. */
  private isUseful: boolean;

  constructor(
    envs: number,
    private readonly time: number,
  ) {
    this.rows = new Int32Array(envs + Math.ceil((envs * time) / SHORTEST_EPISODES));
    this.places = zeros([envs * time], 'int32');
    this.isUseful = 2 * this.rows.length <= envs * time;
  }

  /** Valid until the next call. Undefined if there are too many. */
  find(done: NdArray, next: AsArrays<Tensors>): AsArrays<Ends> | undefined {
    const { rows, places, time } = this;
    let count = 0;
    for (let step = 0; this.isUseful && step < places.data.length; step++) {
      if (!done.data[step] && (step + 1) % time > 0) places.data[step] = step + 1;
      else if (count === rows.length) this.isUseful = false;
      else {
        places.data[step] = places.data.length + count;
        rows[count++] = step;
      }
    }
    if (!this.isUseful) return undefined;
    rows.fill(rows[0], count);
    const all = { observation: next };
    this.found ??= mapFields(all, ({ shape, dtype }) => zeros([rows.length, ...shape.slice(2)], dtype));
    const targets = leavesOf(this.found);
    leavesOf(all).forEach(([, { data }], i) =>
      gatherRows(data, data.length / done.data.length, rows, targets[i][1].data),
    );
    return { observation: this.found.observation, places };
  }
}
