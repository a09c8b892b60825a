import { defineEnv } from '@rl/envs';
import { bounded, categorical } from '@rl/tensor';

/** Walking right from the start takes 5 steps, so the best return is −5. */
export const corridor = defineEnv({
  observation: bounded({ shape: [1], low: 0, high: 1 }),
  action: categorical(2),
  maxSteps: 30,
  reset: () => ({ position: 0 }),
  observe: (state) => [state.position / 5],
  step(state, action) {
    state.position = Math.max(0, state.position + (action === 1 ? 1 : -1));
    return { reward: -1, terminated: state.position === 5 };
  },
});

/** Name the number that is shown, 5 times. The best return is 0, and ignoring it gives −1.67 at best. */
export const echo = defineEnv({
  observation: bounded({ shape: [1], low: -1, high: 1 }),
  action: bounded({ shape: [1], low: -2, high: 2 }),
  maxSteps: 5,
  reset: (rng) => ({ goal: rng.uniform(-1, 1) }),
  observe: (state) => [state.goal],
  step(state, action, rng) {
    const reward = -((action[0] - state.goal) ** 2);
    state.goal = rng.uniform(-1, 1);
    return { reward, terminated: false };
  },
});

/** Settings under which a run of 64 steps makes a few updates. */
export const TINY = {
  ppo: { hidden: [4], envs: 2, stepsPerEnv: 8, epochs: 2, batchSize: 6 },
  sac: { hidden: [4], warmupSteps: 16, batchSize: 4 },
};
