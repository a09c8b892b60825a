import * as tf from '@tensorflow/tfjs-core';
import { clamp } from '@rl/runtime';
import { UsageError, type Schedule } from '@rl/tensor';
import { counter } from './variables.js';

/** A schedule's `clock` that compiled code can read too. Its fields are private, so that a saved schedule has none. */
export class ScheduleClock {
  readonly #tensor = counter();
  #now = 0;

  get now(): number {
    return this.#now;
  }

  /** An int32 scalar. */
  get tensor(): tf.Variable {
    return this.#tensor;
  }

  set(now: number): void {
    if (now === this.#now) return;
    this.#now = now;
    tf.tidy(() => this.#tensor.assign(tf.scalar(now, 'int32')));
  }

  close(): void {
    if (!this.#tensor.isDisposed) this.#tensor.dispose();
  }
}

/** A schedule's value as a tensor, for a counter that is a tensor, so that it keeps moving inside a compiled step. */
export function tensorAt(schedule: number | Schedule, step: tf.Tensor): tf.Tensor {
  if (typeof schedule === 'number') return tf.scalar(schedule);
  const { from, to, steps, curve, clock } = schedule;
  if (clock && !(clock instanceof ScheduleClock))
    throw new UsageError("tensorAt: compiled code can read only a run's clock. Remove the schedule's clock.");
  return tf.tidy(() => {
    const progress = clamp(tf.div(tf.cast(clock?.tensor ?? step, 'float32'), steps), 0, 1);
    if (curve === 'exponential') return tf.mul(from, tf.exp(tf.mul(progress, Math.log(to / from))));
    const share = curve === 'cosine' ? tf.square(tf.sin(tf.mul(progress, Math.PI / 2))) : progress;
    return tf.add(tf.mul(from, tf.sub(1, share)), tf.mul(to, share));
  });
}
