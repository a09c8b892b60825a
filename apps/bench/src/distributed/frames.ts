import { bounded, categorical, defineEnv } from '@rl/envs';

/** Observations of the size of Atari's, after the usual preprocessing, at no cost. */
export default defineEnv({
  observation: bounded({ shape: [4, 84, 84, 1], low: 0, high: 255, dtype: 'uint8' }),
  action: categorical(6),
  maxSteps: 1000,
  reset: () => ({ time: 0 }),
  observe: ({ time }, out) => out.fill(time % 256),
  step: (state) => ({ reward: state.time++ % 2, terminated: false }),
});
