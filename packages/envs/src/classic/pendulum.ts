import { bounded, type Rng } from '@rl/tensor';
import { defineEnv } from '../define-env.js';
import { pendulumDrawing } from '../drawings/classic.js';
import { clamp, ReusedFeedback, savedAsNumbers, wrapAngle } from './physics.js';

export const GRAVITY = 10;
export const MAX_TORQUE = 2;
export const MAX_SPEED = 8;
export const STEP_SECONDS = 0.05;
export const MAX_START_SPEED = 1;
/** What the squares of the speed and of the torque cost, where that of the angle costs 1. */
export const SPEED_COST = 0.1;
export const TORQUE_COST = 0.001;

const feedback = new ReusedFeedback();

type Rod = { angle: number; angularVelocity: number };

const rod = {
  action: bounded({ shape: [1], low: -MAX_TORQUE, high: MAX_TORQUE }),
  maxSteps: 200,
  reset: (rng: Rng): Rod => ({
    angle: rng.uniform(-Math.PI, Math.PI),
    angularVelocity: rng.uniform(-MAX_START_SPEED, MAX_START_SPEED),
  }),
  step(state: Rod, action: Float32Array) {
    const { angle, angularVelocity } = state;
    const torque = clamp(action[0], -MAX_TORQUE, MAX_TORQUE);
    const tilt = wrapAngle(angle);
    feedback.reward = -(tilt * tilt + SPEED_COST * angularVelocity * angularVelocity + TORQUE_COST * torque * torque);

    // The rod's inertia about its end is 1/3, and its weight acts half-way along.
    const angularAcceleration = 3 * (torque + (GRAVITY / 2) * Math.sin(angle));
    state.angularVelocity = clamp(angularVelocity + STEP_SECONDS * angularAcceleration, -MAX_SPEED, MAX_SPEED);
    state.angle += STEP_SECONDS * state.angularVelocity;
    return feedback;
  },
  drawing: pendulumDrawing,
};

/**
 * A uniform rod of 1 kg and 1 m, driven at one end; its angle is 0 when it points up. Integrated by the semi-implicit
 * Euler method, with the constants and costs of Gymnasium's Pendulum-v1.
 */
export const pendulum = defineEnv({
  id: 'Pendulum-v1',
  observation: bounded({ low: [-1, -1, -MAX_SPEED], high: [1, 1, MAX_SPEED] }),
  ...rod,
  observe(state, out) {
    out[0] = Math.cos(state.angle);
    out[1] = Math.sin(state.angle);
    out[2] = state.angularVelocity;
    return out;
  },
  ...savedAsNumbers('Pendulum-v1', ['angle', 'angularVelocity']),
});

/** The same rod with its velocity hidden, so that a policy must remember where it was. */
export const pendulumWithoutVelocity = defineEnv({
  id: 'PendulumNoVel-v1',
  observation: bounded({ shape: [2], low: -1, high: 1 }),
  ...rod,
  observe(state, out) {
    out[0] = Math.cos(state.angle);
    out[1] = Math.sin(state.angle);
    return out;
  },
  ...savedAsNumbers('PendulumNoVel-v1', ['angle', 'angularVelocity']),
});
