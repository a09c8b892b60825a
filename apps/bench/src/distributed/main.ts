// Usage: pnpm bench:distributed [--seconds N] [--filter REGEX]
// It needs redis-server, which it starts on loopback. Each row trains on what real `rl worker` processes collect.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { redisCollector, type RedisCollector } from '@rl/distributed';
import { connect, serverAt } from '@rl/distributed/internal';
import { builtInEnv, type EnvDefinition } from '@rl/envs';
import { mujocoEnv } from '@rl/mujoco';
import { useRuntime } from '@rl/runtime';
import { checkNumber } from '@rl/tensor/internal';
import { impala, sac, train, type Algorithm } from '@rl/trainers';
import frames from './frames.js';
import waiting from './waiting.js';

interface Task {
  readonly algorithm: Algorithm;
  readonly envName: string;
  readonly env: EnvDefinition;
  readonly workers: number;
}

/** Running totals. */
type Reading = Record<'seconds' | 'steps' | 'bytes' | 'sentBytes' | 'serverCpu' | 'learnerCpu', number>;

const near = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const WORKER = [near('../../../cli/dist/bin.js'), 'worker', near('./waiting.js'), near('./frames.js')];
/** More than the server and the workers can have ready at the start, and than the warm-up takes. */
const SKIPPED_BATCHES = 24;

const [cartPole, cheetah] = [builtInEnv('CartPole-v1'), await mujocoEnv('HalfCheetah-v5')];
const slow = { algorithm: impala(), envName: './waiting', env: waiting };
const [ALONE, EIGHT] = ['impala, 5 ms a step, 1 worker', 'impala, 5 ms a step, 8 workers'];
const TASKS: Record<string, Task> = {
  [ALONE]: { ...slow, workers: 1 },
  [EIGHT]: { ...slow, workers: 8 },
  'impala, CartPole': { algorithm: impala(), envName: 'CartPole-v1', env: cartPole, workers: 1 },
  'impala, HalfCheetah': { algorithm: impala(), envName: 'HalfCheetah-v5', env: cheetah, workers: 1 },
  'sac, HalfCheetah': { algorithm: sac({ warmupSteps: 100 }), envName: 'HalfCheetah-v5', env: cheetah, workers: 1 },
  'impala, 4 frames of 84×84': { algorithm: impala(), envName: './frames', env: frames, workers: 1 },
};

const stop = async (child: ChildProcess): Promise<void> => void (child.kill() && (await once(child, 'close')));

async function startServer(): Promise<{ url: string; child: ChildProcess }> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const child = spawn('redis-server', ['--bind', '127.0.0.1', '--port', String(port), '--save', '']);
  await new Promise((resolve, reject) => {
    child.stdout.on('data', (text: Buffer) => /ready to accept/i.test(String(text)) && resolve(undefined));
    child.on('error', reject).on('close', () => reject(new Error('redis-server did not start.')));
  });
  return { url: `redis://127.0.0.1:${port}`, child };
}

/** What a run does in some seconds, once every worker has joined and the queue that built up at first is gone. */
async function measure(url: string, { algorithm, envName, env, workers }: Task, seconds: number): Promise<Reading> {
  const redis = await connect(serverAt(url));
  const done = new AbortController();
  const children = Array.from({ length: workers }, () =>
    spawn(process.execPath, [...WORKER, '--redis', url], { stdio: 'ignore' }).on('close', () => done.abort()),
  );
  let batches: RedisCollector;
  let [joinedAt, first, last]: [number?, Reading?, Reading?] = [];

  async function read(): Promise<Reading> {
    const [{ steps, traffic }, { user, system }] = [batches, process.cpuUsage()];
    const own = { seconds: performance.now() / 1000, steps, bytes: traffic.bytes };
    const info = await redis.info();
    const field = (name: string): number => Number(new RegExp(`^${name}:(.*)`, 'm').exec(info)![1]);
    const serverCpu = field('used_cpu_user') + field('used_cpu_sys');
    const sentBytes = field('total_net_input_bytes') + field('total_net_output_bytes');
    return { ...own, sentBytes, serverCpu, learnerCpu: (user + system) / 1e6 };
  }

  async function onProgress(): Promise<void> {
    if (batches.traffic.actors < workers) return;
    if (batches.policyVersion < (joinedAt ??= batches.policyVersion) + SKIPPED_BATCHES) return;
    if (!first) first = await read();
    else if (performance.now() / 1000 >= first.seconds + seconds) last = await read();
    if (last) done.abort();
  }

  try {
    await train({
      ...{ algorithm, env, steps: 1e9, signal: done.signal, onProgress },
      remote: (request) => (batches = redisCollector({ ...request, url, envName })),
    });
  } catch (error) {
    if (!last) throw done.signal.aborted ? new Error('A worker ended before its time.') : error;
  } finally {
    redis.disconnect();
    await Promise.all(children.map(stop));
  }
  return Object.fromEntries(
    Object.entries(last!).map(([key, value]) => [key, value - first![key as keyof Reading]]),
  ) as Reading;
}

const { values } = parseArgs({
  options: { seconds: { type: 'string', default: '10' }, filter: { type: 'string', default: '' } },
});
const seconds = checkNumber('The benchmark', '--seconds', Number(values.seconds), { above: 0 });
const whole = (value: number): string => Math.round(value).toLocaleString('en-US');
const rounded = (value: number): string => whole(Number(value.toPrecision(2)));

await useRuntime('auto', { threads: 1 });
const { url, child } = await startServer();
const speeds = new Map<string, number>();
try {
  const perCpu = ["Server's MB", "Server's steps", "Learner's steps"].map((what) => `${what} a CPU-second`);
  const titles = ['Run', 'Steps a second', 'Bytes a step', "Server's traffic a step", ...perCpu];
  console.log(`| ${titles.join(' | ')} |\n|${' --- |'.repeat(titles.length)}`);
  for (const [name, task] of Object.entries(TASKS).filter(([name]) => new RegExp(values.filter).test(name))) {
    const { seconds: taken, steps, bytes, sentBytes, serverCpu, learnerCpu } = await measure(url, task, seconds);
    speeds.set(name, steps / taken);
    const sizes = [steps / taken, bytes / steps, sentBytes / steps].map(whole);
    const rates = [sentBytes / 1e6 / serverCpu, steps / serverCpu, steps / learnerCpu].map(rounded);
    console.log(`| ${[name, ...sizes, ...rates].join(' | ')} |`);
  }
} finally {
  await stop(child);
}
const ratio = speeds.get(EIGHT)! / speeds.get(ALONE)!;
if (!Number.isNaN(ratio)) console.log(`\n8 workers collect ${ratio.toFixed(2)} times as fast as one.`);
