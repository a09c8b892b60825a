import type { Preset } from '../algorithm.js';
import type { PpoOptions } from '../algorithms/ppo.js';

/* The settings start from those of Schulman et al. 2017. docs/simulators.md has the score of each. */

/** Batches of 2,000 steps, so that a run ends on exactly a million. */
const SHARED: PpoOptions = { envs: 8, stepsPerEnv: 250, batchSize: 125, learningRate: { from: 6e-4, to: 0 } };

export const PPO_MUJOCO_PRESETS: Record<string, Preset<PpoOptions>> = {
  'HalfCheetah-v5': { steps: 1_000_000, options: { ...SHARED, gamma: 0.98, lambda: 0.92, initialScale: 0.4 } },
  // With less exploration, more seeds stall at a return of 1,000 to 2,000.
  'Hopper-v5': { steps: 1_000_000, options: { ...SHARED, gamma: 0.995, initialScale: 1, entropyWeight: 0.003 } },
  'Walker2d-v5': { steps: 1_000_000, options: { ...SHARED, initialScale: 0.6 } },
  'InvertedPendulum-v5': { steps: 100_000, options: { ...SHARED, initialScale: 0.4 } },
};
