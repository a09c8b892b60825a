import * as tf from '@tensorflow/tfjs-core';
import { clamp } from '@rl/runtime';
import type { Schedule } from '@rl/tensor';

/** A schedule's value as a tensor, for a counter that is a tensor, so that it keeps moving inside a compiled step. */
export function tensorAt(schedule: number | Schedule, step: tf.Tensor): tf.Tensor {
  if (typeof schedule === 'number') return tf.scalar(schedule);
  const { from, to, steps, curve } = schedule;
  return tf.tidy(() => {
    const progress = clamp(tf.div(tf.cast(step, 'float32'), steps), 0, 1);
    if (curve === 'exponential') return tf.mul(from, tf.exp(tf.mul(progress, Math.log(to / from))));
    const share = curve === 'cosine' ? tf.square(tf.sin(tf.mul(progress, Math.PI / 2))) : progress;
    return tf.add(tf.mul(from, tf.sub(1, share)), tf.mul(to, share));
  });
}
