import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { describeWithPettingZoo } from '../../../packages/gymnasium/src/testing/python.js';
import { formatReturn } from './output.js';
import { sandbox } from './testing/sandbox.js';

const { folder, write, rl, json } = sandbox();

test('lists the groups of a built-in task', () => {
  const tag = json('envs').find(({ id }) => id === 'Tag-v0');
  expect(tag.agents.chasers).toMatchObject({ count: 2, action: 'bounded float32 [2] from -1 to 1' });
});

test('checks a module with many agents', () => {
  write('tag.ts', "import { builtInEnv } from '@rl/envs';\nexport default builtInEnv('Tag-v0');");
  const { status, stdout } = rl('check-env ./tag.ts');
  expect([status, stdout]).toEqual([0, expect.stringContaining('Group evaders, of 1:')]);
});

test('trains a game by self-play, with its settings, and evaluates it again', () => {
  const short = '--steps 256 --set stepsPerEnv=16 --set epochs=1 --set selfPlay.poolSize=2 --runtime wasm';
  const { out, games } = json(`train ppo TicTacToe-v0 ${short}`);
  expect(JSON.parse(readFileSync(join(folder, out, 'run.json'), 'utf8')).config.selfPlay.poolSize).toBe(2);
  const counts = `${games.wins} won, ${games.draws} drawn and ${games.losses} lost`;
  expect(rl(`eval ${out} --runtime wasm`).stdout).toContain(counts);
});

test("shows each group's return, since among rivals their mean says little", () => {
  const short = '--steps 128 --set episodes=2 --set stepsPerEnv=16 --set epochs=1 --runtime wasm';
  const { out, groupReturns } = json(`train ippo Tag-v0 ${short}`);
  const [chasers, evaders] = Object.values(groupReturns).map(formatReturn);
  expect(rl(`eval ${out} --episodes 2 --runtime wasm`).stdout).toContain(`(chasers ${chasers}, evaders ${evaders})`);
});

describeWithPettingZoo('PettingZoo', () => {
  test('an environment is named by its module, and passes the checker', () => {
    expect(json('check-env pettingzoo:rl_test_agents')).toMatchObject({ errors: [], episodes: 666 });
  });
});
