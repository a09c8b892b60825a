import { expect, test } from '@jest/globals';
import { Rng } from '@rl/tensor';
import { BUILT_IN_ENVS, builtInEnv, frameSkip, frameStack, rescaleActions, transformEnv } from './index.js';
import { counter } from './testing/envs.js';

/** Every call and assignment that a drawing makes. */
function strokesOf({ drawing }) {
  const strokes = [];
  const context = new Proxy(
    {},
    {
      get:
        (_, name) =>
        (...values) =>
          strokes.push([name, ...values]),
      set: (_, name, value) => strokes.push([name, value]) > 0,
    },
  );
  drawing.draw(context);
  return strokes;
}

function started(definition, seed = 0) {
  const env = definition.create(new Rng(seed));
  env.reset();
  return env;
}

test.each(BUILT_IN_ENVS.map(({ id }) => id))('%s draws its state, and leaves it alone', (id) => {
  const env = started(builtInEnv(id));
  const before = env.saveState();
  const strokes = strokesOf(env);
  expect(env.saveState()).toEqual(before);
  expect(strokes.flat().filter((value) => value === undefined || Number.isNaN(value))).toEqual([]);
  expect(strokesOf(started(builtInEnv(id)))).toEqual(strokes);
  const others = [1, 2, 3, 4, 5, 6, 7, 8].map((seed) => strokesOf(started(builtInEnv(id), seed)));
  expect(others).not.toEqual(others.map(() => strokes));
});

test('wrappers keep the drawing, and skipping frames slows its steps', () => {
  const pendulum = builtInEnv('Pendulum-v1');
  const wrapped = started(rescaleActions(transformEnv(pendulum, [frameSkip({ count: 4 }), frameStack({ count: 2 })])));
  expect(strokesOf(wrapped)).toEqual(strokesOf(started(pendulum)));
  expect(wrapped.drawing).toMatchObject({ width: 600, height: 400, stepsPerSecond: 5 });
});

test("a user's drawing gets a white ground, between save and restore", () => {
  const drawing = { width: 8, height: 4, draw: (_, context) => context.rotate(1) };
  expect(strokesOf(started(counter(3, { drawing })))).toEqual([
    ['save'],
    ['fillStyle', '#fff'],
    ['fillRect', 0, 0, 8, 4],
    ['fillStyle', '#000'],
    ['rotate', 1],
    ['restore'],
  ]);
  expect(() => strokesOf(counter(3, { drawing }).create(new Rng(0)))).toThrow('nothing to draw before reset()');
});

test.each([
  [{ width: 0 }, 'width'],
  [{ height: 1e5 }, 'height'],
  [{ stepsPerSecond: 0 }, 'stepsPerSecond'],
  [{ draw: undefined }, 'draw must be a function'],
  [{ fps: 3 }, 'fps'],
])('refuses a drawing with %j', (change, named) => {
  expect(() => counter(3, { drawing: { width: 8, height: 4, draw() {}, ...change } })).toThrow(named);
});
