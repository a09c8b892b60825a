import type { EnvDefinition } from '@rl/envs';
import type { Settings } from '../config.js';

/** A value as `--set` takes it. */
export function spell(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** `gamma=0.99, hidden=[64,64]` */
export function describeSettings(settings: Settings): string {
  return Object.entries(settings)
    .map(([key, value]) => `${key}=${spell(value)}`)
    .join(', ');
}

/** What must stay the same for the trials of a sweep to be comparable. */
export function describeEnv({ observation, action, maxSteps }: EnvDefinition): string {
  return `the observation ${observation}, the action ${action} and ${maxSteps ? `maxSteps ${maxSteps}` : 'no maxSteps'}`;
}
