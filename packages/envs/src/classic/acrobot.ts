import { bounded, categorical } from '@rl/tensor';
import { defineEnv } from '../define-env.js';
import { acrobotDrawing } from '../drawings/classic.js';
import { clamp, ReusedFeedback, savedAsNumbers, wrapAngle } from './physics.js';

export const GRAVITY = 9.8;
export const MAX_SHOULDER_SPEED = 4 * Math.PI;
export const MAX_ELBOW_SPEED = 9 * Math.PI;
export const STEP_SECONDS = 0.2;
/** Each part of the state starts at most this far from 0. */
export const START_SPREAD = 0.1;
/** The height above the shoulder that the tip must pass. */
export const GOAL_HEIGHT = 1;

/** The classical Runge-Kutta method: each stage's weight, and how far along its slope the next stage looks. */
export const STAGE_WEIGHTS = [1 / 6, 1 / 3, 1 / 3, 1 / 6];
export const STAGE_REACH = [0.5, 0.5, 1, 0];

const HIGH = [1, 1, 1, 1, MAX_SHOULDER_SPEED, MAX_ELBOW_SPEED];
const feedback = new ReusedFeedback();
// Each holds the shoulder's angle, the elbow's, and their two velocities.
const [start, probe, slope, end] = Array.from({ length: 4 }, () => new Float64Array(4));

/** Sets `slope` to the time derivative at `probe`, by solving M·q̈ = f for the two joints. */
function differentiate(torque: number): void {
  const shoulderVelocity = probe[2];
  const elbowVelocity = probe[3];
  const bend = Math.cos(probe[1]);
  const coupling = Math.sin(probe[1]) / 2;
  const m11 = 3.5 + bend;
  const m12 = 1.25 + bend / 2;
  const m22 = 1.25;
  const lowerWeight = 0.5 * GRAVITY * Math.sin(probe[0] + probe[1]);
  const weight = 1.5 * GRAVITY * Math.sin(probe[0]) + lowerWeight;
  const f1 = coupling * elbowVelocity * (elbowVelocity + 2 * shoulderVelocity) - weight;
  const f2 = torque - coupling * shoulderVelocity * shoulderVelocity - lowerWeight;
  const determinant = m11 * m22 - m12 * m12;
  slope[0] = shoulderVelocity;
  slope[1] = elbowVelocity;
  slope[2] = (m22 * f1 - m12 * f2) / determinant;
  slope[3] = (m11 * f2 - m12 * f1) / determinant;
}

/** Sets `end` to where `start` is one step later. */
function integrate(torque: number): void {
  for (let i = 0; i < 4; i++) probe[i] = end[i] = start[i];
  for (let stage = 0; stage < 4; stage++) {
    differentiate(torque);
    for (let i = 0; i < 4; i++) {
      end[i] += STEP_SECONDS * STAGE_WEIGHTS[stage] * slope[i];
      probe[i] = start[i] + STEP_SECONDS * STAGE_REACH[stage] * slope[i];
    }
  }
}

/**
 * Two hanging links, driven only at the elbow. Each has a mass, a length and a moment of inertia of 1, and its centre
 * of mass half-way along. Sutton 1996, with the equations of Sutton and Barto's book as in Gymnasium's Acrobot-v1.
 */
export const acrobot = defineEnv({
  id: 'Acrobot-v1',
  observation: bounded({ low: HIGH.map((limit) => -limit), high: HIGH }),
  action: categorical(3),
  maxSteps: 500,
  reset: (rng) => ({
    shoulder: rng.uniform(-START_SPREAD, START_SPREAD),
    elbow: rng.uniform(-START_SPREAD, START_SPREAD),
    shoulderVelocity: rng.uniform(-START_SPREAD, START_SPREAD),
    elbowVelocity: rng.uniform(-START_SPREAD, START_SPREAD),
  }),
  observe(state, out) {
    out[0] = Math.cos(state.shoulder);
    out[1] = Math.sin(state.shoulder);
    out[2] = Math.cos(state.elbow);
    out[3] = Math.sin(state.elbow);
    out[4] = state.shoulderVelocity;
    out[5] = state.elbowVelocity;
    return out;
  },
  step(state, action) {
    start[0] = state.shoulder;
    start[1] = state.elbow;
    start[2] = state.shoulderVelocity;
    start[3] = state.elbowVelocity;
    integrate(action - 1);
    state.shoulder = wrapAngle(end[0]);
    state.elbow = wrapAngle(end[1]);
    state.shoulderVelocity = clamp(end[2], -MAX_SHOULDER_SPEED, MAX_SHOULDER_SPEED);
    state.elbowVelocity = clamp(end[3], -MAX_ELBOW_SPEED, MAX_ELBOW_SPEED);

    const tipHeight = -Math.cos(state.shoulder) - Math.cos(state.shoulder + state.elbow);
    feedback.terminated = tipHeight > GOAL_HEIGHT;
    feedback.reward = feedback.terminated ? 0 : -1;
    return feedback;
  },
  drawing: acrobotDrawing,
  ...savedAsNumbers('Acrobot-v1', ['shoulder', 'elbow', 'shoulderVelocity', 'elbowVelocity']),
});
