import * as tf from '@tensorflow/tfjs-core';
import { MOUNTAIN_CAR, mountainCarDrawing } from '@rl/envs/internal';
import { clamp, type TensorRng } from '@rl/runtime';
import { addScaled, between, direction, twin, within, type Numbers } from './twin.js';

const { FLAG, LEFT_WALL, LEFTMOST_START, NEARER_FLAG, RIGHT_END, RIGHTMOST_START } = MOUNTAIN_CAR;
const { FUEL_COST, GRAVITY, MAX_SPEED, POWER, PRIZE, PUSH } = MOUNTAIN_CAR;

type Cars = Numbers<'position' | 'velocity'>;

const valley = {
  reset: (rng: TensorRng, count: number): Cars => ({
    position: between(rng, count, LEFTMOST_START, RIGHTMOST_START),
    velocity: tf.zeros([count]),
  }),
  observe: ({ position, velocity }: Cars): tf.Tensor => tf.stack([position, velocity], 1),
};

/** Moves cars whose engines add `thrust` to their speeds, and says which have reached the flag. */
function drive(cars: Cars, thrust: tf.Tensor, flag: number): { state: Cars; terminated: tf.Tensor } {
  const speed = within(addScaled(tf.add(cars.velocity, thrust), -GRAVITY, tf.cos(tf.mul(cars.position, 3))), MAX_SPEED);
  const position = clamp(tf.add(cars.position, speed), LEFT_WALL, RIGHT_END);
  const velocity = tf.where(tf.logicalAnd(tf.equal(position, LEFT_WALL), tf.less(speed, 0)), 0, speed);
  const terminated = tf.logicalAnd(tf.greaterEqual(position, flag), tf.greaterEqual(velocity, 0));
  return { state: { position, velocity }, terminated };
}

/** MountainCar-v0, by the same equations. */
export const mountainCar = twin(MOUNTAIN_CAR.mountainCar, mountainCarDrawing(FLAG), {
  ...valley,
  step: (cars, action, _rng, count) => ({
    ...drive(cars, tf.mul(direction(action), PUSH), FLAG),
    reward: tf.fill([count], -1),
  }),
});

/** MountainCarContinuous-v0, by the same equations. */
export const mountainCarContinuous = twin(MOUNTAIN_CAR.mountainCarContinuous, mountainCarDrawing(NEARER_FLAG), {
  ...valley,
  step(cars, action, _rng, count) {
    const throttle = tf.reshape(action, [count]);
    const { state, terminated } = drive(cars, tf.mul(within(throttle, 1), POWER), NEARER_FLAG);
    return { state, reward: addScaled(tf.where(terminated, PRIZE, 0), -FUEL_COST, tf.square(throttle)), terminated };
  },
});
