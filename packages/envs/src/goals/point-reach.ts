import { bounded, composite } from '@rl/tensor';
import { clamp, savedAsNumbers } from '../classic/physics.js';
import { defineEnv } from '../define-env.js';
import { pointReachDrawing } from '../drawings/goals.js';

/** How near the target counts as on it. That is 0.2% of the square. */
const RADIUS = 0.05;
/** The share of its velocity that the point keeps in a step. */
const INERTIA = 0.5;
/** In a step, along each axis. */
const TOP_SPEED = 0.1;

const pair = bounded({ shape: [2], low: -1, high: 1 });

const reward = (at: ArrayLike<number>, target: ArrayLike<number>): number =>
  (at[0] - target[0]) ** 2 + (at[1] - target[1]) ** 2 <= RADIUS ** 2 ? 0 : -1;

/**
 * A force pushes a point around a square. Each step that does not end on a small target costs 1, so the point must get
 * there and stay. Places are kept as float32, so that the observation gives exactly the step's reward.
 */
export const pointReach = defineEnv({
  id: 'PointReach-v0',
  observation: composite({ position: pair, velocity: pair, target: pair }),
  action: pair,
  maxSteps: 50,
  goal: { achieved: 'position', desired: 'target', reward },
  reset(rng) {
    const place = (): number => Math.fround(rng.uniform(-0.9, 0.9));
    return { x: place(), y: place(), vx: 0, vy: 0, targetX: place(), targetY: place() };
  },
  observe: ({ x, y, vx, vy, targetX, targetY }) => ({
    position: [x, y],
    velocity: [vx, vy],
    target: [targetX, targetY],
  }),
  step(state, force) {
    state.vx = INERTIA * state.vx + (1 - INERTIA) * clamp(force[0], -1, 1);
    state.vy = INERTIA * state.vy + (1 - INERTIA) * clamp(force[1], -1, 1);
    state.x = Math.fround(clamp(state.x + TOP_SPEED * state.vx, -1, 1));
    state.y = Math.fround(clamp(state.y + TOP_SPEED * state.vy, -1, 1));
    const earned = reward([state.x, state.y], [state.targetX, state.targetY]);
    return { reward: earned, terminated: false, info: { success: earned === 0 } };
  },
  drawing: pointReachDrawing(RADIUS),
  ...savedAsNumbers('PointReach-v0', ['x', 'y', 'vx', 'vy', 'targetX', 'targetY']),
});
