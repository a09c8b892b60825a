import { bounded, categorical } from '@rl/tensor';
import { defineEnv } from '../define-env.js';
import { cartPoleDrawing } from '../drawings/classic.js';
import { ReusedFeedback, savedAsNumbers } from './physics.js';

export const GRAVITY = 9.8;
const CART_MASS = 1;
export const POLE_MASS = 0.1;
export const MASS = CART_MASS + POLE_MASS;
/** From the hinge to the pole's centre of mass, in metres. */
export const ARM = 0.5;
export const PUSH = 10;
export const STEP_SECONDS = 0.02;
export const TRACK_END = 2.4;
export const FALLEN_ANGLE = (12 * Math.PI) / 180;
/** Each part of the state starts at most this far from 0. */
export const START_SPREAD = 0.05;

const HIGH = [2 * TRACK_END, Infinity, 2 * FALLEN_ANGLE, Infinity];
const feedback = new ReusedFeedback();

/**
 * A pole hinged on a cart, without friction, integrated by Euler's method. Barto, Sutton and Anderson 1983, with the
 * constants and limits of Gymnasium's CartPole-v1.
 */
export const cartPole = defineEnv({
  id: 'CartPole-v1',
  observation: bounded({ low: HIGH.map((limit) => -limit), high: HIGH }),
  action: categorical(2),
  maxSteps: 500,
  reset: (rng) => ({
    position: rng.uniform(-START_SPREAD, START_SPREAD),
    velocity: rng.uniform(-START_SPREAD, START_SPREAD),
    angle: rng.uniform(-START_SPREAD, START_SPREAD),
    angularVelocity: rng.uniform(-START_SPREAD, START_SPREAD),
  }),
  observe(state, out) {
    out[0] = state.position;
    out[1] = state.velocity;
    out[2] = state.angle;
    out[3] = state.angularVelocity;
    return out;
  },
  step(state, action) {
    const { velocity, angle, angularVelocity } = state;
    const sin = Math.sin(angle);
    const cos = Math.cos(angle);
    // M·ẍ + m·l·cos θ·θ̈ = F + m·l·θ̇²·sin θ  and  cos θ·ẍ + (4/3)·l·θ̈ = g·sin θ, solved for θ̈ and then ẍ.
    const drive = (action === 1 ? PUSH : -PUSH) + POLE_MASS * ARM * angularVelocity * angularVelocity * sin;
    const angularAcceleration = (MASS * GRAVITY * sin - drive * cos) / (ARM * ((4 / 3) * MASS - POLE_MASS * cos * cos));
    const acceleration = (drive - POLE_MASS * ARM * cos * angularAcceleration) / MASS;

    state.position += STEP_SECONDS * velocity;
    state.velocity += STEP_SECONDS * acceleration;
    state.angle += STEP_SECONDS * angularVelocity;
    state.angularVelocity += STEP_SECONDS * angularAcceleration;
    feedback.reward = 1;
    feedback.terminated = Math.abs(state.position) > TRACK_END || Math.abs(state.angle) > FALLEN_ANGLE;
    return feedback;
  },
  drawing: cartPoleDrawing(TRACK_END),
  ...savedAsNumbers('CartPole-v1', ['position', 'velocity', 'angle', 'angularVelocity']),
});
