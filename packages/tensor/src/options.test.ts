import { expect, test } from '@jest/globals';
import { checkNumber, checkOptions, nearest } from './options.js';

test.each([
  ['pop', 'ppo'],
  ['SAC', 'sac'],
  ['cartpole', 'CartPole-v1'],
])('the nearest name to %s is %s', (typed, match) => {
  expect(nearest(typed, ['sac', 'ppo', 'CartPole-v1'])).toBe(match);
});

test('an unknown option is refused with the nearest known one', () => {
  const options = { gama: 1 } as { gamma?: number; lambda?: number };
  expect(() => checkOptions('gae', options, ['gamma', 'lambda'])).toThrow(
    'gae: Unknown option "gama". Did you mean "gamma"? Choices: gamma, lambda.',
  );
});

test('a range has inclusive and exclusive ends, and never takes a number that is not finite', () => {
  expect(checkNumber('f', 'x', 1, { above: 0, max: 1 })).toBe(1);
  expect(() => checkNumber('f', 'x', 0, { above: 0, max: 1 })).toThrow(
    'f: x must be a finite number, above 0 and at most 1; got 0.',
  );
  for (const value of [NaN, Infinity, '1', undefined]) expect(() => checkNumber('f', 'x', value)).toThrow('finite');
});
