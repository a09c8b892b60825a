import type { EnvDefinition } from '@rl/envs';
import type { Algorithm } from '../../algorithm/define.js';
import type { RandomPlay } from './random-play.js';

const GENERAL = { envs: 64, stepsPerEnv: 32, epochs: 3, batchSize: 256, activation: 'relu', entropyWeight: 0.01 };

export function generalSettings(
  env: EnvDefinition,
  given: Algorithm['options'],
  play: RandomPlay,
  steps: number | undefined,
): {
  options: Algorithm['options'];
  steps?: number;
  stopAtPlateau?: true;
  reasons: { settings: string[]; message: string }[];
} {
  const message = `ppo learns most games, and suits any action. Random play ended ${play.episodes.length} episodes.`;
  const { activation, ...rest } = GENERAL;
  return {
    options: { ...rest, ...(!given.network && { activation }), ...given },
    ...(steps === undefined && { steps: 3_000_000, ...(!env.createAgainst && { stopAtPlateau: true }) }),
    reasons: [{ settings: ['algorithm'], message }],
  };
}
