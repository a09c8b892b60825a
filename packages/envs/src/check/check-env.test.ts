import { expect, test } from '@jest/globals';
import { binary, categorical, composite } from '@rl/tensor';
import { bounded, checkEnv, unbounded, type Rng } from '../index.js';
import { counter } from '../testing/envs.js';

type Counter = { n: number };
const check = (changes: Record<string, unknown>) => checkEnv(counter(5, changes), { steps: 100 });

test('a sound environment has no findings, and a score for random play', async () => {
  const step = (state: Counter) => ({ reward: -1, terminated: ++state.n === 5 });
  expect(await check({ step })).toEqual({ errors: [], warnings: [], steps: 100, episodes: 20, returnMean: -5 });
});

test('the seed changes the run', async () => {
  expect((await checkEnv(counter(5), { seed: 1 })).returnMean).not.toBe((await checkEnv(counter(5))).returnMean);
});

test('only legal actions are tried, and a state without one is an error', async () => {
  const masked = (choices) => ({
    observation: composite({ actionMask: binary({ shape: [3] }) }),
    action: categorical(3),
    observe: ({ n }: Counter) => ({ actionMask: [0, 1, 2].map((i) => Number(i === n % choices)) }),
    step: (state: Counter, action) => ({ reward: Number(action === state.n % 3), terminated: ++state.n === 5 }),
  });
  expect(await check(masked(3))).toMatchObject({ errors: [], returnMean: 5 });
  expect((await check(masked(4))).errors).toEqual([expect.stringContaining('allows no action')]);
});

test('a state that is only cut off needs a legal action too', async () => {
  const ending = (terminates) => ({
    observation: composite({ actionMask: binary({ shape: [2] }) }),
    action: categorical(2),
    maxSteps: 3,
    observe: ({ n }: Counter) => ({ actionMask: [n < 3, false] }),
    step: (state: Counter) => ({ reward: 1, terminated: ++state.n === 3 && terminates }),
  });
  expect((await check(ending(true))).errors).toEqual([]);
  expect((await check(ending(false))).errors).toEqual([expect.stringMatching(/allows no action.*only truncated/)]);
});

test('a mask under another name is an error', async () => {
  const { errors } = await check({ observation: composite({ action_mask: binary({ shape: [2] }) }) });
  expect(errors).toEqual([expect.stringContaining('observation.action_mask would not be obeyed')]);
});

let clock = 0;
const shared = { n: 0 };

test.each([
  ['observation[0] is 4 at step 4, but its spec is', { observation: bounded({ shape: [1], low: 0, high: 3 }) }],
  ['is 0 after the first reset', { observation: bounded({ shape: [1], low: 1, high: 5 }) }],
  ['failed at step 3: observation[0] is Infinity', { observe: ({ n }: Counter) => [1 / (3 - n)] }],
  ['Two runs with the same seed and actions differ at step 1', { observe: () => [clock++] }],
  ['they share something', { reset: () => Object.assign(shared, { n: 0 }) }],
  ['missing from the saved state', { save: () => ({}), restore: () => ({ n: 0 }) }],
  [
    'Keep a copy',
    {
      action: bounded({ low: -1, high: 1 }),
      step(state: Counter & { last?: Float32Array }, action: Float32Array) {
        const reward = action[0] - (state.last?.[0] ?? 0);
        state.last = action;
        return { reward, terminated: ++state.n === 5 };
      },
    },
  ],
  ['float32, cannot tell the values in that range apart', { observe: ({ n }: Counter) => [1.7e9 + 30 * n] }],
  [
    'float32, cannot tell the values in that range apart',
    {
      reset: (rng: Rng) => ({ n: 0, start: 1.7e9 + rng.integer(86_400) }),
      observe: ({ n, start }: Counter & { start: number }) => [start + n],
    },
  ],
  ['The size of the observation is 10,000,000, which is over', { observation: unbounded({ shape: [1e7] }) }],
])('reports the error: %s', async (words, changes) => {
  expect((await check(changes)).errors).toEqual([expect.stringContaining(words)]);
});

test.each([1e-6, 1e6])('has nothing to say about observations and rewards in the unit %d', async (unit) => {
  const step = (s: Counter) => ({ reward: unit, terminated: ++s.n === 5 });
  expect(await check({ step, observe: ({ n }: Counter) => [n * unit] })).toMatchObject({ errors: [], warnings: [] });
});

test.each([
  ['No episode ended in 100 steps', { step: (s: Counter, reward: number) => ({ reward, terminated: ++s.n < 0 }) }],
  ['The observation never changed', { observe: () => [1] }],
  ['Every reward in 100 random steps was 0', { step: (s: Counter) => ({ reward: 0, terminated: ++s.n === 5 }) }],
  ['cannot be resumed', { reset: async () => ({ n: 0, started: new Date(0) }) }],
  [
    'action has no finite bounds',
    {
      action: unbounded(),
      step: (s: Counter, _: unknown, rng: Rng) => ({ reward: rng.normal(), terminated: ++s.n > 3 }),
    },
  ],
])('warns: %s', async (words, changes) => {
  expect(await check(changes)).toMatchObject({ errors: [], warnings: [expect.stringContaining(words)] });
});

test('something that is no definition gives a report too', async () => {
  expect(await checkEnv({} as never)).toMatchObject({
    errors: [expect.stringContaining('defineEnv()')],
    returnMean: null,
  });
});
