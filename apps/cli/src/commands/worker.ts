import type { CompiledRuntimeName } from '@rl/compiler';
import { serveRuns } from '@rl/distributed';
import { interruptible } from '../interrupted.js';
import { servedEnvs } from '../served-envs.js';

interface WorkerFlags {
  readonly redis: string;
  readonly actors?: number;
  readonly runtime?: CompiledRuntimeName | 'auto';
}

export async function workerCommand(
  named: readonly string[],
  { redis: url, actors, runtime }: WorkerFlags,
): Promise<void> {
  const envs = await servedEnvs(named);
  // Each service runs until the signal comes, and then resolves.
  await interruptible((signal) => Promise.all([serveRuns({ url, envs, actors, runtime, signal })]));
}
