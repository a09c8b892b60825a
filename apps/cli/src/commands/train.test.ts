import fs from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { copyFixture } from '../testing/formats/fixtures.mjs';
import { sandbox } from '../testing/sandbox.js';

const { folder, write, rl, json } = sandbox();
const at = (path) => join(folder, path);
const read = (path) => fs.readFileSync(at(path), 'utf8');

/** The player walks to the right edge of a board. The game throws while the file `broken` is there. */
const game = (size) => `import { existsSync } from 'node:fs';
import { bounded, categorical, composite, defineEnv } from '@rl/envs';
export default defineEnv({
  observation: composite({ board: bounded({ shape: [${size}, ${size}], low: 0, high: 1, layout: 'board' }) }),
  action: categorical(2),
  maxSteps: 8,
  reset(rng) {
    if (existsSync('broken')) throw new Error('boom');
    return { row: rng.integer(${size}), column: 0 };
  },
  observe({ row, column }) {
    const board = new Array(${size * size}).fill(0);
    board[row * ${size} + column] = 1;
    return { board };
  },
  step: (state, move) => ({ reward: -1, terminated: (state.column += move) === ${size - 1} }),
});`;
write('game.ts', game(4));
write('wide.ts', game(5));

const SMALL = '--runtime wasm --set envs=2 --set stepsPerEnv=16 --set batchSize=32 --set epochs=1 --set episodes=2';
let first;

beforeAll(() => {
  first = rl(`train game.ts --steps 64 ${SMALL} --set inputs.observation.board.actions=false --out first`);
});

const summaryOf = (run) => JSON.parse(read(`${run}/run.json`)).summary;
function copyOfFirst(name) {
  fs.cpSync(at('first'), at(name), { recursive: true });
  return name;
}

test('with no algorithm, a run says what it chose and why it ended, and its config.yaml repeats it with no choice', () => {
  const { choices, weightsSha256 } = summaryOf('first');
  expect(choices).toContainEqual({ settings: expect.arrayContaining(['algorithm']), message: expect.any(String) });
  for (const { message } of choices) expect(first.stderr).toContain(`\n  - ${message}\n`);
  expect(first.stdout).toMatch(/ended at step 64: that is its full length[^]*Random play returns -\d/);
  expect(parse(read('first/config.yaml'))).toMatchObject({
    algorithm: 'ppo',
    envs: 2,
    inputs: { 'observation.board': { as: 'board', codes: [expect.any(Array)], actions: false } },
  });
  const again = json('train --config first/config.yaml --out again');
  expect([again.weightsSha256, again.choices]).toEqual([weightsSha256, undefined]);
});

test('a finished run is made longer, and keeps its result if that fails', () => {
  const run = copyOfFirst('longer');
  const before = summaryOf(run);
  expect(rl(`train --resume ${run} --steps 64`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('For 64 more: rl train --resume longer --steps 128'),
  });
  expect(rl(`train --resume ${run} --until 0`).stderr).toContain('give --steps or --minutes beside --until');

  write('broken', '');
  const failed = rl(`train --resume ${run} --steps 128`);
  fs.rmSync(at('broken'));
  expect(failed).toMatchObject({ status: 2, stderr: expect.stringContaining('boom') });
  expect(json(`eval ${run} --episodes 1 --runtime wasm`).weightsSha256).toBe(before.weightsSha256);

  const longer = json(`train --resume ${run} --steps 128`);
  expect(longer).toMatchObject({ steps: 128, updates: 2 * before.updates, choices: before.choices });
  expect(longer.weightsSha256).not.toBe(before.weightsSha256);
  expect(fs.readdirSync(at(`${run}/checkpoints`))).toEqual(['step-128.checkpoint']);
  expect(read(`${run}/config.yaml`)).toMatch(/^# Then: rl train --resume DIR --steps 128\n[^]*^steps: 64$/m);
});

test('a large last checkpoint is pointed out', () => {
  expect(first.stdout).not.toContain('MB');
  fs.truncateSync(at(`${copyOfFirst('large')}/checkpoints/step-64.checkpoint`), 101e6);
  expect(rl('train --resume large').stdout).toContain(`${join('large', 'checkpoints')} takes 101 MB. Delete it unless`);
});

test('--until takes a negative return, and --minutes leaves the steps open', () => {
  const { stdout, stderr } = rl(`train ppo game.ts --until -9 --minutes 5 ${SMALL} --set inputs={} --out goal`);
  expect(stderr).toContain('until its return reaches -9, for at most 5 minutes');
  expect(stdout).toMatch(/ended at step \d+: its return reached -9\./);
  const settings = parse(read('goal/config.yaml'));
  expect([settings.minutes, settings.stopAtReturn, settings.steps]).toEqual([5, -9, undefined]);
});

test("--from takes a run's weights, settings and environment, but runs no code that the user has not chosen", () => {
  const { weightsSha256 } = summaryOf('first');
  json('train --from first --steps 32 --runtime wasm --set episodes=1 --out next');
  expect(JSON.parse(read('next/run.json'))).toMatchObject({
    env: './../game.ts',
    config: { from: { weightsSha256 }, options: { envs: 2 } },
    settings: { from: join('..', 'first') },
  });
  expect(rl('train wide.ts --from first')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/observation\.board was .*4, 4.* and is now .*5, 5/),
  });

  write('theirs.ts', "import { writeFileSync } from 'node:fs';\nwriteFileSync('ran', '');");
  const manifest = JSON.parse(read('first/run.json'));
  for (const [name, change, env] of [
    ['their-env', { env: './../theirs.ts' }, ''],
    ['their-network', { settings: { network: './../theirs.ts' } }, 'game.ts '],
    ['their-algorithm', { settings: { algorithm: './../theirs.ts' } }, 'game.ts '],
  ]) {
    write(`${copyOfFirst(name)}/run.json`, JSON.stringify({ ...manifest, ...change }));
    expect(rl(`train ${env}--from ${name}`)).toMatchObject({ status: 2, stderr: expect.stringContaining('--trust') });
  }
  expect(fs.existsSync(at('ran'))).toBe(false);
});

test('a run of release 0.1.0 has no checkpoint to go on from, but its weights start a new one', () => {
  fs.mkdirSync(at('old'));
  copyFixture('command-sweep', '0.1.0', at('old'));
  const run = 'old/sweep/trials/config1-seed0';
  expect(rl(`train --resume ${run} --steps 64`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`rl train --from ${run} --steps 64`),
  });
  json(`train old/slide.mjs --from ${run} --runtime wasm --set episodes=1 --out new`);
  expect(JSON.parse(read('new/run.json')).config).toMatchObject({
    from: { weightsSha256: summaryOf(run).weightsSha256 },
    options: { hidden: [3] },
  });
});

test('the difficulty is shown and logged, unless the curriculum is off', () => {
  write(
    'rising.ts',
    game(4).replace('maxSteps', 'parameters: { gap: { easy: 2, hard: 1 } }, successReturn: 1, maxSteps'),
  );
  const train = `train ppo rising.ts --steps 32 ${SMALL} --set inputs={}`;
  const { stdout, stderr } = rl(`${train} --out rising`);
  expect(stderr).toContain('difficulty 0%');
  expect(stdout).toContain('Training reached 0% of the full difficulty');
  expect(JSON.parse(read('rising/log.jsonl')).difficulty).toBe(0);
  expect(json(`${train} --set curriculum=false --out level`).difficulty).toBeUndefined();
  expect(parse(read('level/config.yaml')).curriculum).toBe(false);
});

test('a sweep with no algorithm gives its trials the settings that were chosen', () => {
  const more = '--set inputs.observation.board.actions=false --seeds 1 --out sweep';
  const [trial] = json(`sweep game.ts --steps 64 ${SMALL} ${more}`).trials;
  expect(trial).toMatchObject({ weightsSha256: summaryOf('first').weightsSha256, ending: 'steps' });
  expect(fs.existsSync(at('sweep/trials/config1-seed0/checkpoints'))).toBe(false);
});

test.each([
  ['train game.ts --minutes 0', 'minutes must be'],
  ['train game.ts --until high', 'Give a number'],
  ['train game.ts --until 1 --set stopAtReturn=2', 'beside --until'],
  ['train game.ts --from nowhere', 'nowhere holds no run'],
  ['train --resume first --from first', 'cannot take --from'],
])('rl %s exits 2', (command, message) => {
  expect(rl(command)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
