import { describe, expect, test } from '@jest/globals';
import { OVER } from '@rl/envs/internal';
import type { Game } from '@rl/search';
import { refereeFor } from '@rl/search/internal';
import { Rng } from '@rl/tensor';
import breakthrough from './breakthrough.js';
import gomoku from './gomoku.js';
import hex from './hex.js';
import othello from './othello.js';
import trails from './trails.js';

const rng = new Rng(0);

/** A board from its rows, with x for player 0 and o for player 1. */
const board = (...rows: string[]): { board: number[] } => ({ board: [...rows.join('')].map((c) => '.xo'.indexOf(c)) });

function legal(game: Game, state: object, player: number): number[] {
  const referee = refereeFor(game);
  return Array.from({ length: referee.moves }, (_, move) => move).filter((move) => referee.allows(state, move, player));
}

/** What the last of some moves returns, when two players take turns from the start. */
function lastResult(game: Game, moves: readonly number[]): unknown {
  const state = game.rules!.reset(rng);
  const results = moves.map((move, turn) => game.rules!.step(state, move, (turn % 2) as 0 | 1, rng));
  expect(results.slice(0, -1).filter((result) => result !== 'next')).toEqual([]);
  return results.at(-1);
}

/** How many sequences of so many moves there are. */
function sequences(game: Game, depth: number): number {
  const referee = refereeFor(game);
  const count = (before: object, player: number, left: number): number =>
    legal(game, before, player).reduce((sum, move) => {
      const state = referee.copy(before);
      return sum + (left === 1 ? 1 : count(state, referee.play(state, move, player, rng), left - 1));
    }, 0);
  return count(referee.begin(rng), 0, depth);
}

/** Plays random games, and gives each one's last state and what its last move earned. */
function randomEnds<S extends object>(game: Game, games: number): { state: S; rewards: number[] }[] {
  const referee = refereeFor<S>(game);
  return Array.from({ length: games }, () => {
    const state = referee.begin(rng);
    for (let player = 0; player !== OVER;) {
      const moves = legal(game, state, player);
      player = referee.play(state, moves[rng.integer(moves.length)], player, rng);
    }
    return { state, rewards: [...referee.rewards] };
  });
}

describe('Gomoku', () => {
  test.each([
    ['a row', [3, 4, 6, 7, 5], 'win'],
    ['a column', [8, 16, 24, 32, 0], 'win'],
    ['a diagonal', [27, 36, 45, 54, 63], 'win'],
    ['the other diagonal', [7, 14, 21, 28, 35], 'win'],
    ['a row that runs over the edge', [5, 6, 7, 8, 9], 'next'],
    ['a row with a gap', [0, 1, 2, 3, 5], 'next'],
  ])('five stones in %s', (_, stones, result) => {
    expect(lastResult(gomoku, stones.flatMap((cell, i) => [cell, 56 + i]).slice(0, -1))).toBe(result);
  });
});

describe('Othello', () => {
  test('the first three moves branch as on the full board, which they do not leave', () => {
    expect([1, 2, 3].map((depth) => sequences(othello, depth))).toEqual([4, 12, 56]);
  });

  test('a disc turns over each line that it closes, and no other', () => {
    const state = board('.oox..', 'oo....', 'x.o...', '......', '....x.', '......');
    expect(othello.rules.step(state, 0, 0, rng)).toBe('next');
    expect(state).toEqual(board('xxxx..', 'xo....', 'x.o...', '......', '....x.', '......'));
  });

  test('a player passes only if it must, and the game goes on until both must', () => {
    const state = board('xo....', '......', '......', '......', '......', '......');
    expect([legal(othello, state, 0), legal(othello, state, 1)]).toEqual([[2], [36]]);
    expect(othello.rules.step(state, 36, 1, rng)).toBe('next');
    expect(othello.rules.step(state, 2, 0, rng)).toBe('win');
  });

  test('the player with more discs wins, whoever moved last', () => {
    for (const { state, rewards } of randomEnds<{ board: number[] }>(othello, 30)) {
      const [first, second] = [1, 2].map((disc) => state.board.filter((each) => each === disc).length);
      expect(rewards[0]).toBe(Math.sign(first - second));
    }
  });
});

describe('Hex', () => {
  const elsewhere = (cells: number[], others: number[]) => cells.flatMap((cell, i) => [cell, others[i]]).slice(0, -1);
  const [column, diagonal, wrongDiagonal] = [7, 6, 8].map((stride) =>
    Array.from({ length: 7 }, (_, i) => (stride === 6 ? 6 : 0) + i * stride),
  );

  test('only the short diagonal joins cells', () => {
    const others = [7, 14, 21, 28, 35, 29];
    expect(lastResult(hex, elsewhere(column, others))).toBe('win');
    expect(lastResult(hex, elsewhere(diagonal, others))).toBe('win');
    expect(lastResult(hex, elsewhere(wrongDiagonal, others))).toBe('next');
  });

  test("player 1's top and bottom are the left and the right", () => {
    const state = board('oooooo.', 'x......', ...Array<string>(5).fill('.......'));
    const view = hex.rules.observe(state, 1, []) as number[];
    expect(view.slice(0, 9)).toEqual([1, 2, 0, 0, 0, 0, 0, 1, 0]);
    expect(hex.rules.step(state, 42, 1, rng)).toBe('win');
    expect(state.board[6]).toBe(2);
  });

  test('every game has a winner, and either may be it', () => {
    expect(new Set(randomEnds(hex, 50).map(({ rewards }) => rewards[0]))).toEqual(new Set([1, -1]));
  });
});

describe('Breakthrough', () => {
  test('both players start with the same view, and 16 moves', () => {
    const state = breakthrough.rules.reset(rng);
    expect(breakthrough.rules.observe(state, 1, [])).toEqual(breakthrough.rules.observe(state, 0, []));
    expect([1, 2].map((depth) => sequences(breakthrough, depth))).toEqual([16, 256]);
  });

  test('a pawn captures only diagonally, and does not leave the board', () => {
    const state = board('......', '......', 'oo....', 'x.....', '......', '......');
    expect(legal(breakthrough, state, 0)).toEqual([3 * 18 + 2]);
    expect(legal(breakthrough, state, 1)).toEqual([3 * 22, 3 * 22 + 1, 3 * 22 + 2, 3 * 23]);
    expect(breakthrough.rules.step(state, 3 * 22 + 2, 1, rng)).toBe('win');
    expect(state).toEqual(board('......', '......', 'o.....', 'o.....', '......', '......'));
  });

  test('reaching the far row wins', () => {
    const state = board('.....o', '......', 'x.....', '......', '......', '......');
    expect([12, 6].map((cell) => breakthrough.rules.step(state, 3 * cell + 1, 0, rng))).toEqual(['next', 'win']);
  });
});

describe('Trails', () => {
  test('a player who is shut in is out, and its turn is skipped', () => {
    const state = { taken: Array<number>(36).fill(0), heads: [7, 0, 35], points: [0, 0, 0] };
    for (const cell of [0, 1, 7, 35]) state.taken[cell] = 1;
    expect(legal(trails, state, 0)).toEqual([1, 2, 3]);
    expect(trails.rules.step(state, 3, 0, rng)).toEqual({ result: 'next', player: 2 });
    const view = trails.rules.observe(state, 2, []) as number[];
    expect([0, 1, 2, 6, 7, 35].map((cell) => view[cell])).toEqual([1, 1, 0, 3, 1, 2]);
  });

  test('one player remains, and any may be it', () => {
    const ends = randomEnds(trails, 50).map(({ rewards }) => rewards.join(' '));
    expect(new Set(ends)).toEqual(new Set(['1 -0.5 -0.5', '-0.5 1 -0.5', '-0.5 -0.5 1']));
  });
});
