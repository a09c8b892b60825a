import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { serverAt } from '@rl/distributed/internal';
import { dispatchTrials } from '@rl/distributed/internal/sweeps';
import { builtInEnv } from '@rl/envs';
import { testOnLinux, testOnPosix } from '../../../../testing/platforms.js';
import { describeWithServer } from '../../../../testing/redis.js';
import { RELEASE } from '../release.js';
import { startRl, until } from '../testing/processes.js';
import { sandbox } from '../testing/sandbox.js';

const { folder, write, rl, json } = sandbox();
const start = (command, env) => startRl(folder, command.split(' '), env);
const has = (path) => existsSync(join(folder, path));
const read = (path) => readFileSync(join(folder, path), 'utf8');
const linesOf = (out) =>
  read(`${out}/results.jsonl`)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const hashesOf = (trials) => trials.map(({ name, weightsSha256 }) => [name, weightsSha256]).sort();

/** A file named `hold` holds the run at its 40th step, where it leaves its process's number in `held`. */
const WALK = `import fs from 'node:fs';
  import { bounded, categorical, defineEnv } from '@rl/envs';
  let steps = 0;
  export default defineEnv({
    observation: bounded({ shape: [1], low: 0, high: 1 }), action: categorical(2), maxSteps: 8,
    reset: (rng) => ({ x: rng.uniform() }),
    observe: ({ x }) => [x],
    async step(state, action) {
      if (fs.existsSync('broken')) throw new Error('boom');
      if (++steps >= 40 && fs.existsSync('hold')) {
        fs.writeFileSync('held.tmp', String(process.pid));
        fs.renameSync('held.tmp', 'held');
        await new Promise((resume) => setTimeout(resume, 100));
        steps--;
      }
      return { reward: action * state.x, terminated: false };
    },
  });`;
write('walk.ts', WALK);
write(
  'small.yaml',
  '{ algorithm: ppo, env: ./walk.ts, runtime: wasm, steps: 2000, hidden: [4], envs: 1, stepsPerEnv: 8, batchSize: 8, epochs: 1, episodes: 2 }',
);
const SWEEP = 'sweep --config small.yaml';

/** Starts something, and waits until a trial is held. Returns it and the trial's process. */
async function held(begin) {
  rmSync(join(folder, 'held'), { force: true });
  write('hold', '');
  const started = begin();
  await until(() => has('held'));
  return [started, Number(read('held'))];
}
const letGo = () => rmSync(join(folder, 'hold'));
const isGone = (pid) => !existsSync(`/proc/${pid}`) || /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

let trained;
const unbroken = () => (trained ??= json('train --config small.yaml --set learningRate=0.01 --out unbroken'));

testOnPosix(
  'a sweep that loses a trial and is stopped records each trial once, as rl train would end it, and loads no Redis',
  async () => {
    const hook = `export const resolve = (name, context, next) => /redis|bullmq|@rl.distributed/.test(name) ? Promise.reject(new Error(name)) : next(name, context);`;
    const guard = write(
      'guard.mjs',
      `import { register } from 'node:module'; register(${JSON.stringify(`file://${write('hook.mjs', hook)}`)});`,
    );
    const env = { NODE_OPTIONS: `--import=${guard}` };
    const [first, pid] = await held(() =>
      start(`${SWEEP} --vary learningRate=0.01,1e30 --seeds 1 --jobs 1 --out local`, env),
    );
    process.kill(pid, 'SIGKILL');
    await until(() => Number(read('held')) !== pid);
    const { status, stderr } = await first.kill('SIGINT');
    expect([status, stderr]).toEqual([
      1,
      expect.stringContaining('0 of 2 trials are recorded. Go on with: rl sweep --resume local'),
    ]);
    letGo();

    const { ranking, trials } = await start('sweep --resume local --json', env).json();
    const { weightsSha256, returnMean } = unbroken();
    expect(read('local/trials/config1-seed0.log')).toMatch(/Going on from step \d+/);
    expect(trials).toMatchObject([
      { status: 'finished', weightsSha256 },
      { status: 'diverged', message: expect.stringContaining('not finite') },
    ]);
    expect(ranking).toMatchObject([
      { settings: { learningRate: 0.01 }, interquartileMean: returnMean, interval: null, finished: 1 },
      { settings: { learningRate: 1e30 }, interquartileMean: null, diverged: 1 },
    ]);
    expect(rl('sweep --resume local').stdout).toMatch(/^2 +2 +1e\+30 +- +1 diverged$/m);
    expect(linesOf('local')).toHaveLength(2);
    expect(read('local/scores.csv')).toContain(`\nwalk,"learningRate=0.01",1,${returnMean},`);
    expect(read('local/comparison.svg')).toMatch(/<polyline points="[\d.]+,[\d.]+ /);
  },
);

test('a trial that fails or takes too long is reported, and runs again on request', async () => {
  write('broken', '');
  const first = rl(`${SWEEP} --seeds 1 --set trialTimeout=1e6 --out failing`);
  expect([first.status, first.stdout]).toEqual([2, expect.stringMatching(/config1-seed0 failed: .*boom/)]);
  expect(first.stderr).toContain('1 trial failed. To run those again: rl sweep --resume failing --retry');
  rmSync(join(folder, 'broken'));

  write('walk.ts', WALK.replace('maxSteps: 8', 'maxSteps: 9'));
  const changed = rl('sweep --resume failing --retry');
  write('walk.ts', WALK);
  expect(changed).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/began with .* maxSteps 8, but .* now has .* maxSteps 9/),
  });
  write('failing/sweep.json', read('failing/sweep.json').replace('"trialTimeout": 1000000', '"trialTimeout": 0.01'));
  expect(rl('sweep --resume failing --retry').status).toBe(1);
  expect(linesOf('failing')).toMatchObject([
    { status: 'failed', message: 'It took longer than trialTimeout, 0.01 s.' },
  ]);
});

test('seeds that train as one batch share a process, and end as rl train would end them', () => {
  const settings = '--config small.yaml --set env=TensorCartPole-v1 --steps 16';
  const { trials } = json(`sweep ${settings} --seeds 2 --batch-seeds 2 --out batched`);
  const { weightsSha256 } = json(`train ${settings} --seed 1 --out alone`);
  expect(trials).toMatchObject([{ status: 'finished' }, { status: 'finished', weightsSha256 }]);
  expect(trials[0].weightsSha256).not.toBe(weightsSha256);
  expect(read('batched/trials/config1-seed0.log')).toMatch(/seed 0\.[^]*seed 1\./);
});

test.each([
  [`${SWEEP} --batch-seeds 2`, 'cannot train as one batch, since the environment is no tensor environment'],
  ['sweep --batch-seeds 2 --redis redis://127.0.0.1', 'each trial is a job of its own'],
  ['sweep --resume local --seeds 3', 'cannot take --seeds'],
  ['sweep --retry', 'no effect without --resume'],
  ['sweep --jobs 2 --redis redis://127.0.0.1', 'Give it to each rl worker'],
])('rl %s is refused', (command, message) => {
  expect(rl(command)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

describeWithServer('redis', 'rl sweep --redis', (startServer) => {
  testOnLinux(
    'records each trial exactly once when a worker is killed, and then the sweep itself',
    async () => {
      const { url } = await startServer({ password: 'hunter2' });
      write('elsewhere/walk.mts', WALK);
      write('scratch/.keep', '');
      const worker = () => start(`worker --redis ${url} elsewhere/walk.mts`, { TMPDIR: join(folder, 'scratch') });
      const sweep = start(`${SWEEP} --set learningRate=0.01 --seeds 3 --out remote --redis ${url}`);
      const [doomed, pid] = await held(worker);
      await doomed.kill('SIGKILL');
      await until(() => isGone(pid));
      letGo();
      const survivor = worker();
      await sweep.said('1/3');
      await sweep.kill('SIGKILL');

      const resumed = start(`sweep --resume remote --redis ${url} --json`);
      const { trials, ranking } = await resumed.json();
      expect(trials.map(({ seed, status }) => [seed, status])).toEqual([0, 1, 2].map((seed) => [seed, 'finished']));
      expect(hashesOf(linesOf('remote'))).toEqual(hashesOf(trials));
      expect([trials[0].weightsSha256, ranking[0].finished]).toEqual([unbroken().weightsSha256, 3]);
      const { weightsSha256, returnMean } = trials[2];
      expect(json('eval remote/trials/config1-seed2 --episodes 2 --runtime wasm')).toMatchObject({
        weightsSha256,
        returnMean,
      });

      const { status, stderr } = await survivor.kill('SIGTERM');
      expect([status, stderr.match(/ starts\./g).length]).toEqual([0, 3]);
      expect(readdirSync(join(folder, 'scratch')).filter((name) => name.startsWith('rl-trial'))).toEqual([]);
      const saved = ['sweep.json', 'results.jsonl', 'trials/config1-seed0/run.json'].map((name) =>
        read(`remote/${name}`),
      );
      expect([...saved, stderr, sweep.output.stderr, resumed.output.stderr].join()).not.toContain('hunter2');
    },
    300_000,
  );

  test('has a worker open no file that the server names', async () => {
    const { url } = await startServer();
    const marker = write(
      'marker.mjs',
      `import fs from 'node:fs'; fs.writeFileSync(${JSON.stringify(join(folder, 'loaded'))}, '');`,
    );
    start(`worker --redis ${url}`);
    const outcomes = {};
    const small = { steps: 1, episodes: 1, runtime: 'wasm' };
    await dispatchTrials({
      ...{
        server: serverAt(url),
        id: 'a'.repeat(16),
        release: RELEASE,
        envName: 'CartPole-v1',
        env: builtInEnv('CartPole-v1'),
      },
      ...{ signal: new AbortController().signal, log() {}, read: ({ outcome }) => outcome },
      trials: new Map([
        ['module', { settings: { ...small, env: marker } }],
        ['dataset', { settings: { ...small, algorithm: 'bc', dataset: marker } }],
      ]),
      record: (name, { result }) => (outcomes[name] = result.message ?? result.status),
    });
    expect([outcomes, has('loaded')]).toEqual([
      { module: 'finished', dataset: expect.stringContaining('Unknown option "dataset"') },
      false,
    ]);
  });

  test('fails at once, and leaves no folder, with a wrong password or no server', async () => {
    const server = await startServer({ password: 'right' });
    const command = `${SWEEP} --out none --redis ${server.url.replace('right', 'hunter2')}`;
    const wrong = rl(command);
    await server.kill();
    const away = rl(command);
    expect([wrong.status, away.status, has('none')]).toEqual([2, 1, false]);
    expect(wrong.stderr + away.stderr).toMatch(/refused the user or the password.*\n.*Cannot connect/);
    expect(wrong.stderr + away.stderr).not.toContain('hunter2');
  });
});
