import { bounded, categorical, type Rng } from '@rl/tensor';
import { defineEnv } from '../define-env.js';
import { mountainCarDrawing } from '../drawings/classic.js';
import { clamp, ReusedFeedback, savedAsNumbers } from './physics.js';

export const LEFT_WALL = -1.2;
export const RIGHT_END = 0.6;
export const FLAG = 0.5;
export const NEARER_FLAG = 0.45;
export const MAX_SPEED = 0.07;
export const GRAVITY = 0.0025;
export const LEFTMOST_START = -0.6;
export const RIGHTMOST_START = -0.4;
/** The speed that one push adds, and one step at full throttle. */
export const PUSH = 0.001;
export const POWER = 0.0015;
/** With a throttle: the reward at the flag, and what the square of the throttle costs. */
export const PRIZE = 100;
export const FUEL_COST = 0.1;

type Car = Record<'position' | 'velocity', number>;

const feedback = new ReusedFeedback();

/** What the two tasks share. Moore 1990, with the constants of Gymnasium's versions. */
const valley = {
  observation: bounded({ low: [LEFT_WALL, -MAX_SPEED], high: [RIGHT_END, MAX_SPEED] }),
  reset: (rng: Rng): Car => ({ position: rng.uniform(LEFTMOST_START, RIGHTMOST_START), velocity: 0 }),
  observe(car: Car, out: Float32Array): Float32Array {
    out[0] = car.position;
    out[1] = car.velocity;
    return out;
  },
};

/** Moves a car whose engine has already acted. The road's height goes as sin(3·position), and the wall stops it dead. */
function roll(car: Car): void {
  car.velocity = clamp(car.velocity - GRAVITY * Math.cos(3 * car.position), -MAX_SPEED, MAX_SPEED);
  car.position = clamp(car.position + car.velocity, LEFT_WALL, RIGHT_END);
  if (car.position === LEFT_WALL && car.velocity < 0) car.velocity = 0;
}

/** A car too weak to climb straight out of a valley, with three actions: push left, coast, push right. */
export const mountainCar = defineEnv({
  id: 'MountainCar-v0',
  ...valley,
  action: categorical(3),
  maxSteps: 200,
  step(car, action) {
    car.velocity += PUSH * (action - 1);
    roll(car);
    feedback.reward = -1;
    feedback.terminated = car.position >= FLAG && car.velocity >= 0;
    return feedback;
  },
  drawing: mountainCarDrawing(FLAG),
  ...savedAsNumbers('MountainCar-v0', ['position', 'velocity']),
});

/** The same car with a throttle. It pays for the throttle that it asked for, even beyond what the engine gives. */
export const mountainCarContinuous = defineEnv({
  id: 'MountainCarContinuous-v0',
  ...valley,
  action: bounded({ shape: [1], low: -1, high: 1 }),
  maxSteps: 999,
  step(car, action) {
    car.velocity += POWER * clamp(action[0], -1, 1);
    roll(car);
    feedback.terminated = car.position >= NEARER_FLAG && car.velocity >= 0;
    feedback.reward = (feedback.terminated ? PRIZE : 0) - FUEL_COST * action[0] * action[0];
    return feedback;
  },
  drawing: mountainCarDrawing(NEARER_FLAG),
  ...savedAsNumbers('MountainCarContinuous-v0', ['position', 'velocity']),
});
