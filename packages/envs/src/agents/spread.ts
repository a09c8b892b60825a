import { bounded, categorical } from '@rl/tensor';
import { ReusedFeedback } from '../classic/physics.js';
import { spreadDrawing } from '../drawings/many-players.js';
import { bodyAtRandom, distance, glide, writeBody, writeOffsets } from './arena.js';
import { defineAgentsEnv } from './define-agents-env.js';

const AGENTS = 3;
const SPEED = 0.15;
const RADIUS = 0.06;
const COLLISION_COST = 0.25;
/** Stay, left, right, down, up. */
const STEER_X = [0, -1, 1, 0, 0];
const STEER_Y = [0, 0, 0, -1, 1];

const feedback = new ReusedFeedback();

/**
 * Three agents should cover three landmarks, and nothing says who takes which. All pay the mean distance from a landmark
 * to its nearest agent, and a fine for each pair of them that touches.
 *
 * An agent sees its position and velocity, and the relative positions of the landmarks and of the other agents. The
 * global state has every position and velocity.
 */
export const spread = defineAgentsEnv({
  id: 'Spread-v0',
  agents: {
    agents: {
      count: AGENTS,
      observation: bounded({ shape: [4 + 2 * AGENTS + 2 * (AGENTS - 1)], low: -2, high: 2 }),
      action: categorical(STEER_X.length),
    },
  },
  state: bounded({ shape: [6 * AGENTS], low: -1, high: 1 }),
  maxSteps: 25,
  reset: (rng) => ({
    bodies: Array.from({ length: AGENTS }, () => bodyAtRandom(rng)),
    landmarks: Array.from({ length: AGENTS }, () => ({ x: rng.uniform(-0.9, 0.9), y: rng.uniform(-0.9, 0.9) })),
  }),
  observe: {
    agents({ bodies, landmarks }, agent, out) {
      const self = bodies[agent];
      writeOffsets(out, writeOffsets(out, writeBody(out, 0, self), self, landmarks), self, bodies);
      return out;
    },
    state({ bodies, landmarks }, out) {
      for (let i = 0; i < AGENTS; i++) {
        writeBody(out, 4 * i, bodies[i]);
        out[4 * AGENTS + 2 * i] = landmarks[i].x;
        out[4 * AGENTS + 2 * i + 1] = landmarks[i].y;
      }
      return out;
    },
  },
  step({ bodies, landmarks }, { agents }) {
    for (let i = 0; i < AGENTS; i++) glide(bodies[i], STEER_X[agents[i]], STEER_Y[agents[i]], SPEED);
    let cost = 0;
    for (let i = 0; i < AGENTS; i++) {
      let nearest = Infinity;
      for (let j = 0; j < AGENTS; j++) {
        nearest = Math.min(nearest, distance(landmarks[i], bodies[j]));
        if (j < i && distance(bodies[i], bodies[j]) < 2 * RADIUS) cost += COLLISION_COST;
      }
      cost += nearest / AGENTS;
    }
    feedback.reward = -cost;
    return feedback;
  },
  drawing: spreadDrawing(RADIUS),
});
