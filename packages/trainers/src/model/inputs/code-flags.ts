import * as tf from '@tensorflow/tfjs-core';

/** Beyond any code, and within float32. */
const FAR = 3e38;

/** `[boards, cells, wanted]`: 1 where the nearest of a channel's codes is a wanted one. */
export function codeFlags(channel: tf.Tensor, codes: readonly number[], wanted: readonly number[]): tf.Tensor {
  const sorted = codes.toSorted((a, b) => a - b);
  const border = (code: number, side: number): number =>
    (code + (sorted[sorted.indexOf(code) + side] ?? side * FAR)) / 2;
  const [low, high] = [-1, 1].map((side) => tf.tensor1d(wanted.map((code) => border(code, side))));
  return tf.cast(tf.logicalAnd(tf.greaterEqual(channel, low), tf.less(channel, high)), 'float32');
}
