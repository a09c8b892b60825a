import * as tf from '@tensorflow/tfjs-core';
import { clamp, withoutGradients } from '@rl/runtime';
import { checkChoice } from '@rl/tensor/internal';
import { checkSameShape } from '../shapes.js';

/** |e|, with gradient 0 at 0; tf.abs has −1 there. */
const absolute = (error: tf.Tensor): tf.Tensor =>
  tf.mul(
    error,
    withoutGradients(() => tf.sign(error)),
  );

const DISTANCES = {
  l2: tf.square,
  l1: absolute,
  smoothL1(error: tf.Tensor): tf.Tensor {
    const slope = withoutGradients(() => clamp(error, -1, 1));
    return tf.mul(slope, tf.sub(error, tf.mul(slope, 0.5)));
  },
};

/** How an error e is penalised: `l2` is e², `l1` is |e|, and `smoothL1` is e²/2 up to |e| = 1 and |e| − ½ beyond. */
export type Distance = 'l2' | 'l1' | 'smoothL1';

/** The distance of each prediction from its target. */
export function distanceOf(where: string, name: Distance): (prediction: tf.Tensor, target: tf.Tensor) => tf.Tensor {
  const penalty = DISTANCES[checkChoice(where, 'distance', name, Object.keys(DISTANCES) as Distance[])];
  return (prediction, target) => {
    checkSameShape(where, { 'the prediction': prediction, 'its target': target });
    return penalty(tf.sub(prediction, target));
  };
}
