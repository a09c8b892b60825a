import type { Preset } from '../algorithm.js';
import type { SacOptions } from '../algorithms/sac.js';

/* The settings start from those of RL Baselines3 Zoo. docs/results.md has the score of each. */

export const SAC_PRESETS: Record<string, Preset<SacOptions>> = {
  'Pendulum-v1': { steps: 20_000, options: { warmupSteps: 100 } },
};
