// An agent starts near the left end of a corridor and must walk to position 10. Each step costs 1.
// Train it with: rl train ppo ./corridor.ts
import { bounded, categorical, defineEnv } from '@rl/envs';

export default defineEnv({
  observation: bounded({ shape: [1], low: 0, high: 1 }),
  action: categorical(2),
  maxSteps: 100,
  reset: (rng) => ({ position: rng.integer(3) }),
  observe: (state) => [state.position / 10],
  step(state, action) {
    state.position = Math.max(0, state.position + (action === 1 ? 1 : -1));
    return { reward: -1, terminated: state.position === 10 };
  },
});
