import type { Preset } from '../algorithm.js';
import type { ImpalaOptions } from '../algorithms/impala.js';

export const IMPALA_PRESETS: Record<string, Preset<ImpalaOptions>> = {
  'CartPole-v1': { steps: 1_000_000, options: {} },
};
