import * as tf from '@tensorflow/tfjs-core';
import type { DrawingOptions, EnvDefinition } from '@rl/envs';
import { clamp, type TensorRng } from '@rl/runtime';
import type { Spec, TypedArray } from '@rl/tensor';
import { defineTensorEnv } from '../define-tensor-env.js';
import type { TensorRules } from '../rules.js';
import type { TensorEnv } from '../tensor-env.js';

/** A state with a tensor `[count]` for each number of the original's state. */
export type Numbers<Name extends string> = Record<Name, tf.Tensor>;

/** A built-in task with its rules as tensor functions. It takes the original's specs, time limit, picture and presets. */
export function twin<O extends Spec, A extends Spec, Name extends string>(
  original: EnvDefinition<O, A>,
  picture: DrawingOptions<Record<NoInfer<Name>, number>>,
  rules: TensorRules<O, A, Numbers<Name>>,
): TensorEnv<O, A> {
  const { id, observation, action, maxSteps } = original;
  const drawing: DrawingOptions<Record<string, TypedArray>> = {
    ...picture,
    draw(row, context) {
      const numbers = Object.entries(row).map(([name, values]) => [name, values[0]]);
      picture.draw(Object.fromEntries(numbers), context);
    },
  };
  const options = { id: `Tensor${id}`, observation, action, maxSteps, drawing, ...rules };
  return { ...defineTensorEnv<O, A, Numbers<string>>(options), twinOf: id };
}

/** `[count]` uniform draws between two limits. */
export const between = (rng: TensorRng, count: number, low: number, high: number): tf.Tensor =>
  tf.add(tf.mul(rng.uniform([count]), high - low), low);

/** `x`, or the nearer of −limit and limit if it lies outside them. */
export const within = (x: tf.Tensor, limit: number): tf.Tensor => clamp(x, -limit, limit);

/** `x + scale · y`. */
export const addScaled = (x: tf.Tensor, scale: number, y: tf.Tensor): tf.Tensor => tf.add(x, tf.mul(y, scale));

/** The same direction as an angle in [−π, π]. */
export const wrapAngle = (angle: tf.Tensor): tf.Tensor =>
  addScaled(angle, -2 * Math.PI, tf.round(tf.div(angle, 2 * Math.PI)));

/** −1, 0 and 1 for the three actions 0, 1 and 2. */
export const direction = (action: tf.Tensor): tf.Tensor => tf.sub(tf.cast(action, 'float32'), 1);
