import { expect, test } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { atariPreprocessing, bounded, builtInEnv, categorical, defineEnv, transformEnv } from '../index.js';

/** A screen of 4×4 whose left half shows the number of frames, and whose right half is lit on odd frames. */
function game({ colour = true, length = 1000, wait = (x) => x } = {}) {
  const channels = colour ? 3 : 1;
  return defineEnv({
    observation: bounded({ shape: colour ? [4, 4, 3] : [4, 4], dtype: 'uint8', low: 0, high: 255 }),
    action: categorical(2),
    reset: () => ({ frames: 0 }),
    observe: ({ frames }, out) => out.map((_, i) => (Math.floor(i / channels) % 4 < 2 ? frames : 200 * (frames % 2))),
    step: (state, action) => wait({ reward: 1 + action, terminated: ++state.frames === length }),
  });
}

const open = (rules, options) =>
  transformEnv(game(rules), atariPreprocessing({ size: 2, ...options })).create(new Rng(0));

test.each([true, false])('skips, undoes flicker, shrinks and stacks (colour: %s)', (colour) => {
  const env = open({ colour }, { noops: 0, stack: 3 });
  env.reset();
  env.step(0);
  const { observation, reward } = env.step(1);
  expect([observation.shape, observation.dtype, reward]).toEqual([[3, 2, 2], 'uint8', 8]);
  expect([...observation.data]).toEqual([0, 0, 0, 0, 4, 200, 4, 200, 8, 200, 8, 200]);
});

async function starts(env, count) {
  const frames = [];
  while (frames.length < count) frames.push((await env.reset()).data[0]);
  return frames;
}

test.each([(x) => x, (x) => Promise.resolve(x)])(
  'episodes start after 1 to `noops` frames, and resume',
  async (wait) => {
    const env = open({ wait }, { noops: 3 });
    expect(new Set(await starts(env, 40))).toEqual(new Set([1, 2, 3]));
    const saved = env.saveState();
    const expected = await starts(env, 20);
    env.restoreState(saved);
    expect(await starts(env, 20)).toEqual(expected);
    expect(new Set(await starts(open({ wait, length: 2 }, { noops: 3 }), 40))).toEqual(new Set([0, 1]));
  },
);

test('wrong options and environments are refused', () => {
  expect(() => atariPreprocessing({ noop: 1 })).toThrow('Did you mean "noops"?');
  expect(() => atariPreprocessing({ skip: 0 })).toThrow('skip must be');
  expect(() => transformEnv(builtInEnv('Pendulum-v1'), atariPreprocessing())).toThrow('needs a categorical action');
  expect(() => transformEnv(builtInEnv('CartPole-v1'), atariPreprocessing())).toThrow('an image is');
});
