import { expect, test } from '@jest/globals';
import { builtInEnv, defineEnv, frameStack, transformEnv } from '@rl/envs';
import { categorical, Rng, unbounded } from '@rl/tensor';
import { ball, maze, only, sequence, sign, target } from '../../testing/partly-seen.js';
import { hiddenState } from './hidden-state.js';
import { playAtRandom } from './random-play.js';

const evidence = async (env, steps = 3000) => hiddenState(await playAtRandom(env, new Rng(0), undefined, steps));

const slotMachine = defineEnv({
  observation: unbounded({ shape: [2] }),
  action: categorical(2),
  maxSteps: 10,
  reset: (rng) => ({ lights: [rng.normal(), rng.integer(3)] }),
  observe: ({ lights }) => lights,
  step(state, lever, rng) {
    state.lights = [rng.normal(), rng.integer(3)];
    return { reward: Number(rng.uniform() < 0.2 * (lever + 1)), terminated: false };
  },
});

/** An enemy moves at every fourth step, by a timer that is not shown. */
const timer = defineEnv({
  observation: unbounded({ shape: [2], dtype: 'int32' }),
  action: categorical(2),
  maxSteps: 30,
  reset: () => ({ time: 0, at: 0 }),
  observe: ({ time, at }) => [at, (time >> 2) % 3],
  step(state, move) {
    state.time++;
    state.at = (state.at + move) % 3;
    return { reward: 0, terminated: false };
  },
});

test.each([
  ['a sequence to repeat', sequence, 'which action ends an episode'],
  ['a hidden target that is seldom hit', target({ pay: (distance) => Number(distance < 0.1) }), 'first 2 steps'],
  ['a blurred sign among distractors', sign({ shownAt: 1, delay: 2, blur: 0.1, distractors: 2 }), 'in reward'],
  ['a window onto a maze', maze({ size: 15, window: 5 }), 'only a part of the world'],
  ['a pendulum without its speed', only('Pendulum-v1', [0, 1]), 'how fast observation['],
  ['a ball on a board', ball(), 'the one before tells which'],
])('finds %s', async (_, env, sentence) => {
  expect(await evidence(env)).toContain(sentence);
});

test.each([
  ['a sign that stays', sign({ isShown: true, blur: 0.1, distractors: 2 })],
  ['a target that stays', target({ isShown: true })],
  ['a whole map, seen from the player', maze({ size: 5, window: 5 })],
  ['a ball with a trail', ball({ isShown: true })],
  ['a stack of frames', transformEnv(only('Pendulum-v1', [0, 1]), [frameStack({ count: 2 })])],
  ['a nonlinear task', builtInEnv('Acrobot-v1')],
  ['a slot machine', slotMachine],
  ['a timer', timer],
])('is silent on %s', async (_, env) => {
  expect(await evidence(env)).toBeUndefined();
});

test('a few steps are no evidence', async () => {
  expect(await evidence(sequence, 32)).toBeUndefined();
});
