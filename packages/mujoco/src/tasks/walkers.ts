import { locomotion } from './locomotion.js';
import { chain, degrees, floating, type Capsule, type Joint, type Link, type PlanarBody } from './planar-body.js';
import { jitter } from './task.js';

/* After Erez, Tassa and Todorov 2011, with the figures of Gymnasium's Hopper-v5 and Walker2d-v5 (Farama Foundation, MIT). */

const HEIGHT = 1.25;
const FRICTION = 0.9;

/** A straight leg with its foot flat, 0.1 m above the floor. */
function leg(side: string, motor: Omit<Joint, 'motion'>, foot: Omit<Capsule, 'tilt' | 'radius'>): Link {
  const joint = (low: number, high: number): Joint[] => [
    { motion: 'backPitch', range: [degrees(low), degrees(high)], ...motor },
  ];
  const hanging = (length: number, radius: number): Capsule[] => [
    { centre: [0, -length / 2], halfLength: length / 2, radius, friction: FRICTION },
  ];
  const sole = { ...foot, tilt: degrees(-90), radius: 0.06 };
  return chain([
    { name: `${side}Thigh`, pivot: [0, -0.2], joints: joint(-150, 0), capsules: hanging(0.45, 0.05) },
    { name: `${side}Shin`, pivot: [0, -0.45], joints: joint(-150, 0), capsules: hanging(0.5, 0.04) },
    { name: `${side}Foot`, pivot: [0, -0.5], joints: joint(-45, 45), capsules: [sole] },
  ]);
}

function upright(legs: readonly Link[]): Omit<PlanarBody, 'collides'> {
  const capsules: Capsule[] = [{ centre: [0, 0], halfLength: 0.2, radius: 0.05, friction: FRICTION }];
  const root: Link = { name: 'torso', pivot: [0, HEIGHT], joints: floating(HEIGHT), capsules, children: legs };
  return { root, timestep: 0.002, integrator: 'RK4', controlLimit: 1 };
}

const SHARED = { frameSkip: 4, controlCost: 1e-3, speedLimit: 10 };
const START_NOISE = 5e-3;

export const hopper = locomotion({
  ...SHARED,
  description: 'Hop forward on one leg without falling',
  body: {
    ...upright([
      leg('only', { armature: 1, damping: 1, gear: 200 }, { centre: [0.065, 0], halfLength: 0.195, friction: 2 }),
    ]),
    collides: 'everything, slippery',
    contacts: { margin: 0.001, solimp: [0.8, 0.8, 0.01] },
  },
  motors: 3,
  reset: (physics, rng) => jitter(physics, rng, START_NOISE),
  isHealthy({ qpos, qvel }) {
    for (let i = 0; i < qvel.length; i++) {
      if (Math.abs(qvel[i]) >= 100 || (i >= 2 && Math.abs(qpos[i]) >= 100)) return false;
    }
    return qpos[1] > 0.7 && Math.abs(qpos[2]) < 0.2;
  },
});

export const walker2d = locomotion({
  ...SHARED,
  description: 'Walk forward on two legs without falling',
  body: {
    ...upright(
      ['right', 'left'].map((side) =>
        leg(side, { armature: 0.01, damping: 0.1, gear: 100 }, { centre: [0.1, 0], halfLength: 0.1, friction: 1.9 }),
      ),
    ),
    collides: 'floor',
    floor: { friction: 0.7 },
  },
  motors: 6,
  reset: (physics, rng) => jitter(physics, rng, START_NOISE),
  isHealthy: ({ qpos }) => qpos[1] > 0.8 && qpos[1] < 2 && Math.abs(qpos[2]) < 1,
});
