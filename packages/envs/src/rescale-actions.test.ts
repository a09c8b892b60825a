import { expect, test } from '@jest/globals';
import { assertEqual, ndarray, Rng, sameSpec } from '@rl/tensor';
import { batchEnv, bounded, categorical, composite, defineEnv, unbounded } from './index.js';
import { fromUnitActions, rescaleActions, toUnitActions } from './index.js';
import { counter } from './testing/envs.js';

const spec = bounded({ low: [-10, -5, 100], high: [10, -2, 200] });

/** Observes the action that it was given. */
const mirror = defineEnv({
  observation: unbounded({ shape: [4] }),
  action: composite({ force: spec, gear: categorical(3) }),
  reset: () => ({ last: [0, 0, 0, 0] }),
  observe: (state) => state.last,
  step(state, { force, gear }) {
    state.last = [...force, gear];
    return { reward: 0, terminated: false };
  },
});

test('rescales and clips each dimension, and leaves the stored action alone', () => {
  const definition = rescaleActions(mirror);
  const unit = composite({ force: bounded({ shape: [3], low: -1, high: 1 }), gear: categorical(3) });
  expect(sameSpec(definition.action, unit)).toBe(true);
  const action = { force: ndarray([[0.5, -3, 2]]), gear: ndarray(Int32Array.of(2)) };
  assertEqual(batchEnv(definition, { size: 1, rng: new Rng(0) }).step(action).observation, [[5, -5, 200, 2]]);
  assertEqual(action.force, [[0.5, -3, 2]]);
  assertEqual(fromUnitActions(mirror.action, action), { force: [[5, -5, 200]], gear: [2] });
});

test('an action that is already in [-1, 1] is clipped and otherwise exact', () => {
  assertEqual(fromUnitActions(bounded({ low: -1, high: 1 }), ndarray([2, 1.4, 1e-20, -0.3])), [1, 1, 1e-20, -0.3]);
});

test('toUnitActions is the inverse', () => {
  const unit = ndarray([-1, 1, 0, 0.5, 0, -0.5], { shape: [2, 3] });
  assertEqual(toUnitActions(spec, fromUnitActions(spec, unit)), unit);
  assertEqual(toUnitActions(bounded({ low: 4, high: 4 }), ndarray(4)), 0);
  expect(() => toUnitActions(spec, ndarray([1, 2]))).toThrow('action is float32 [2]; give float32 [3]');
});

test('a definition without a finite float action is returned as it is', () => {
  const integers = bounded({ low: 0, high: 5, dtype: 'int32' });
  for (const action of [categorical(2), unbounded(), bounded({ low: 0, high: Infinity }), integers]) {
    const definition = counter(1, { action });
    expect(rescaleActions(definition)).toBe(definition);
  }
});
