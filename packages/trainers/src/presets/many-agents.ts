import type { Preset } from '../algorithm.js';
import type { MaddpgOptions, MappoOptions, VdnOptions } from '../algorithms/many-agents.js';

/* docs/results.md has the score of each. */

export const TEAM_PPO_PRESETS: Record<string, Preset<MappoOptions>> = {};

export const MIXER_PRESETS: Record<string, Preset<VdnOptions>> = {};

export const MADDPG_PRESETS: Record<string, Preset<MaddpgOptions>> = {};
