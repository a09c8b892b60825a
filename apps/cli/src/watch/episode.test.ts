import { afterEach, expect, jest, test } from '@jest/globals';
import { builtInEnv } from '@rl/envs';
import { Agent } from './agent.js';
import { Episode } from './episode.js';

afterEach(() => void jest.restoreAllMocks());

test('a server that the system keeps waiting still plays each episode to its end', async () => {
  let now = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
  const episode = new Episode(new Agent(builtInEnv('CartPole-v1'), () => undefined), 0);
  const steps = [];
  while (!episode.isOver) steps.push(...(await episode.stretch()));
  expect(steps.at(-1)).toMatchObject({ step: steps.length - 1, ending: 'terminated' });
});
