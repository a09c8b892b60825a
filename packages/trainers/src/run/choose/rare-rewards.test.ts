import { expect, test } from '@jest/globals';
import { builtInEnv, defineEnv } from '@rl/envs';
import { categorical, Rng } from '@rl/tensor';
import { playAtRandom } from './random-play.js';
import { rareRewards } from './rare-rewards.js';

const verdict = async (env, steps = 4096) => rareRewards(await playAtRandom(env, new Rng(0), undefined, steps));

/** A game whose every step has the outcome for a uniform draw. */
const lottery = (outcome) =>
  defineEnv({
    observation: categorical(1),
    action: categorical(2),
    maxSteps: 100,
    reset: () => ({}),
    observe: () => 0,
    step: (_state, _action, rng) => ({ terminated: false, ...outcome(rng.uniform()) }),
  });

test.each([
  ['MountainCar-v0', 'Random play never scored in 4,096 steps.'],
  ['MountainCarContinuous-v0', 'Random play never scored in 4,096 steps, and its costs do not show the way.'],
  ['CartPole-v1', undefined],
  ['Pendulum-v1', undefined],
  ['Spread-v0', undefined],
])('%s', async (id, sentence) => expect(await verdict(builtInEnv(id))).toBe(sentence));

test.each([
  ['a goal that is seldom reached', true, (x) => ({ reward: Number(x < 5e-4), terminated: x < 5e-4 })],
  ['traps, and a goal that is never reached', true, (x) => ({ reward: x < 0.1 ? -1 : -0.01, terminated: x < 0.1 })],
  ['a reward for staying alive, and no way to die', true, () => ({ reward: 1 })],
  [
    'frequent deaths and some apples',
    false,
    (x) => ({ reward: Number(x > 0.99) - Number(x < 0.1), terminated: x < 0.1 }),
  ],
  ['a cost until a goal that is often reached', false, (x) => ({ reward: -1, terminated: x < 0.05 })],
  ['crashes that cost by their speed', false, (x) => ({ reward: x < 0.05 ? -x : 0, terminated: x < 0.05 })],
])('a game with %s has rare rewards: %s', async (_, isRare, outcome) => {
  expect((await verdict(lottery(outcome))) !== undefined).toBe(isRare);
});

test('a few steps are no evidence', async () => {
  expect(await verdict(builtInEnv('MountainCar-v0'), 256)).toBeUndefined();
});
