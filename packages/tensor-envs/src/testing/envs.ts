import * as tf from '@tensorflow/tfjs-core';
import { binary, bounded, categorical, composite, unbounded } from '@rl/tensor';
import { defineTensorEnv } from '../index.js';

/** Records, a mask, bytes, a nested state, draws in the step, both kinds of ending, and info. */
export const walker = defineTensorEnv({
  id: 'Walker',
  observation: composite({
    place: unbounded({ shape: [2] }),
    moves: bounded({ shape: [1], low: 0, high: 255, dtype: 'uint8' }),
    actionMask: composite({ gear: binary({ shape: [3] }) }),
  }),
  action: composite({ gear: categorical(3), heading: bounded({ low: [-2, 0], high: [2, 1] }) }),
  maxSteps: 6,
  reset: (rng, count) => ({
    body: { place: rng.normal([count, 2]), moves: tf.zeros([count, 1], 'int32') },
    isTired: tf.zeros([count], 'bool'),
  }),
  observe({ body, isTired }) {
    const always = tf.onesLike(isTired);
    return { ...body, actionMask: { gear: tf.stack([always, always, tf.logicalNot(isTired)], 1) } };
  },
  step({ body }, { gear, heading }, rng, count) {
    const place = tf.add(body.place, tf.mul(heading, tf.expandDims(tf.cast(gear, 'float32'), 1)));
    const moves = tf.add(body.moves, tf.scalar(1, 'int32'));
    const isTired = tf.equal(gear, tf.scalar(2, 'int32'));
    const distance = tf.sum(tf.abs(place), 1);
    return {
      state: { isTired, body: { moves, place } },
      reward: tf.add(distance, rng.uniform([count])),
      terminated: tf.greater(distance, 5),
      truncated: tf.less(rng.uniform([count, 1]), 0.1),
      info: { isTired, distance },
    };
  },
});

/** The options of a point on a line, for tests that replace some. */
export const LINE = {
  id: 'Line',
  observation: unbounded({ shape: [1] }),
  action: bounded({ shape: [1], low: -1, high: 1 }),
  reset: (rng, count) => ({ x: rng.uniform([count, 1]) }),
  observe: ({ x }) => x,
  step: ({ x }, action) => ({ state: { x: tf.add(x, action) }, reward: x, terminated: tf.greater(x, 9) }),
};
