import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { describeWithGymnasium } from '../../../packages/gymnasium/src/testing/python.js';
import { describeWithServer } from '../../../testing/redis.js';
import { startRl } from './testing/processes.js';
import { sandbox } from './testing/sandbox.js';

const { folder, write, rl, json } = sandbox();
const start = (command) => startRl(folder, command.split(' '));
const read = (path) => readFileSync(join(folder, path), 'utf8');

/** A module whose episodes have `length` steps and a reward of 1 for each, so that a return shows the option. */
const track = (head, length) => `import fs from 'node:fs';
  import { bounded, categorical, defineEnv } from '@rl/envs';
  let steps = 0;
  const rules = (make) => defineEnv({
    observation: bounded({ shape: [1], low: 0, high: 1 }), action: categorical(2),
    reset: () => ({ time: 0 }), observe: (_, out) => out, ...make,
  });
  export default ${head} rules({
    step(state) {
      if (++steps >= 40 && fs.existsSync('broken')) throw new Error('boom');
      return { reward: 1, terminated: ++state.time >= ${length} };
    },
  });`;
write(
  'named.ts',
  track('async ({ length = 3, name = "" }: { length?: number; name?: string }) =>', 'length + name.length'),
);
write('needy.mjs', track('({ length }) => length.toFixed() &&', 'length'));
write('late.mjs', track('(options) =>', '(options.length ?? 3)'));
write('copied.mjs', track('(options, all = { length: 3, ...options }) =>', 'all.length'));
write('nested.mjs', track('({ rules: { length = 3 } = {} }) =>', 'length'));
write('cloned.mjs', track('(options, all = structuredClone(options)) =>', '(all.length ?? 3)'));
write('both.mjs', `${track('({ length = 3 }) =>', 'length')}\nexport const easy = rules({ step() {} });`);
write('plain.mjs', track('', '3'));
const SMALL = 'runtime: wasm\nsteps: 64\nhidden: [2]\nenvs: 2\nstepsPerEnv: 4\nbatchSize: 8\nepisodes: 2\n';
write('small.yaml', SMALL);

test.each([
  ['named.ts', 3],
  ['named.ts --set env.length=5', 5],
  ['late.mjs --set env.length=5', 5],
  ['copied.mjs --set env.length=5', 5],
  ['copied.mjs --set env.length=3', 3],
  ['cloned.mjs --set env.length=5', 5],
  ['both.mjs --set env.length=5', 5],
  ['nested.mjs --set env.rules.length=5', 5],
  ['CartPole-v1 --set env.maxSteps=5', 5],
])('rl check-env %s has episodes of %d steps', (words, length) => {
  expect(json(`check-env ${words}`).returnMean).toBe(length);
});

test.each([
  ['named.ts --set env.lenght=5', 'does not read the option env.lenght. Did you mean "length"?'],
  ['late.mjs --set env.lenght=5', 'does not read the option env.lenght. Did you mean "length"?'],
  ['copied.mjs --set env.lenght=5', 'does not read the option env.lenght'],
  ['nested.mjs --set env.rules.lenght=5', 'does not read the option env.rules.lenght'],
  ['plain.mjs --set env.length=5', 'takes no options, so env.length would have no effect'],
  ['CartPole-v1 --set env.length=5', 'CartPole-v1 has no option env.length'],
  ['Pig-v0 --set env.players=5', 'players must be a whole number, at least 1 and at most 4'],
  ['needy.mjs', /exports threw ".*" at .*needy\.mjs:\d/],
  ['named.ts --set gamma=0.5', "takes only the environment's options"],
])('rl check-env %s is refused', (words, message) => {
  const { status, stderr } = rl(`check-env ${words}`);
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
});

test("a sweep over an option gives different runs, and rl eval and rl record use each one's own value", () => {
  const { trials } = json(
    'sweep ppo named.ts --config small.yaml --vary env.length=5,10 --seeds 1 --jobs 1 --out sweep',
  );
  expect(trials.map(({ returnMean }) => returnMean)).toEqual([5, 10]);
  expect(trials[0].weightsSha256).not.toBe(trials[1].weightsSha256);
  const [first, second] = trials.map(({ name }) => `sweep/trials/${name} --episodes 2 --runtime wasm`);
  const returns = [
    `eval ${first}`,
    `eval ${second}`,
    `record ${second} --output recorded`,
    `eval ${second} --set env.length=7`,
    `eval ${second} --env late.mjs`,
    `eval ${second} --env plain.mjs --set env={}`,
  ].map((command) => json(command).returnMean);
  expect(returns).toEqual([5, 10, 10, 7, 10, 3]);
  expect(rl(`eval ${second} --env plain.mjs`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"env={}"'),
  });
});

test("a file's options reach --resume, config.yaml and worker threads", () => {
  write(
    'options.yaml',
    `${SMALL}algorithm: ppo\nenv: ./named.ts\nenv.length: 4\nenv.name: !!str no\ncheckpointSeconds: 0\n`,
  );
  write('broken', '');
  expect(rl('train --config options.yaml --out stopped').stderr).toMatch(/on named with length=4, name=no for[^]*boom/);
  rmSync(join(folder, 'broken'));
  const { returnMean, weightsSha256 } = json('train --resume stopped');
  expect(returnMean).toBe(6);
  expect(json('train --config stopped/config.yaml --workers 1')).toMatchObject({ returnMean, weightsSha256 });
});

describeWithServer('redis', 'on another machine', (startServer) => {
  test('a worker makes its environment from the options of each run and trial', async () => {
    const { url } = await startServer();
    start(`worker --redis ${url} needy.mjs`);
    const common = `needy.mjs --config small.yaml --redis ${url} --json`;
    await start(`train dqn ${common} --set env.length=2 --out remote`).json();
    const { curve } = JSON.parse(read('remote/run.json'));
    expect([...new Set(curve.map(({ returnMean }) => returnMean))]).toEqual([2]);
    const { trials } = await start(`sweep ppo ${common} --vary env.length=5,10 --seeds 1 --out remotes`).json();
    expect(trials.map(({ returnMean }) => returnMean)).toEqual([5, 10]);
    expect(json('eval remotes/trials/config2-seed0 --runtime wasm').returnMean).toBe(10);
  }, 300_000);
});

describeWithGymnasium('in Python', () => {
  test('the options are keyword arguments, and none chooses the interpreter', () => {
    const { stdout } = rl('check-env gym:FrozenLake-v1 --set env.map_name=8x8 --set env.maxSteps=7');
    expect(stdout).toMatch(/Observation: .*64[^]*Time limit: 7 steps/);
    const refused = rl('check-env gym:FrozenLake-v1 --set env.python=other');
    expect(refused).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("unexpected keyword argument 'python'"),
    });
  });
});

test('a misspelt option is refused although the function clones all its options', () => {
  expect(rl('check-env cloned.mjs --set env.lenght=5')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('does not read the option env.lenght'),
  });
});
