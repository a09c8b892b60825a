import { expect, test } from '@jest/globals';
import { builtInEnv } from '@rl/envs';
import { categorical, Rng } from '@rl/tensor';
import { evaluate, randomPolicy } from './index.js';
import { counters } from './testing/counters.js';

const policy = randomPolicy(categorical(2));
const rng = new Rng(0);

test('short episodes do not crowd out long ones', async () => {
  const env = counters(1, 9);
  expect(await evaluate({ env, policy, episodes: 4, envs: 2, rng })).toEqual({
    returnMean: 5,
    returnStd: 4,
    lengthMean: 5,
    episodes: 4,
    returns: [1, 9, 1, 9],
  });
  expect(env.open).toBe(0);
});

test('plays exactly the episodes asked for, with any number of environments', async () => {
  expect((await evaluate({ env: counters(2, 3), policy, episodes: 3, envs: 2, rng })).returns).toEqual([2, 3, 2]);
  expect(await evaluate({ env: counters(2, Infinity), policy, episodes: 1, envs: 2, rng })).toMatchObject({
    returns: [2],
    returnStd: 0,
  });
});

test('repeats for one generator, and does not draw from it', async () => {
  const before = rng.saveState();
  const run = (rng: Rng) => evaluate({ env: builtInEnv('CartPole-v1'), policy, episodes: 10, rng });
  expect(await run(rng)).toEqual(await run(rng));
  expect(await run(rng)).not.toEqual(await run(new Rng(1)));
  expect(rng.saveState()).toEqual(before);
});

test('an endless episode is an error, unless a time limit ends it', async () => {
  const env = counters(Infinity);
  await expect(evaluate({ env, policy, episodes: 1, rng })).rejects.toThrow(
    'Give the environment a time limit with maxSteps',
  );
  expect(env.open).toBe(0);
  expect((await evaluate({ env: { ...env, maxSteps: 5 }, policy, episodes: 1, rng })).lengthMean).toBe(5);
});
