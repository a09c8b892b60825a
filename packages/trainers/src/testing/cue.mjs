// An environment that workers can load.
import { defineEnv } from '@rl/envs';
import { bounded, categorical } from '@rl/tensor';

/** A sign is shown on the first step, and must be named after 6 to 10 blank ones. Guessing scores 0.5. */
export default defineEnv({
  source: { module: import.meta.url, export: 'default' },
  observation: bounded({ shape: [2], low: -1, high: 1 }),
  action: categorical(2),
  reset: (rng) => ({ sign: rng.integer(2), time: 0, asked: 7 + rng.integer(5) }),
  observe: ({ sign, time, asked }) => [time === 0 ? 2 * sign - 1 : 0, Number(time === asked)],
  step(state, action) {
    const terminated = state.time++ === state.asked;
    return { reward: Number(terminated && action === state.sign), terminated };
  },
});
