import { expect, test } from '@jest/globals';
import { describeWithPettingZoo } from '../../../packages/gymnasium/src/testing/python.js';
import { sandbox } from './testing/sandbox.js';

const { write, rl, json } = sandbox();

test('lists the groups of a built-in task', () => {
  const tag = json('envs').find(({ id }) => id === 'Tag-v0');
  expect(tag.agents.chasers).toMatchObject({ count: 2, action: 'bounded float32 [2] from -1 to 1' });
});

test('checks a module with many agents', () => {
  write('tag.ts', "import { builtInEnv } from '@rl/envs';\nexport default builtInEnv('Tag-v0');");
  const { status, stdout } = rl('check-env ./tag.ts');
  expect([status, stdout]).toEqual([0, expect.stringContaining('Group evaders, of 1:')]);
});

describeWithPettingZoo('PettingZoo', () => {
  test('an environment is named by its module, and passes the checker', () => {
    expect(json('check-env pettingzoo:rl_test_agents')).toMatchObject({ errors: [], episodes: 666 });
  });
});
