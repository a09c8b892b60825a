import type { Settings } from './config.js';

/** The settings that are paths of data, not of code. */
export const DATA_KEYS: readonly string[] = ['dataset', 'from'];

/** The settings with another path for the dataset and for the run to start from. */
export function mapDataPaths(settings: Settings, move: (path: string) => string): Settings {
  const moved = (key: string, value: unknown): unknown =>
    DATA_KEYS.includes(key) && typeof value === 'string' ? move(value) : value;
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, moved(key, value)]));
}
