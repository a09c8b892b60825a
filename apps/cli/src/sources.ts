import type { Dataset } from '@rl/datasets';
import type { EnvDefinition } from '@rl/envs';
import type { Settings } from './config.js';
import { canonicalJson } from './env-options.js';
import { loadEnv } from './load-env.js';

/** Opens each environment and dataset once, however often the settings are read. */
export class Sources {
  private readonly envs = new Map<string, Promise<EnvDefinition>>();
  private readonly datasets = new Map<string, Promise<Dataset>>();

  env(name: string, options: Settings): Promise<EnvDefinition> {
    const key = canonicalJson([name, options]);
    if (!this.envs.has(key)) this.envs.set(key, loadEnv(name, options));
    return this.envs.get(key)!;
  }

  dataset(path: string): Promise<Dataset> {
    if (!this.datasets.has(path))
      this.datasets.set(
        path,
        import('@rl/datasets').then(({ openDataset }) => openDataset(path)),
      );
    return this.datasets.get(path)!;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.datasets.values()].map(async (dataset) => (await dataset).close()));
  }
}
