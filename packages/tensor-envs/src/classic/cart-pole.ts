import * as tf from '@tensorflow/tfjs-core';
import { CART_POLE, cartPoleDrawing } from '@rl/envs/internal';
import { addScaled, between, twin } from './twin.js';

const { ARM, FALLEN_ANGLE, GRAVITY, MASS, POLE_MASS, PUSH, START_SPREAD, STEP_SECONDS, TRACK_END } = CART_POLE;

/** CartPole-v1, by the same equations. */
export const cartPole = twin(CART_POLE.cartPole, cartPoleDrawing(TRACK_END), {
  reset(rng, count) {
    const start = (): tf.Tensor => between(rng, count, -START_SPREAD, START_SPREAD);
    return { position: start(), velocity: start(), angle: start(), angularVelocity: start() };
  },
  observe: ({ position, velocity, angle, angularVelocity }) =>
    tf.stack([position, velocity, angle, angularVelocity], 1),
  step({ position, velocity, angle, angularVelocity }, action, _rng, count) {
    const sin = tf.sin(angle);
    const cos = tf.cos(angle);
    const push = tf.sub(tf.mul(tf.cast(action, 'float32'), 2 * PUSH), PUSH);
    const drive = addScaled(push, POLE_MASS * ARM, tf.mul(tf.square(angularVelocity), sin));
    const inertia = tf.sub(ARM * (4 / 3) * MASS, tf.mul(tf.square(cos), ARM * POLE_MASS));
    const angularAcceleration = tf.div(tf.sub(tf.mul(sin, MASS * GRAVITY), tf.mul(drive, cos)), inertia);
    const acceleration = tf.div(addScaled(drive, -POLE_MASS * ARM, tf.mul(cos, angularAcceleration)), MASS);

    const state = {
      position: addScaled(position, STEP_SECONDS, velocity),
      velocity: addScaled(velocity, STEP_SECONDS, acceleration),
      angle: addScaled(angle, STEP_SECONDS, angularVelocity),
      angularVelocity: addScaled(angularVelocity, STEP_SECONDS, angularAcceleration),
    };
    const isOffTrack = tf.greater(tf.abs(state.position), TRACK_END);
    const hasFallen = tf.greater(tf.abs(state.angle), FALLEN_ANGLE);
    return { state, reward: tf.ones([count]), terminated: tf.logicalOr(isOffTrack, hasFallen) };
  },
});
