import { describe, expect, test } from '@jest/globals';
import { builtInEnv } from '@rl/envs';
import { OVER } from '@rl/envs/internal';
import { playMatch, randomPlayer } from '@rl/search';
import { refereeFor } from '@rl/search/internal';
import { Rng } from '@rl/tensor';
import { alphaBeta } from './alpha-beta.js';
import { connectFourWorth } from './connect-four-worth.js';
import { playEveryLine } from './every-line.js';
import gomoku from './games/gomoku.js';
import { uct } from './uct.js';

interface State {
  marks: number[];
}

const game = builtInEnv('TicTacToe-v0');
const referee = refereeFor<State>(game);
const rng = new Rng(0);
const CELLS = [0, 1, 2, 3, 4, 5, 6, 7, 8];

describe('alpha-beta', () => {
  // Any function will do that has few values, so that moves tie.
  const worth = ({ marks }: State, player: number): number => (marks[player] % 3) - (marks[1 - player] % 2);

  function minimax(before: State, move: number, mover: number, self: number, left: number): number {
    const state = referee.copy(before);
    const next = referee.play(state, move, mover, rng);
    if (next === OVER) return referee.rewards[self] * (100 + left);
    if (left === 0) return worth(state, self);
    const legal = CELLS.filter((cell) => referee.allows(state, cell, next));
    return (next === self ? Math.max : Math.min)(...legal.map((cell) => minimax(state, cell, next, self, left - 1)));
  }

  test.each([1, 2, 3, 5])('at depth %d, it plays each move that plain minimax finds best, and no other', (depth) => {
    const player = alphaBeta(referee, { worth, depth, rng });
    for (let opening = 0; opening < 12; opening++) {
      const state = referee.begin(rng);
      const order = rng.shuffle([...CELLS]);
      const taken = order.splice(0, 3 + (opening % 2));
      taken.forEach((cell, turn) => referee.play(state, cell, turn % 2, rng));
      const mover = taken.length % 2;
      const values = order.map((cell) => minimax(state, cell, mover, mover, depth - 1));
      const best = order.filter((_, i) => values[i] === Math.max(...values));
      expect(new Set(Array.from({ length: 60 }, () => player.move(state, mover)))).toEqual(new Set(best));
    }
  });

  test('it loses no line of tic-tac-toe if it sees to the end, and some if it looks two moves ahead', () => {
    const lines = (depth: number) => playEveryLine(referee, alphaBeta(referee, { worth, depth, rng }));
    expect(lines(9).lost).toEqual([]);
    expect(lines(2).lost.length).toBeGreaterThan(0);
  });
});

test('With many simulations, UCT beats random play, and draws against perfect play', async () => {
  const player = uct(referee, { simulations: 5000, rng });
  const random = await playMatch({ game, player, opponent: randomPlayer({ game }), games: 10, openingMoves: 0 });
  expect(random.losses).toBe(0);
  expect(random.wins).toBeGreaterThan(7);
  const opponent = alphaBeta(referee, { worth: () => 0, depth: 9, rng });
  expect(await playMatch({ game, player, opponent, games: 4, openingMoves: 0 })).toMatchObject({ draws: 4 });
});

test('every line means every reply from both seats, and is refused for a long game', () => {
  const firstFree = {
    move: (state: State, player: number) => CELLS.find((cell) => referee.allows(state, cell, player))!,
  };
  const { lost } = playEveryLine(referee, firstFree);
  expect(lost).toContainEqual([0, 2, 1, 4, 3, 6]);
  expect(lost).toContainEqual([6, 0, 7, 1, 8]);
  expect(() => playEveryLine(refereeFor(gomoku), randomPlayer({ game: gomoku }))).toThrow('up to 9 moves');
});

test('a disc of Connect Four is worth the lines of four through its cell', () => {
  const four = refereeFor<{ stacks: number[] }>(builtInEnv('ConnectFour-v0'));
  const state = four.begin(rng);
  const worths = [3, 3, 3, 0].map((column, turn) => {
    four.play(state, column, turn % 2, rng);
    return connectFourWorth(state, 0);
  });
  expect(worths).toEqual([7, 7 - 10, 7 - 10 + 13, 7 - 10 + 13 - 3]);
  expect(connectFourWorth(state, 1)).toBe(-7);
});
