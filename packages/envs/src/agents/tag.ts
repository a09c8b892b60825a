import { bounded, UsageError } from '@rl/tensor';
import { tagDrawing } from '../drawings/many-players.js';
import { bodyAtRandom, distance, glide, writeBody, writeOffsets } from './arena.js';
import { defineAgentsEnv } from './define-agents-env.js';

const CHASERS = 2;
const CHASER_SPEED = 0.1;
const EVADER_SPEED = 0.11;
const CATCH_DISTANCE = 0.2;
const DISTANCE_COST = 0.1;
/** A body's own four numbers, then two for each chaser. */
const EVADER_VIEW = 4 + 2 * CHASERS;

const view = (size: number) => bounded({ shape: [size], low: -2, high: 2 });
const action = bounded({ shape: [2], low: -1, high: 1 });
const feedback = { reward: { chasers: new Float64Array(CHASERS), evaders: 0 }, terminated: false };

/**
 * Two chasers hunt a faster evader, which starts again somewhere else when it is caught. A catch earns both chasers 1
 * and costs the evader 1. Each chaser also pays for its distance, so it has something to learn before its first catch.
 *
 * An agent steers in x and y. It sees its position and velocity, and the relative position of each other chaser. A chaser
 * also sees the evader's relative position and its velocity.
 */
export const tag = defineAgentsEnv({
  id: 'Tag-v0',
  agents: {
    chasers: { count: CHASERS, observation: view(EVADER_VIEW + 2), action },
    evaders: { count: 1, observation: view(EVADER_VIEW), action },
  },
  maxSteps: 50,
  reset: (rng) => ({ chasers: Array.from({ length: CHASERS }, () => bodyAtRandom(rng)), evader: bodyAtRandom(rng) }),
  observe: {
    chasers({ chasers, evader }, agent, out) {
      const self = chasers[agent];
      const at = writeOffsets(out, writeBody(out, 0, self), self, chasers);
      writeBody(out, at, evader);
      out[at] = evader.x - self.x;
      out[at + 1] = evader.y - self.y;
      return out;
    },
    evaders({ chasers, evader }, _, out) {
      writeOffsets(out, writeBody(out, 0, evader), evader, chasers);
      return out;
    },
  },
  step(state, actions, rng) {
    const { chasers, evader } = state;
    const { reward } = feedback;
    let catches = 0;
    glide(evader, actions.evaders[0][0], actions.evaders[0][1], EVADER_SPEED);
    for (let i = 0; i < CHASERS; i++) {
      glide(chasers[i], actions.chasers[i][0], actions.chasers[i][1], CHASER_SPEED);
      if (distance(chasers[i], evader) < CATCH_DISTANCE) catches = 1;
    }
    for (let i = 0; i < CHASERS; i++) reward.chasers[i] = catches - DISTANCE_COST * distance(chasers[i], evader);
    reward.evaders = 0 - catches;
    if (catches > 0) state.evader = bodyAtRandom(rng);
    return feedback;
  },
  drawing: tagDrawing(CATCH_DISTANCE / 2),
});

/** How much a wall repels the fleeing script, beside a chaser at the same distance. */
const WALL_WEIGHT = 0.25;

/**
 * A fixed script for the evader of `Tag-v0`, to measure chasers against. It runs at full speed away from the chasers and
 * the walls, each of which counts by the inverse of its distance. The evader's return is minus the number of catches.
 *
 * @param observation - The evader's 8 numbers.
 * @returns Its action.
 */
export function fleeChasers(observation: ArrayLike<number>): [number, number] {
  if (observation?.length !== EVADER_VIEW) {
    throw new UsageError(`fleeChasers: give the ${EVADER_VIEW} numbers that one evader of Tag-v0 observes.`);
  }
  const fromWalls = (at: number): number => WALL_WEIGHT * (1 / (1.05 + at) - 1 / (1.05 - at));
  let x = fromWalls(observation[0]);
  let y = fromWalls(observation[1]);
  for (let at = 4; at < EVADER_VIEW; at += 2) {
    const squared = observation[at] ** 2 + observation[at + 1] ** 2 + 1e-9;
    x -= observation[at] / squared;
    y -= observation[at + 1] / squared;
  }
  const length = Math.hypot(x, y) || 1;
  return [x / length, y / length];
}
