import { expect, test } from '@jest/globals';
import { checkReplay, REPLAY_LIMITS } from '../replay.js';

const STEP = {
  step: 0,
  return: 0,
  picture: { width: 4, height: 4, calls: [['fillRect', 0, 0, 4, 4]] },
  observation: [{ name: 'x', shape: [2], values: [1, 2] }],
  decisions: [{ action: [{ name: '', shape: [], values: [1] }], probabilities: [0.25, 0.75], value: 3 }],
  reward: 1,
};
const replay = (change = {}, steps = [{ ...STEP, ...change }]) => ({ stepsPerSecond: 5, steps, return: 1 });
const painting = (...calls) => ({ picture: { ...STEP.picture, calls } });

test('it gives a copy, without what a replay does not have', () => {
  const checked = checkReplay(replay({ onclick: 'alert(1)' }));
  expect(checked).toStrictEqual(replay());
  expect(checked.steps[0].picture.calls[0]).not.toBe(STEP.picture.calls[0]);
});

test.each([
  ['a replay', null],
  ['steps', replay({}, [])],
  ['steps', replay({}, Array(REPLAY_LIMITS.steps + 1).fill(STEP))],
  ['stepsPerSecond', { ...replay(), stepsPerSecond: 0 }],
  ['reward', replay({ reward: NaN })],
  ['width', replay({ picture: { ...STEP.picture, width: 1e6 } })],
  ['calls', replay(painting(['drawImage', 'x', 0, 0]))],
  ['calls', replay(painting(['fillText', 'x'.repeat(1000), 0, 0]))],
  ['name', replay({ observation: [{ name: {}, shape: [], values: [] }] })],
  ['values', replay({ observation: [{ name: '', shape: [], values: Array(3) }] })],
])('it refuses bad %s', (where, value) => {
  expect(() => checkReplay(value)).toThrow(`${where} must be`);
});

test('it refuses a small message that names one large step many times', () => {
  const large = { ...STEP, ...painting(['pixels', 0, 0, 1, 1, 1, 1, '0'.repeat(100_000)]) };
  expect(() => checkReplay(replay({}, Array(10_000).fill(large)))).toThrow('at most 32000000 characters');
});
