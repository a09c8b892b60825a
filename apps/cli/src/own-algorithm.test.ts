import fs from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { option, schema } from '@rl/tensor';
import { defineAlgorithm, dqn } from '@rl/trainers';
import { testOnPosix } from '../../../testing/platforms.js';
import { describeWithServer } from '../../../testing/redis.js';
import { RUN_KEYS } from './settings-schema.js';
import { SWEEP_KEYS } from './sweep/plan.js';
import { startRl } from './testing/processes.js';
import { inRepository, sandbox } from './testing/sandbox.js';

const { folder, write, rl, json } = sandbox();
const at = (path) => join(folder, path);
const read = (path) => fs.readFileSync(at(path), 'utf8');
const edit = (path, change) => write(path, JSON.stringify(change(JSON.parse(read(path)))));
const start = (command) => startRl(folder, command.split(' '));

const SOFT_Q = fs.readFileSync(inRepository('apps/examples/soft-q.ts'), 'utf8');
const NETWORK = `import { mlp } from '@rl/nn';
  export default ({ inputs, outputs, rng }) => mlp({ inputs, outputs, hidden: [4], rng });`;
/** Every episode takes `length` steps. While there is a file "fatal", the 150th step kills the process. */
const WALK = `import fs from 'node:fs';
  import { categorical, defineEnv, unbounded } from '@rl/envs';
  let steps = 0;
  export default ({ length = 5, name = 'moves' }) => defineEnv({
    observation: unbounded({ shape: [1] }), action: categorical(2), reset: () => ({ time: 0 }), observe: (s) => [s.time],
    step(state, action) {
      if (++steps === 150 && fs.existsSync('fatal')) process.kill(process.pid, 'SIGKILL');
      return { reward: action, terminated: ++state.time >= length, info: { [name]: 1 } };
    },
  });`;
const SMALL = 'runtime: wasm\nsteps: 256\nwarmupSteps: 32\nbatchSize: 8\nenvs: 2\nepisodes: 2\n';

/** The code in a project, each module of which leaves a file when it runs. */
function project(name: string): void {
  const modules = { 'Soft-Q.ts': SOFT_Q, 'net.ts': NETWORK, 'hard.ts': WALK.replace('= 5', '= 9') };
  for (const [file, text] of Object.entries(modules))
    write(`${name}/${file}`, `${text}\nprocess.getBuiltinModule('fs').writeFileSync('ran', '');`);
  const code = 'algorithm: ./Soft-Q.ts\nnetwork: ./net.ts\nevaluation: { every: 128, episodes: 1, env: ./hard.ts }\n';
  write(`${name}/own.yaml`, `${code}env: ../walk.ts\n${SMALL}`);
}
const hasRun = (): boolean => fs.existsSync(at('ran'));
const forget = (): void => fs.rmSync(at('ran'), { force: true });

let whole;
beforeAll(() => {
  write('walk.ts', WALK);
  write('small.yaml', SMALL);
  project('mine');
  whole = json('train --config mine/own.yaml --out mine/whole');
});

test('a run records its modules from its folder, and its config.yaml repeats it, also on workers', () => {
  expect(JSON.parse(read('mine/whole/run.json')).settings).toMatchObject({
    algorithm: './../Soft-Q.ts',
    network: './../net.ts',
    evaluation: { env: './../hard.ts' },
  });
  expect(read('mine/whole/config.yaml')).toMatch(/algorithm: \.\/\.\.\/Soft-Q\.ts[^]*network: \.\/\.\.\/net\.ts/);
  expect(json('train --config mine/whole/config.yaml --workers 2').weightsSha256).toBe(whole.weightsSha256);
  for (const other of ['alpha=0.5', 'network=null'])
    expect(json(`train --config mine/own.yaml --set ${other}`).weightsSha256).not.toBe(whole.weightsSha256);
});

test('eval, record and export load none of its modules', () => {
  forget();
  expect(json('eval mine/whole --episodes 2 --runtime wasm').returnMean).toBe(whole.returnMean);
  json('record mine/whole --episodes 1 --output episodes --runtime wasm');
  json('export mine/whole --format js --output policy.mjs');
  expect([hasRun(), read('policy.mjs')]).toEqual([false, expect.stringContaining('export')]);
});

testOnPosix('a killed run ends with the same weights, also after its algorithm has moved', async () => {
  project('killed');
  write('fatal', '');
  const { signal } = await start('train --config killed/own.yaml --checkpoint-seconds 0 --out killed/run').ended;
  expect(signal).toBe('SIGKILL');
  fs.rmSync(at('fatal'));
  fs.renameSync(at('killed/Soft-Q.ts'), at('Soft-Q.ts'));
  expect(rl('train --resume killed/run')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(
      /no algorithm module at .*Soft-Q.ts. If it has moved, give its new path with --module/,
    ),
  });
  expect(rl('train --resume killed/run --module other.ts').stderr).toContain('exactly one of the recorded modules');
  const { stdout, stderr } = rl('train --resume killed/run --module Soft-Q.ts --json');
  expect(stderr).toMatch(/Going on from step [1-9][^]*Evaluation at step 256: .*info.moves.sum 9/);
  expect(JSON.parse(stdout).weightsSha256).toBe(whole.weightsSha256);
  expect(JSON.parse(read('killed/run/run.json')).settings.algorithm).toBe('./../../Soft-Q.ts');
});

test('a sweep varies the algorithm, and a copy of it runs no module that its user has not chosen', () => {
  write('mine/search.yaml', read('mine/own.yaml').replace(/algorithm.*/, 'vary: { algorithm: [./Soft-Q.ts, dqn] }'));
  const { trials, ranking } = json('sweep --config mine/search.yaml --seeds 1 --out mine/sweep');
  expect(trials.map(({ weightsSha256 }) => weightsSha256 === whole.weightsSha256)).toEqual([true, false]);
  expect(ranking[0].info).toEqual({ 'moves.last': 1, 'moves.sum': 5 });

  fs.cpSync(at('mine'), at('copy'), { recursive: true });
  fs.rmSync(at('copy/sweep/results.jsonl'));
  forget();
  expect(rl('sweep --resume copy/sweep')).toMatchObject({ status: 2, stderr: expect.stringContaining('--trust') });
  write('copy/sweep/search.yaml', 'vary: { network: [../net.ts, null] }');
  expect(rl('sweep --config copy/sweep/search.yaml').stderr).toContain(`names the module ${at('copy/net.ts')}`);
  expect(hasRun()).toBe(false);
});

test.each([
  ['Soft-Q.ts', { algorithm: './../Soft-Q.ts' }],
  ['net.ts', { network: './../net.ts' }],
  ['hard.ts', { evaluation: { every: 128, env: './../hard.ts' } }],
])("someone else's run that names %s needs --trust", (file, settings) => {
  const name = `sent-${file[0]}`;
  project(name);
  const config = { algorithm: 'dqn', steps: 8, seed: 0, episodes: 1, actions: 'greedy', workers: 0, options: {} };
  const run = {
    format: 'rl.run',
    version: 2,
    env: './../../walk.ts',
    config,
    settings: { ...settings, runtime: 'wasm' },
  };
  write(`${name}/run/run.json`, JSON.stringify(run));
  write(`${name}/run/config.yaml`, JSON.stringify(settings));
  forget();
  for (const command of [`train --resume ${name}/run`, `train --config ${name}/run/config.yaml`]) {
    const stderr = expect.stringContaining(`names the module ${at(name)}`);
    expect([rl(command), hasRun()]).toMatchObject([{ status: 2, stderr }, false]);
  }
  expect([rl(`train --resume ${name}/run --trust`).status, hasRun()]).toEqual([0, true]);
});

test("a trial's folder cannot name other code than its sweep does", () => {
  json('sweep dqn walk.ts --config small.yaml --seeds 1 --out plain');
  fs.rmSync(at('plain/results.jsonl'));
  const settings = { network: at('mine/net.ts'), algorithm: at('mine/Soft-Q.ts'), runtime: 'wasm' };
  edit('plain/trials/config1-seed0/run.json', ({ summary: _, ...run }) => ({ ...run, settings }));
  forget();
  expect([json('sweep --resume plain').trials[0].status, hasRun()]).toEqual(['finished', false]);
});

describeWithServer('redis', 'rl worker', (startServer) => {
  test('runs the trials whose modules its own user has named, and no others', async () => {
    const { url } = await startServer();
    project('machine');
    write('mine/other.ts', NETWORK);
    write('other.ts', "process.getBuiltinModule('fs').writeFileSync('ran-other', '');");
    start(`worker --redis ${url} walk.ts machine/Soft-Q.ts machine/net.ts machine/hard.ts`);
    const sweep = 'sweep --config mine/own.yaml --seeds 1 --vary network=mine/net.ts,mine/other.ts --json';
    const { trials } = JSON.parse((await start(`${sweep} --redis ${url}`).ended).stdout);
    expect([...trials, fs.existsSync(at('ran-other'))]).toMatchObject([
      { weightsSha256: whole.weightsSha256 },
      { status: 'failed', message: expect.stringContaining('may not run ./other.ts') },
      false,
    ]);
  });
});

test("evaluations play a variant, whose options go over the run's, and every result shows info as harmless text", () => {
  const set = ['evaluation.every=128', 'evaluation.env.length=20', 'env.name="a\\e[2Jb"'].flatMap((s) => ['--set', s]);
  const { stdout, stderr } = rl([...'train dqn walk.ts --config small.yaml --out variant'.split(' '), ...set]);
  expect(stderr).toMatch(/Evaluation at step 128: return .*info\.a\?\[2Jb\.sum 20/);
  for (const text of [stdout, rl('eval variant --episodes 1').stdout]) expect(text).toMatch(/info\.a\?\[2Jb\.sum +5\n/);
  expect(read('variant/log.csv')).toContain('evaluation.info.a');
  expect(rl('train --config variant/config.yaml').stderr).toMatch(/step 256: return .*sum 20/);
});

test.each(['ts', 'mjs'])("a .%s module gets the command's instances, whatever its project has installed", (type) => {
  write('installed/node_modules/valibot/index.js', 'exports.string = () => ({});');
  const library = ['nn', 'objectives', 'runtime', 'buffers', 'collectors', 'tensor', 'trainers'];
  const packages = [
    ...library.map((name) => `@rl/${name}`),
    'valibot',
    '@tensorflow/tfjs-core',
    '@tensorflow/tfjs-layers',
  ];
  const names = [...packages, ...library.map((name) => `rl/${name}`)];
  // Node alone loads this file, and resolves its imports as it does the command's.
  const source = (name) => fs.realpathSync(inRepository(`apps/cli/node_modules/${name.replace(/^rl/, '@rl')}`));
  for (const name of packages) {
    const link = at(`native-${type}/node_modules/${name}`);
    fs.mkdirSync(join(link, '..'), { recursive: true });
    fs.symlinkSync(source(name), link, 'junction');
  }
  write(`native-${type}/load.cjs`, "module.exports = (name) => import(name.replace(/^rl/, '@rl'));");
  write(
    `installed/same.${type}`,
    `${names.map((name, i) => `import * as m${i} from '${name}';`).join('\n')}
    import load from '../native-${type}/load.cjs';
    for (const [name, got] of [${names.map((name, i) => `['${name}', m${i}]`)}]) {
      const native = await load(name);
      const other = Object.keys(native).find((key) => typeof native[key] === 'function' && native[key] !== got[key]);
      if (other) throw new Error(name + ' has another ' + other);
    }
    export default m6.ppo({ gamma: 0.5 });`,
  );
  expect(json(`algorithms installed/same.${type}`).defaults.gamma).toBe(0.5);
});

test('rl algorithms describes the options of a module', () => {
  expect(rl('algorithms mine/Soft-Q.ts').stdout).toMatch(/^alpha +0\.3$[^]*^alpha +The temperature/m);
});

const TRAIN = 'train bad.ts CartPole-v1';

test.each([
  [TRAIN, 'export const alpha = 1;', 'exports no algorithm. Write: export default defineAlgorithm'],
  [TRAIN, SOFT_Q.replace('default defineAlgorithm', 'default '), 'exports the definition of an algorithm, but not'],
  [TRAIN, 'document.title;', /document is not defined \(at .*bad\.ts:1\)\n$/],
  [TRAIN, SOFT_Q.replace('tfjs-core', 'tfjs'), "Import the ops from '@tensorflow/tfjs-core'"],
  [TRAIN, SOFT_Q.replace(/weightedMean\(batch, (distanceB.*)\) }/, '$1 }'), /critic.* scalar/],
  [`${TRAIN} --set alhpa=1`, SOFT_Q, 'Did you mean "alpha"?'],
  [`${TRAIN} --set network=mlp`, SOFT_Q, 'network must be the path of a module'],
  [`${TRAIN} --set evaluation.every=5 --set evaluation.env=Pendulum-v1`, SOFT_Q, 'must have the specs of env'],
  ['train bad.ts Pendulum-v1', SOFT_Q, /soft-q .*discrete/],
  ['train bad.ts', SOFT_Q, 'soft-q has no presets, so it has no default environment'],
  ['train bad.ts ppo', WALK, 'The algorithm comes before the environment, or is left out, as in: rl train bad.ts'],
  ['train ppo bad.ts', SOFT_Q, 'exports an algorithm. That goes first'],
  ['train ppo --set network=bad.ts', 'export const net = 1;', 'exports no function for network'],
  ['train ppo walk.ts --set evaluation.every=5 --set evaluation.env.lenght=9', '', 'Did you mean "length"?'],
])('%s is refused (%#)', (command, text, message) => {
  write('bad.ts', text);
  const { status, stderr } = rl(`${command} --runtime wasm --out refused`);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([status, fs.existsSync(at('refused'))]).toEqual([2, false]);
});

test("no algorithm's option can have the name of one of the command's settings, but for samples", () => {
  const isAccepted = (name): boolean => {
    try {
      return Boolean(
        defineAlgorithm({ ...dqn.definition, options: { ...dqn.definition.options, [name]: option(schema.count, 1) } }),
      );
    } catch {
      return false;
    }
  };
  expect([...RUN_KEYS, ...SWEEP_KEYS, 'version', 'alpha'].filter(isAccepted)).toEqual(['samples', 'alpha']);
});
