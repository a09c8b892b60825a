import * as tf from '@tensorflow/tfjs-core';
import { ACROBOT, acrobotDrawing } from '@rl/envs/internal';
import { addScaled, between, direction, twin, within, wrapAngle } from './twin.js';

const { GOAL_HEIGHT, GRAVITY, MAX_ELBOW_SPEED, MAX_SHOULDER_SPEED, START_SPREAD } = ACROBOT;
const { STAGE_REACH, STAGE_WEIGHTS, STEP_SECONDS } = ACROBOT;

/** The shoulder's angle, the elbow's, and their two velocities. */
type Joints = readonly tf.Tensor[];

/** The time derivative, by solving M·q̈ = f for the two joints. */
function slopeAt([shoulder, elbow, shoulderVelocity, elbowVelocity]: Joints, torque: tf.Tensor): Joints {
  const bend = tf.cos(elbow);
  const coupling = tf.mul(tf.sin(elbow), 0.5);
  const m11 = tf.add(bend, 3.5);
  const m12 = tf.add(tf.mul(bend, 0.5), 1.25);
  const m22 = 1.25;
  const lowerWeight = tf.mul(tf.sin(tf.add(shoulder, elbow)), 0.5 * GRAVITY);
  const weight = addScaled(lowerWeight, 1.5 * GRAVITY, tf.sin(shoulder));
  const f1 = tf.sub(tf.mul(tf.mul(coupling, elbowVelocity), addScaled(elbowVelocity, 2, shoulderVelocity)), weight);
  const f2 = tf.sub(tf.sub(torque, tf.mul(coupling, tf.square(shoulderVelocity))), lowerWeight);
  const determinant = tf.sub(tf.mul(m11, m22), tf.square(m12));
  return [
    shoulderVelocity,
    elbowVelocity,
    tf.div(tf.sub(tf.mul(f1, m22), tf.mul(m12, f2)), determinant),
    tf.div(tf.sub(tf.mul(m11, f2), tf.mul(m12, f1)), determinant),
  ];
}

/** Where `start` is one step later, by the classical Runge-Kutta method. */
function integrate(start: Joints, torque: tf.Tensor): Joints {
  let probe = start;
  let end = start;
  STAGE_WEIGHTS.forEach((weight, stage) => {
    const slope = slopeAt(probe, torque);
    end = end.map((x, i) => addScaled(x, STEP_SECONDS * weight, slope[i]));
    probe = start.map((x, i) => addScaled(x, STEP_SECONDS * STAGE_REACH[stage], slope[i]));
  });
  return end;
}

/** Acrobot-v1, by the same equations. */
export const acrobot = twin(ACROBOT.acrobot, acrobotDrawing, {
  reset(rng, count) {
    const start = (): tf.Tensor => between(rng, count, -START_SPREAD, START_SPREAD);
    return { shoulder: start(), elbow: start(), shoulderVelocity: start(), elbowVelocity: start() };
  },
  observe: ({ shoulder, elbow, shoulderVelocity, elbowVelocity }) =>
    tf.stack([tf.cos(shoulder), tf.sin(shoulder), tf.cos(elbow), tf.sin(elbow), shoulderVelocity, elbowVelocity], 1),
  step({ shoulder, elbow, shoulderVelocity, elbowVelocity }, action) {
    const end = integrate([shoulder, elbow, shoulderVelocity, elbowVelocity], direction(action));
    const state = {
      shoulder: wrapAngle(end[0]),
      elbow: wrapAngle(end[1]),
      shoulderVelocity: within(end[2], MAX_SHOULDER_SPEED),
      elbowVelocity: within(end[3], MAX_ELBOW_SPEED),
    };
    const tipHeight = tf.neg(tf.add(tf.cos(state.shoulder), tf.cos(tf.add(state.shoulder, state.elbow))));
    const terminated = tf.greater(tipHeight, GOAL_HEIGHT);
    return { state, reward: tf.where(terminated, 0, -1), terminated };
  },
});
