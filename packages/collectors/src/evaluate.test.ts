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

test('an endless episode is cut off and ends the evaluation, unless a time limit ends it', async () => {
  const env = counters(3, Infinity);
  expect(await evaluate({ env, policy, episodes: 4, envs: 2, rng })).toMatchObject({
    returns: [3, 1_000_000, 3],
    lengthMean: 1_000_006 / 3,
    episodes: 3,
    cutOff: true,
  });
  expect(env.open).toBe(0);
  const limited = await evaluate({ env: { ...env, maxSteps: 5 }, policy, episodes: 2, envs: 2, rng });
  expect([limited.returns, limited.cutOff]).toEqual([[3, 5], undefined]);
});

test('a timer can stop the evaluation of an environment that never waits', async () => {
  const [env, stop] = [counters(Infinity), new AbortController()];
  setTimeout(() => stop.abort(new Error('enough')));
  const long = { env: { ...env, maxSteps: 1_000_000 }, episodes: 20 };
  await expect(evaluate({ ...long, policy, rng, signal: stop.signal })).rejects.toThrow('enough');
  expect(env.open).toBe(0);
});
