import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from '@jest/globals';
import { inRepository, sandbox } from './testing/sandbox.js';

const { folder, write, rl, json } = sandbox();
const textOf = (name: string): string => fs.readFileSync(join(folder, name), 'utf8');
const SETTINGS = 'steps: 64\nenvs: 2\nstepsPerEnv: 8\nbatchSize: 16\nhidden: [4]\nepisodes: 1\nruntime: wasm\n';
const STACK = /^\s+at /m;

beforeAll(() => {
  write('small.yaml', SETTINGS);
  write(
    'game.mjs',
    `import { categorical, defineEnv, unbounded } from '@rl/envs';
    export default defineEnv({
      observation: unbounded({ shape: [1] }),
      action: categorical(2),
      maxSteps: 4,
      reset: () => ({}),
      observe: () => [0],
      step(_, action) {
        if (process.env.BROKEN) throw new Error('boom');
        return { reward: action, terminated: false };
      },
    });`,
  );
});

test("rl train names the user's config, and then their log, and touches nothing", () => {
  const files = { 'config.yaml': SETTINGS, 'log.csv': 'day,score\n', 'report.html': '<!doctype html>\n' };
  for (const [name, text] of Object.entries(files)) write(`project/${name}`, text);
  for (const name of ['config.yaml', 'log.csv']) {
    const { status, stderr } = rl('train ppo game.mjs --config small.yaml --out project');
    expect([status, stderr]).toEqual([2, expect.stringContaining(join('project', name))]);
    const left = fs.readdirSync(join(folder, 'project')).map((entry) => [entry, textOf(`project/${entry}`)]);
    expect(Object.fromEntries(left)).toEqual(files);
    fs.rmSync(join(folder, 'project', name));
    delete files[name];
  }
});

test('a run that fails at its first step leaves the files beside it, and is tried again there', () => {
  write('again/notes.txt', 'mine');
  const command = 'train ppo game.mjs --config small.yaml --out again';
  expect(rl(command, { env: { ...process.env, BROKEN: '1' } }).stderr).toContain('boom');
  expect(fs.readdirSync(join(folder, 'again'))).toEqual(['notes.txt']);
  json(command);

  // What a run leaves that fails later, but before its first checkpoint.
  for (const name of ['run.json', 'policy.safetensors', 'best.safetensors', 'checkpoints'])
    fs.rmSync(join(folder, 'again', name), { recursive: true });
  const written = textOf('again/config.yaml');
  write('again/config.yaml', written.replace('seed: 0', 'seed: 1'));
  expect(rl(command)).toMatchObject({ status: 2, stderr: expect.stringContaining('config.yaml') });
  write('again/config.yaml', written);
  json(`${command} --seed 2`);
  expect([textOf('again/config.yaml'), textOf('again/notes.txt')]).toEqual([
    expect.stringContaining('seed: 2'),
    'mine',
  ]);
});

/** Trains with a fault at the first operation in the run's folder that matches. */
function trainWithFault(out: string, fault: object) {
  const node = ['--import', pathToFileURL(inRepository('testing/file-faults.mjs')).href];
  const env = { ...process.env, RL_FILE_FAULT: JSON.stringify({ under: join(folder, out), ...fault }) };
  return rl(`train ppo game.mjs --config small.yaml --json --out ${out}`, { node, env });
}

test('a rename that is refused once is tried again', () => {
  const { status, stdout, stderr } = trainWithFault('refused', { at: 'rename .*policy', code: 'EPERM' });
  expect([status, stderr]).toEqual([0, expect.not.stringMatching(STACK)]);
  expect(json('eval refused --episodes 1 --runtime wasm').weightsSha256).toBe(JSON.parse(stdout).weightsSha256);
});

test('a run whose folder fails at the last write exits 1, says where its policy is, and can be resumed', () => {
  const lasts = join(folder, 'full', 'run.json');
  const { status, stderr } = trainWithFault('full', { at: 'rename .*policy', code: 'EPERM', lasts });
  expect([status, stderr]).toEqual([1, expect.not.stringMatching(STACK)]);
  const [, copy] = /policy is safe in (.*)\. Once/.exec(stderr);
  const { weightsSha256 } = json(['eval', copy, '--env', 'game.mjs', '--episodes', '1', '--runtime', 'wasm']);
  expect(fs.existsSync(join(folder, 'full', 'policy.safetensors'))).toBe(true);
  expect(json('train --resume full').weightsSha256).toBe(weightsSha256);
});
