import * as tf from '@tensorflow/tfjs-core';
import { PENDULUM, pendulumDrawing } from '@rl/envs/internal';
import { addScaled, between, twin, within, wrapAngle } from './twin.js';

const { GRAVITY, MAX_SPEED, MAX_START_SPEED, MAX_TORQUE, SPEED_COST, STEP_SECONDS, TORQUE_COST } = PENDULUM;

/** Pendulum-v1, by the same equations. The angle is kept in [−π, π], since float32 would lose digits with each turn. */
export const pendulum = twin(PENDULUM.pendulum, pendulumDrawing, {
  reset: (rng, count) => ({
    angle: between(rng, count, -Math.PI, Math.PI),
    angularVelocity: between(rng, count, -MAX_START_SPEED, MAX_START_SPEED),
  }),
  observe: ({ angle, angularVelocity }) => tf.stack([tf.cos(angle), tf.sin(angle), angularVelocity], 1),
  step({ angle, angularVelocity }, action, _rng, count) {
    const torque = within(tf.reshape(action, [count]), MAX_TORQUE);
    const stateCost = addScaled(tf.square(wrapAngle(angle)), SPEED_COST, tf.square(angularVelocity));
    const cost = addScaled(stateCost, TORQUE_COST, tf.square(torque));

    const angularAcceleration = tf.mul(addScaled(torque, GRAVITY / 2, tf.sin(angle)), 3);
    const speed = within(addScaled(angularVelocity, STEP_SECONDS, angularAcceleration), MAX_SPEED);
    const state = { angle: wrapAngle(addScaled(angle, STEP_SECONDS, speed)), angularVelocity: speed };
    return { state, reward: tf.neg(cost), terminated: tf.zeros([count], 'bool') };
  },
});
