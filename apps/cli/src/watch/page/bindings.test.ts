import { expect, test } from '@jest/globals';
import { binary, bounded, categorical, composite } from '@rl/tensor';
import { actionOf, soloSetup } from '../controls.js';
import { ControlState, usualBindings } from './bindings.js';

const observation = binary({ shape: [1] });
const takes = (state, count) => Array.from({ length: count }, () => state.take());

test('each number of an action is a control with keys of its own', () => {
  const action = composite({ steer: bounded({ shape: [1], low: -2, high: 4 }), fire: binary({ shape: [1] }) });
  const setup = soloSetup({ observation, action });
  const values = Object.fromEntries(
    setup.controls.map(({ name, options }) => [name, options.map(({ value }) => value)]),
  );
  expect(values).toEqual({ steer: [-2, 1, 4], fire: [0, 1] });
  const keys = usualBindings(setup).flatMap((binding) => binding.keys.filter(Boolean));
  expect(new Set(keys).size).toBe(3);
  const { steer, fire } = actionOf(
    action,
    setup.controls,
    setup.controls.map(({ options }) => options.length - 1),
  );
  expect([...steer.data, ...fire.data]).toEqual([4, 1]);
  for (const wrong of [[0], [0, 3], [0, 'length'], [-1, 0], undefined])
    expect(() => actionOf(action, setup.controls, wrong)).toThrow('one option for each control');
});

test('a game with an action mask waits for each move, and four moves are the arrows', () => {
  const masked = composite({ cells: observation, actionMask: binary({ shape: [4] }) });
  expect(usualBindings(soloSetup({ observation: masked, action: categorical(4) }))).toEqual([
    { keys: ['ArrowUp', 'ArrowRight', 'ArrowDown', 'ArrowLeft'], rest: 'wait' },
  ]);
});

test.each([
  ['Left Right', 'ArrowLeft ArrowRight'],
  ['1 2 3', 'Digit1 Digit2 Digit3'],
  ['roll hold', 'Digit0 Digit1'],
])('moves that are named %s have the keys %s', (labels, keys) => {
  const options = labels.split(' ').map((label, value) => ({ label, value }));
  expect(usualBindings({ controls: [{ name: '', options }], isTurnBased: true })[0].keys).toEqual(keys.split(' '));
});

test('an action that nobody could play by hand has no controls', () => {
  expect(soloSetup({ observation, action: categorical(256) })).toBeDefined();
  expect(soloSetup({ observation, action: categorical(257) })).toBeUndefined();
  expect(soloSetup({ observation, action: bounded({ shape: [13], low: 0, high: 1 }) })).toBeUndefined();
});

test('presses between two steps count in their order, and the newest key that is held wins', () => {
  const state = new ControlState({ keys: [], rest: 0 });
  state.press(1);
  state.release(1);
  state.press(2);
  state.press(3);
  expect(takes(state, 4)).toEqual([1, 2, 3, 3]);
  state.release(3);
  expect(state.take()).toBe(2);
  state.release(2);
  expect(state.take()).toBe(0);
});

test.each([
  ['last', [2, 2]],
  ['wait', [2, undefined]],
])('with no key down, a control that is set to %s gives %j', (rest, expected) => {
  const state = new ControlState({ keys: [], rest });
  state.press(2);
  state.release(2);
  expect(takes(state, 2)).toEqual(expected);
});
