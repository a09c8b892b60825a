import { once } from 'node:events';
import { connect, serverAt } from '@rl/distributed/internal';
import { interruptible } from '../interrupted.js';
import { servedEnvs } from '../served-envs.js';

interface WorkerFlags {
  readonly redis: string;
}

export async function workerCommand(named: readonly string[], { redis: url }: WorkerFlags): Promise<void> {
  const server = serverAt(url);
  const envs = await servedEnvs(named);
  const redis = await connect(server);
  console.error(`Connected to ${server.label}, with ${Object.keys(envs).length} environments.`);
  // Each service runs until the signal comes, and then resolves.
  await interruptible((signal) => Promise.all([once(signal, 'abort')]));
  redis.disconnect();
}
