import { expect, test } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { atDifficulty, batchEnv, bounded, categorical, checkEnv, defineEnv, rescaleActions } from './index.js';
import { scaleReward, transformEnv, type EnvDefinition } from './index.js';
import { counter } from './testing/envs.js';

class Course {
  constructor(readonly values: number[]) {}
}

const course = defineEnv({
  observation: bounded({ shape: [4], low: -200, high: 200 }),
  action: bounded({ shape: [1], low: 0, high: 9 }),
  maxSteps: 2,
  parameters: {
    gap: { easy: 200, hard: 120 },
    wind: { min: -1, max: 1 },
    walls: { easy: 0, hard: 5, integer: true },
    lanes: { easy: 1, hard: { min: 3, max: 5 }, integer: true },
  },
  successReturn: 1,
  reset: (_, { gap, wind, walls, lanes }) => new Course([gap, wind, walls, lanes]),
  observe: ({ values }) => values,
  step: () => ({ reward: 0, terminated: false }),
});

/** The distinct values of each parameter in 200 episodes, in rising order. */
function drawn(definition: EnvDefinition): number[][] {
  const env = definition.create(new Rng(0));
  const episodes = Array.from({ length: 200 }, () => env.reset() as number[]);
  return [0, 1, 2, 3].map((i) => [...new Set(episodes.map((values) => values[i]))].sort((a, b) => a - b));
}

test.each([
  [course, [120], [5], [3, 4, 5]],
  [atDifficulty(course, 0), [200], [0], [1]],
  [atDifficulty(course, 0.5), [160], [3], [2, 3]],
])('parameters follow the difficulty, which is 1 unless it is set (%#)', (definition, ...wanted) => {
  const [gap, wind, walls, lanes] = drawn(definition);
  expect([gap, walls, lanes]).toEqual(wanted);
  expect([wind.length, Math.floor(10 * wind[0]), Math.ceil(10 * wind[199])]).toEqual([200, -10, 10]);
});

test('a new difficulty passes through wrappers, waits for the next episode, and is saved', () => {
  const wrapped = atDifficulty(rescaleActions(transformEnv(course, [scaleReward({ scale: 2 })])), 0);
  const [first, second] = [0, 1].map((seed) => batchEnv(wrapped, { size: 1, rng: new Rng(seed) }));
  first.setDifficulty(0.25);
  second.restoreState(first.saveState());
  const gaps = [0, 1, 2].map(() => {
    const { observation } = second.step(course.action.zeros([1]));
    second.resetFinished();
    return (observation as { data: Float32Array }).data[0];
  });
  expect(gaps).toEqual([200, 200, 180]);
});

test('a difficulty that cannot be set is refused', () => {
  expect(() => atDifficulty(counter(3), 0)).toThrow('has no difficulty');
  expect(() => atDifficulty(course, 2)).toThrow('at least 0 and at most 1');
  const wrapped = { ...course, create: counter(3).create } as EnvDefinition;
  expect(() => atDifficulty(wrapped, 0).create(new Rng(0))).toThrow('A wrapper must pass it on');
});

const gap = { easy: 2, hard: 1 };

test.each([
  [{ parameters: { gap }, maxSteps: 9 }, 'so give successReturn'],
  [{ parameters: { gap }, successReturn: 1 }, 'so give maxSteps'],
  [{ parameters: { wind: { min: 0, max: 1 } }, successReturn: 1 }, 'successReturn has no effect'],
  [{ parameters: { wind: [0, 1] } }, 'parameters.wind must be { min, max } or { easy, hard }'],
  [{ parameters: { wind: { min: 1, max: 0 } } }, 'min 1 above max 0'],
  [{ parameters: { wind: { min: 0, max: 1.5, integer: true } } }, 'give it whole numbers'],
  [{ parameters: { gap: { easy: 1 } } }, 'parameters.gap.hard must be a finite number'],
  [{ parameters: { gap: { ...gap, intger: true } } }, 'Did you mean "integer"?'],
])('refuses %j', (changes, words) => {
  expect(() => counter(3, changes)).toThrow(words);
});

test('checkEnv finds a fault that only a lower difficulty has', async () => {
  const env = defineEnv({
    observation: categorical(9),
    action: categorical(2),
    maxSteps: 3,
    parameters: { size: { easy: 3, hard: 8 } },
    successReturn: 1,
    reset: (_, { size }) => ({ size }),
    observe: ({ size }) => size,
    step: (_, reward) => ({ reward, terminated: false }),
  });
  const { errors } = await checkEnv(env, { steps: 20 });
  expect(errors).toEqual([expect.stringMatching(/^At difficulty 0.1: .*3.5/)]);
});

test.each([
  [1, []],
  [50, [expect.stringMatching(/^At difficulty 0: Every reward/)]],
])('checkEnv asks for rewards only where training starts, here %i steps from the goal', async (easy, warnings) => {
  const env = counter(9, {
    maxSteps: 5,
    parameters: { distance: { easy, hard: 99 } },
    successReturn: 1,
    reset: (_: Rng, { distance }: { distance: number }) => ({ n: distance }),
    step: (state: { n: number }) => ({ reward: --state.n < 0 ? 1 : 0, terminated: false }),
  });
  expect(await checkEnv(env, { steps: 20 })).toMatchObject({ errors: [], warnings });
});
