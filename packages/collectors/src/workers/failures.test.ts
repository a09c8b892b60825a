import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from '@jest/globals';
// Workers load the build, so these tests do too.
import { freeRunningCollector, inStepCollector, rollout } from '@rl/collectors';
import { asyncBatchEnv, Rng, WorkerError } from '@rl/envs';
import { faulty } from '../testing/sources.mjs';

const rng = new Rng(0);
const victim = rng.split('env', 1).bits();
const common = { workers: 2, workerTimeout: 0.5, rng };

const drain = async (batches) => {
  for await (const batch of batches) void batch;
};
const KINDS = {
  'in step': (env) => drain(inStepCollector({ ...common, env, envs: 2, stepsPerEnv: 5 })),
  'running free': (env) => drain(freeRunningCollector({ ...common, env, stepsPerEnv: 5 })),
  'a parallel batch': async (env) =>
    rollout(await asyncBatchEnv(env, { ...common, size: 2 }), { steps: 5, rng: new Rng(0) }),
};

/** Counts the threads that start and end while `body` runs. */
async function threadsLeftBy(body) {
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  const [threads, { unref }] = [new Set(), Worker.prototype];
  Worker.prototype.unref = function () {
    threads.add(this);
    return unref.call(this);
  };
  await body().finally(() => (Worker.prototype.unref = unref));
  return { started: threads.size, left: [...threads].filter(({ threadId }) => threadId !== -1).length };
}

describe.each(Object.entries(KINDS))('%s', (kind, run) => {
  const FAULTS = [
    ['throws', /^Worker 1 of 2 failed: Environment 1 failed at step 3: it threw "boom" at .*sources\.mjs:\d+/],
    ['exits', /^Worker 1 of 2 exited with code 7/],
    ['spins', /^Worker 1 of 2 hung: it finished no step in 0.5 s/],
    ['waits', /^Worker 1 of 2 failed: Environment 1 failed at step 3: step waits for a promise that never settles/],
    ['crashes', /^Worker 1 of 2 crashed: boom/],
  ];

  test.each(kind === 'in step' ? FAULTS : FAULTS.slice(0, 3))(
    'a worker that %s fails the call with its number and cause, and no worker is left',
    async (fault, message) => {
      let error;
      const threads = await threadsLeftBy(() => run(faulty({ fault, victim })).catch((thrown) => (error = thrown)));
      expect(error).toBeInstanceOf(WorkerError);
      expect(error).toMatchObject({ worker: 1, message: expect.stringMatching(message) });
      if (fault === 'throws')
        expect(error.cause).toMatchObject({ streamId: 1, step: 3, cause: { name: 'RangeError' } });
      expect(threads).toEqual({ started: 2, left: 0 });
    },
  );
});

test.each([
  [{ export: 'missing' }, 'has no export "missing"'],
  [{ export: 'notAnEnv' }, 'gave 5, not an environment definition'],
  [{ export: 'pendulum' }, 'needs a source of its own'],
  [{ module: 'file:///nowhere/env.ts' }, 'Give compiled JavaScript'],
])('a source with %j fails the start, and every later call', async (change, message) => {
  const env = faulty({});
  const batches = inStepCollector({
    env: { ...env, source: { ...env.source, ...change } },
    workers: 1,
    stepsPerEnv: 1,
    rng,
  });
  await expect(batches.ready).rejects.toThrow(message);
  await expect(batches.nextBatch()).rejects.toThrow(message);
  await batches.close();
});

test('neither idle time nor a long batch of short steps counts as a hang', async () => {
  await using batches = inStepCollector({ ...common, env: faulty({ stepMs: 20 }), envs: 2, stepsPerEnv: 40 });
  await batches.ready;
  await new Promise((resume) => setTimeout(resume, 700));
  expect((await batches.nextBatch()).size).toBe(80);
});

test('closing in the middle of a batch ends iteration, and closes the environments that can be', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'rl-workers-'));
  const env = faulty({ fault: 'spins', victim, stepMs: 1, log: join(folder, 'log') });
  const threads = await threadsLeftBy(async () => {
    const batches = inStepCollector({ env, envs: 2, workers: 2, stepsPerEnv: 100_000, rng });
    await batches.ready;
    const iterating = drain(batches);
    await new Promise((resume) => setTimeout(resume, 200));
    await Promise.all([batches.close(), batches.close(), iterating]);
    await expect(batches.nextBatch()).rejects.toThrow('closed');
  });
  expect(threads).toEqual({ started: 2, left: 0 });
  expect(readFileSync(join(folder, 'log'), 'utf8').match(/closed/g)).toHaveLength(1);
  rmSync(folder, { recursive: true });
});

function inProcess(script) {
  const cwd = fileURLToPath(new URL('../..', import.meta.url));
  const imports = `import * as rl from '@rl/collectors'; import { builtInEnv, Rng } from '@rl/envs';
    const options = { env: builtInEnv('CartPole-v1'), envs: 4, stepsPerEnv: 250, rng: new Rng(0) };`;
  // Each thread's young generation would otherwise grow by some 10 MB, at a moment of its own.
  const flags = ['--expose-gc', '--max-semi-space-size=1', '--input-type=module', '--eval', imports + script];
  return execFileSync(process.execPath, flags, { cwd, encoding: 'utf8', timeout: 100_000 });
}

test('workers that were never closed do not keep a process alive', () => {
  expect(inProcess('console.log((await rl.freeRunningCollector({ ...options, workers: 2 }).nextBatch()).size)')).toBe(
    '1000\n',
  );
});

test('memory stays flat over ten million steps, whose episodes nobody takes', () => {
  const [steps, growth] = JSON.parse(
    inProcess(`
      const sources = [
        rl.collector({ ...options, policy: rl.randomPolicy(options.env.action) }),
        rl.inStepCollector({ ...options, workers: 2 }),
        rl.freeRunningCollector({ ...options, workers: 2 }),
      ];
      const batches = [];
      async function residentAfter(rounds) {
        for (let round = 0; round < rounds; round++) {
          await Promise.all(sources.map(async (source, i) => (batches[i] = await source.nextBatch(batches[i]))));
        }
        // What one collection frees is given back in the background, and the next one waits for that.
        gc();
        gc();
        return process.memoryUsage.rss();
      }
      const early = await residentAfter(1000);
      const growth = (await residentAfter(2400)) - early;
      console.log(JSON.stringify([sources.reduce((sum, { steps }) => sum + steps, 0), growth]));`),
  );
  expect(steps).toBeGreaterThan(1e7);
  // The resident size covers the workers' heaps too. Keeping one number for each step would add 58 MB.
  expect(growth).toBeLessThan(30e6);
});
