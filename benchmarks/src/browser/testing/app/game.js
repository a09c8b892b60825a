import { bounded, defineEnv } from '@rl/envs';

/** Steer towards 0. With `failAt` it throws on that step of an episode, and with `hangAt` it never returns. */
export default function game({ failAt, hangAt, name = 'default' } = {}) {
  return defineEnv({
    source: { module: import.meta.url, export: name, options: { failAt, hangAt } },
    observation: bounded({ shape: [1], low: -50, high: 50 }),
    action: bounded({ shape: [1], low: -2, high: 2 }),
    maxSteps: 20,
    reset: (rng) => ({ position: rng.uniform(-3, 3), steps: 0 }),
    observe: ({ position }) => [position],
    step(state, action) {
      if (++state.steps === failAt) throw new Error('boom');
      while (state.steps === hangAt);
      state.position += action[0];
      return { reward: -Math.abs(state.position), terminated: false };
    },
  });
}
