// Environments that workers can load.
import { bounded, categorical, defineEnv, unbounded } from '@rl/envs';

/** Observations far from 0, so that normalisation matters, and rewards that depend on the action. */
export default function drift(options) {
  const later = (value) => (options.slow ? Promise.resolve(value) : value);
  return defineEnv({
    source: { module: import.meta.url, export: 'default', options },
    observation: unbounded({ shape: [2] }),
    action: options.discrete ? categorical(3) : bounded({ shape: [2], low: -2, high: 3 }),
    maxSteps: 7,
    reset: (rng) => later({ x: rng.uniform() }),
    ...(options.unsaved && { save: () => ({ socket() {} }), restore: (saved) => saved }),
    observe: ({ x }) => [50 + x, x * x],
    step(state, action, rng) {
      state.x += (options.discrete ? action - 1 : action[0] - action[1]) / 4 + rng.normal(0, 0.1);
      return options.hangs ? new Promise(() => {}) : later({ reward: -Math.abs(state.x), terminated: state.x > 1.5 });
    },
  });
}
