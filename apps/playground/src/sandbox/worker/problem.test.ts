import { expect, test } from '@jest/globals';
import { problemFrom, problemIn } from './problem.js';

const withStack = (stack: string, cause?: unknown) => Object.assign(new Error('boom', { cause }), { stack });

test.each([
  [
    'Chromium',
    'Error: boom\n    at f (rl/node_modules/sandbox.js:1:9)\n    at step (game.ts:12:3)\n    at game.ts:40:1',
  ],
  ['Firefox', 'f@rl/node_modules/sandbox.js:1:9\nstep@game.ts:12:3\n@game.ts:40:1\n'],
])("the line is the game's innermost in a stack of %s", (_, stack) => {
  expect(problemFrom(withStack(stack))).toEqual({ message: 'boom', line: 12 });
  expect(problemFrom(withStack('@game.ts:50:1', withStack(stack))).line).toBe(12);
});

test('a sentence of the library has the line that it names, and other text has none', () => {
  expect(problemIn('Environment 0 failed at step 3: it threw "boom" at game.ts:7.').line).toBe(7);
  expect(problemFrom('see endgame.ts:7')).toEqual({ message: 'see endgame.ts:7', line: undefined });
});
