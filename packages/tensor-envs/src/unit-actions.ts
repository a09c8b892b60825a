import * as tf from '@tensorflow/tfjs-core';
import { isScalable } from '@rl/envs/internal';
import { clamp, type Tensors } from '@rl/runtime';
import type { Spec } from '@rl/tensor';
import { entryAt } from '@rl/tensor/internal';

/** `fromUnitActions` for tensors. Clipping comes last, so that rounding cannot carry an action past its bound. */
export function fromUnitTensors(spec: Spec, action: Tensors): Tensors {
  if (spec.kind === 'composite') {
    const parts = Object.entries(spec.entries);
    return Object.fromEntries(
      parts.map(([key, part]) => [key, fromUnitTensors(part, entryAt(action, [key]) as Tensors)]),
    );
  }
  if (!isScalable(spec)) return action;
  const { low, high } = spec;
  const each = (value: (min: number, max: number) => number): tf.Tensor =>
    tf.tensor(
      low.map((min, i) => value(min, high[i])),
      [...spec.shape],
    );
  const middle = each((min, max) => max / 2 + min / 2);
  const reach = each((min, max) => max / 2 - min / 2);
  return clamp(tf.add(middle, tf.mul(reach, action as tf.Tensor)), each(Math.min), each(Math.max));
}
