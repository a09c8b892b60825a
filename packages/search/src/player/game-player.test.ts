import { expect, jest, test } from '@jest/globals';
import { defineGame } from '@rl/envs';
import { categorical, Rng, UsageError } from '@rl/tensor';
import { refereeFor } from '../game.js';
import { gamePlayer, LEVELS } from '../index.js';
import { ignorant } from '../testing/games.js';
import { searchingPlayer } from './searching-player.js';

/* Players with a network are tested beside their exports, in @rl/export. */

const rules = {
  observation: categorical(1000),
  moves: 3,
  reset: () => ({ sticks: 13 }),
  observe: ({ sticks }) => sticks,
  isLegal: ({ sticks }, move) => move < sticks,
  step: (state, move) => ((state.sticks -= move + 1) === 0 ? 'win' : 'next'),
} as const;
/** Whoever takes the last stick wins, so the right move leaves a multiple of 4. */
const game = defineGame(rules);

test('a player finds the winning move, and leaves the state alone', () => {
  const { move, analyze } = gamePlayer({ game, simulations: 1000 }); // More than the whole tree of 10 sticks.
  for (const sticks of [1, 2, 3, 5, 6, 7, 9, 10]) expect(move(Object.freeze({ sticks }), 1)).toBe((sticks % 4) - 1);
  expect(analyze({ sticks: 6 }, 1)).toMatchObject({ move: 1, isProven: true });
  expect([...analyze({ sticks: 6 }, 1).values].map(Math.sign)).toEqual([-1, 1]);
});

const SCALES = { discount: 0.99, unit: 1 };

test('a position may come from a store that has frozen all of it, or only a part', () => {
  const STICK = Object.freeze({ name: 'stick' });
  const piled = defineGame({
    ...rules,
    reset: () => ({ table: { pile: Array(13).fill(STICK) } }),
    observe: ({ table }) => table.pile.length,
    isLegal: ({ table }, move) => table.pile[move] === STICK,
    step: ({ table }, move) => (table.pile.splice(0, move + 1), table.pile.length === 0 ? 'win' : 'next'),
  });
  const { analyze } = searchingPlayer(refereeFor(piled), ignorant, SCALES, { level: 'full', seed: 0 });
  const pile = Object.freeze(Array(6).fill(STICK));
  const table = Object.freeze({ pile });
  for (const state of [{ table: { pile } }, { table }, Object.freeze({ table })])
    expect(analyze(state, 0)).toMatchObject({ move: 1, isProven: true });
});

test('a game that never ends gets a move at each level, and its endless lines are not followed far', () => {
  const endless = defineGame({
    ...rules,
    isLegal: ({ sticks }, move) => sticks === 13 || move === 0,
    step: (state) => ((state.sticks = 1), 'next'),
  });
  const settings = { simulations: 200_000, seed: 0 };
  for (const level of LEVELS) {
    const { analyze } = searchingPlayer(refereeFor(endless), ignorant, SCALES, { ...settings, level });
    expect(analyze({ sticks: 13 }, 0).visits.reduce((a, b) => a + b)).toBeLessThanOrEqual(3000);
  }
  expect([0, 1, 2]).toContain(
    gamePlayer({ game: { ...endless, maxSteps: 2 }, simulations: 5 }).move({ sticks: 13 }, 0),
  );
});

test('without a policy, a game that hides something is refused', () => {
  const hidden = defineGame({ ...rules, reset: (rng) => ({ sticks: 9 + rng.integer(3) }), observe: () => 0 });
  expect(() => gamePlayer({ game: hidden })).toThrow(/without a policy.*The game hides something/);
});

test('a seed repeats the moves, whatever is analyzed between them', () => {
  const moves = (seed, analyzes = false) => {
    const { move, analyze } = gamePlayer({ game, level: 'easy', seed });
    return Array.from({ length: 20 }, () => (analyzes && analyze({ sticks: 50 }, 0), move({ sticks: 50 }, 0)));
  };
  expect(moves(1, true)).toEqual(moves(1));
  expect(moves(2)).not.toEqual(moves(1));
});

test('each level finds the right move more often than the one below, and takes a win in one move', () => {
  const shares = LEVELS.map((level) => {
    const { move } = gamePlayer({ game, level });
    expect([1, 2, 3].map((sticks) => move({ sticks }, 0))).toEqual([0, 1, 2]);
    const rng = new Rng(0);
    const piles = Array.from({ length: 1500 }, () => 5 + rng.integer(3));
    return piles.filter((sticks) => move({ sticks }, 0) === (sticks % 4) - 1).length;
  });
  expect(shares).toEqual([...new Set(shares)].sort((a, b) => a - b));
});

test('simulations set the size of the search, and a level lowers it', () => {
  const made = (options) =>
    gamePlayer({ game, ...options })
      .analyze({ sticks: 200 }, 0)
      .visits.reduce((a, b) => a + b);
  expect([0, 7, 300].map((simulations) => made({ simulations }))).toEqual([0, 7, 300]);
  expect([3, 300].map((simulations) => made({ simulations, level: 'medium' }))).toEqual([3, 8]);
});

/** The simulations of a search with so much time, and the time that it took, on a clock that each move advances by 1. */
function timed(milliseconds, step, sticks, moves = 3) {
  let clock = 0;
  const now = jest.replaceProperty(globalThis, 'performance', { now: () => clock });
  const slow = defineGame({ ...rules, moves, step: (...move) => (clock++, step(...move)) });
  const { analyze } = gamePlayer({ game: slow, milliseconds });
  clock = 0;
  const result = analyze({ sticks }, 0);
  now.restore();
  return { ...result, clock };
}

test('a search against the clock uses its time and no more, but stops at a proof', () => {
  const { clock } = timed(5000, rules.step, 60);
  expect(clock).toBeGreaterThanOrEqual(5000);
  expect(clock).toBeLessThan(5000 + 60);
  expect(timed(5000, rules.step, 6)).toMatchObject({ move: 1, isProven: true });
  expect(timed(5000, rules.step, 6).clock).toBeLessThan(200);
});

test('the clock also stops a search that dice keep from a proof, and a search without end stops at a limit that falls with the number of moves', () => {
  const toss = (_state, move, _player, rng) => (rng.integer(4) <= move ? 'win' : 'loss');
  expect(timed(500, toss, 9)).toMatchObject({ move: 2, clock: 500, isProven: false });
  expect(timed(1e9, toss, 3, 1000).visits.reduce((a, b) => a + b)).toBe(2000);
});

test.each([
  [{ sticks: 0 }, 0, 'move: player 0 has no legal move.'],
  [{ sticks: 5 }, 2, 'move: player must be a whole number, at least 0 and at most 1; got 2.'],
  [{ sticks: 5 }, undefined, 'player must be a whole number'],
  [undefined, 0, 'move: the state must be an object, as reset returns it; got undefined.'],
])('move refuses the state %j for player %s', (state, player, message) => {
  expect(() => gamePlayer({ game }).move(state, player)).toThrow(message);
});

test.each([
  [{ simulations: 5, milliseconds: 5 }, 'give simulations or milliseconds, not both.'],
  [{ simulations: 1e9 }, 'simulations must be a whole number, at least 0 and at most 200000; got 1000000000.'],
  [{ milliseconds: Infinity }, 'milliseconds must be a finite number, above 0; got Infinity.'],
  [{ level: 'Hard' }, 'Did you mean "hard"?'],
  [{ seed: 0.5 }, 'seed must be a whole number'],
  [{ simulation: 5 }, 'Did you mean "simulations"?'],
  [{ game: rules }, 'a game from defineGame()'],
  [{ policy: {} }, 'a policy, such as agent.policy'],
])('the options %j are refused', (options, message) => {
  expect(() => gamePlayer({ game, ...options })).toThrow(UsageError);
  expect(() => gamePlayer({ game, ...options })).toThrow(message);
});
