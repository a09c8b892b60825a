import type { CompiledRuntimeName } from '@rl/compiler';
import { serveRuns } from '@rl/distributed';
import { checkNumber } from '@rl/tensor/internal';
import { interruptible } from '../interrupted.js';
import { checkServed, servedEnvs, servedNames } from '../served-envs.js';
import { serveSweeps } from '../sweep/serve.js';

interface WorkerFlags {
  readonly redis: string;
  readonly jobs?: number;
  readonly actors?: number;
  readonly runtime?: CompiledRuntimeName | 'auto';
}

export async function workerCommand(
  named: readonly string[],
  { redis: url, jobs = 1, actors, runtime }: WorkerFlags,
): Promise<void> {
  checkNumber('worker', '--jobs', jobs, { min: 0, max: 1024, integer: true });
  const envs = Object.fromEntries(servedEnvs(await servedNames(named)));
  await checkServed(named);
  await interruptible(async (interruption) => {
    // Each service runs until the signal comes, and one that fails ends the other.
    const stop = new AbortController();
    const { signal } = stop;
    interruption.addEventListener('abort', () => stop.abort());
    const services = [serveRuns({ url, envs, actors, runtime, signal })];
    if (jobs > 0) services.push(serveSweeps({ url, named, jobs, signal }));
    await Promise.all(services).finally(() => stop.abort());
  });
}
