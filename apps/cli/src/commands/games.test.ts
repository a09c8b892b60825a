import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { loadBestPolicy, loadRun } from '@rl/trainers/node';
import { describeOnPosix } from '../../../../testing/platforms.js';
import { startRl, until } from '../testing/processes.js';
import { sandbox } from '../testing/sandbox.js';

const { folder, write, rl, json } = sandbox();

/** Whoever takes the last stick wins. With `secret`, the number of sticks is hidden. */
const STICKS = `import { categorical, defineGame } from '@rl/envs';
export default ({ secret = false, broken = false }) => defineGame({
  observation: categorical(12),
  moves: 3,
  reset: (rng) => ({ sticks: 9 + rng.integer(3) }),
  observe: ({ sticks }) => (secret ? Math.min(sticks, 3) : sticks),
  isLegal: ({ sticks }, move) => move < sticks,
  step(state, move) {
    if (broken && state.sticks < 4) throw new Error('Too few');
    return (state.sticks -= move + 1) === 0 ? 'win' : 'next';
  },
});`;
const SHORT = '--runtime wasm --threads 1 --steps 1 --set episodes=2 --set hidden=[8]';
const MATCH = 'eval sticks --runtime wasm --games 20 --against';

let trained: ReturnType<typeof rl>;
beforeAll(() => {
  write('sticks.ts', STICKS);
  trained = rl(`train alphazero ./sticks.ts ${SHORT} --set envs=8 --set simulations=2 --out sticks`);
  json(`train ppo CartPole-v1 ${SHORT} --set epochs=1 --out pole`);
});

test('a run with search shows its rating in place of its return, and says what to do next', () => {
  expect(trained.stdout).toMatch(
    /^\nElo rating against its own past\n[^]*\nRating: .*\nEvaluation of the network alone/,
  );
  expect(trained.stdout).toMatch(/rl play sticks\n.*rl eval sticks --against search\n.*rl export sticks --format js/);
  const directory = join(folder, 'sticks');
  const { rating } = loadRun(directory).summary.ratings.at(-1);
  const row = JSON.parse(readFileSync(join(directory, 'log.jsonl'), 'utf8').trim().split('\n').at(-1));
  expect([row.rating, row.recentReturn, loadBestPolicy(directory).rating]).toEqual([rating, undefined, rating]);
  expect(readFileSync(join(directory, 'config.yaml'), 'utf8')).not.toContain('workers');
  expect(trained.stderr).not.toContain('Collecting on');
  expect(trained.stderr).not.toMatch(/steps +return/);
  expect(rl('eval sticks --runtime wasm').stdout).toMatch(/network alone.*rl eval sticks --against search\n$/);
});

test('rl eval --against plays the bot with its search, or without', () => {
  const same = json(`${MATCH} sticks`);
  expect(same).toMatchObject({ against: 'sticks', games: 20, wins: 10, losses: 10, share: { value: 0.5 } });
  for (const weaker of ['sticks --no-search', 'search --level Beginner'])
    expect(json(`${MATCH} ${weaker}`).share.value).toBeLessThan(0.4);
  expect(rl(`${MATCH} random --simulations 300 --opening-moves 0`).stdout).toMatch(
    /^sticks \(300 simulations a move\) against random moves, from both seats:\n +Games +20: [^]*sticks is stronger\.\n$/,
  );
});

test.each([
  ['eval sticks --games 5', '--games is for a match. Add --against'],
  [`${MATCH} random --episodes 5`, "cannot be used with option '--episodes"],
  [`${MATCH} serch`, 'serch holds no run'],
  [`${MATCH} pole`, 'pole played another game'],
  [`${MATCH} search --simulations 0`, 'use --no-search'],
  [`${MATCH} search --simulations 5 --milliseconds 5`, '--simulations or --milliseconds, not both'],
  [`${MATCH} random --no-search --simulations 5`, '--simulations would have no effect'],
  [`${MATCH} search --set env.secret=true`, 'or another run. The game hides something'],
  [`${MATCH} random --set env.secret=true`, 'add --simulations 0. The game hides something'],
  ['play sticks --set env.secret=true', 'add --simulations 0. The game hides something'],
  [
    `${MATCH} random --simulations 0 --set env.broken=true`,
    `The game threw "Too few" at ${join(folder, 'sticks.ts')}:9.`,
  ],
  ['eval pole --against random', 'needs a turn-based game'],
  ['play pole', 'use rl eval pole'],
  ['play sticks --seat 2', '--seat must be'],
  ['play sticks --level eazy', 'easy'],
])('rl %s exits with 2', (command, cause) => {
  expect(rl(command)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});

test('rl play reads piped moves to their end', () => {
  const { status, stdout } = rl('play sticks --seed 3', { input: 'x\r\nhint\r\n0\r\nundo' });
  expect(status).toBe(0);
  expect(stdout).toMatch(/seed 3\.[^]*You see: (\d+)\n[^]*"x" is not[^]*would play[^]*The bot plays[^]*You see: \1\n/);
});

describeOnPosix('rl play', () => {
  test('ends quietly at Ctrl-C', async () => {
    const play = startRl(folder, ['play', 'sticks']);
    await until(() => play.output.stdout.includes('Your move'));
    expect(await play.kill('SIGINT')).toMatchObject({ status: 0, stderr: '' });
  });
});
