import { expect, test } from '@jest/globals';
import { composite, unbounded } from '@rl/tensor';
import { builtInEnv, type EnvDefinition } from '../../index.js';
import { ALL_LINES, CONNECT_FOUR, go, group, range, rowGame, rowRules } from '../../testing/board-games.js';
import { seenBy, SIDES, smallGame, stepFrom, zeros } from '../../testing/board-games.js';
import type { Board } from './board-flips.js';
import { gameSymmetries } from './game-symmetries.js';

const square = (side: number, more: Partial<Board> = {}): Board[] => [{ path: [], height: side, width: side, ...more }];
const lists = (game: EnvDefinition, boards: Board[]) =>
  gameSymmetries(game, boards).map(({ view, moves }) => ({ view: view.map((leaf) => [...leaf]), moves: [...moves] }));

const GOMOKU = { height: 5, width: 5, length: 4 };
const SMALL = { height: 3, width: 4, length: 3, falls: true };
const MIRROR = { view: [[3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8]], moves: [3, 2, 1, 0] };

test('Connect Four has its mirror', () => {
  expect(lists(rowGame(CONNECT_FOUR), [{ path: [], height: 6, width: 7 }])).toEqual([
    { view: [range(42).map((cell) => cell + 6 - 2 * (cell % 7))], moves: [6, 5, 4, 3, 2, 1, 0] },
  ]);
});

test.each([
  ['Gomoku', rowGame(GOMOKU), 5, []],
  ['Go, whose last move passes', go(3), 3, [9]],
])('%s has seven, which move the moves as they move the cells', (_, game, side, pass) => {
  const found = lists(game, square(side));
  expect(new Set(found.map(({ moves }) => moves.join())).size).toBe(7);
  for (const { view, moves } of found) expect(moves).toEqual([...view[0], ...pass]);
});

test('Hex has only its half turn', () => {
  const steps = [...SIDES, [1, -1], [-1, 1]];
  const hex = rowGame(
    { height: 4, width: 4, length: 4 },
    {
      step({ board }: { board: number[] }, cell: number, player: number) {
        board[cell] = player + 1;
        const places = group(board, 4, cell, steps).map((stone) => (player === 0 ? stone % 4 : stone >> 2));
        return places.includes(0) && places.includes(3) ? 'win' : 'next';
      },
    },
  );
  expect(lists(hex, square(4))).toEqual([{ view: [range(16).reverse()], moves: range(16).reverse() }]);
});

test.each([
  ['one diagonal does not win', { lines: ALL_LINES.slice(0, 3) }],
  ['one cell at the top does not win', { counts: (cell: number) => cell !== 0 }],
])('Connect Four has none if %s', (_, change) => {
  expect(lists(rowGame({ ...CONNECT_FOUR, ...change }), [{ path: [], height: 6, width: 7 }])).toEqual([]);
});

/** Each has a man in the middle of a side, and runs for the other side. `target` says where a move leads from a cell. */
function runners(moves: number, target: (move: number, cell: number) => number) {
  return smallGame(9, {
    moves,
    maxSteps: 6,
    reset: () => ({ men: [1, 7] }),
    observe: ({ men }, player) => range(9).map((cell) => (cell === men[player] ? 1 : men.includes(cell) ? 2 : 0)),
    isLegal: ({ men }, move, player) => ![-1, ...men].includes(target(move, men[player])),
    step({ men }, move, player) {
      men[player] = target(move, men[player]);
      return Math.floor(men[player] / 3) === 2 - 2 * player ? 'win' : 'next';
    },
  });
}

test('it works out moves that are directions, cells times directions, or pairs of cells', () => {
  const across = (cell: number) => cell + 2 - 2 * (cell % 3);
  const turned = [2, 1, 0, 3];
  const found = (game: EnvDefinition) => lists(game, square(3)).map(({ moves }) => moves);
  expect(found(runners(4, (move, cell) => stepFrom(3, cell, SIDES[move])))).toEqual([turned]);

  const [steps] = found(runners(36, (move, cell) => (move >> 2 === cell ? stepFrom(3, cell, SIDES[move % 4]) : -1)));
  for (const move of [0, 1, 4, 5, 6, 12, 19]) expect(steps[move]).toBe(4 * across(move >> 2) + turned[move % 4]);

  const isNext = (from: number, to: number) => SIDES.some((side) => stepFrom(3, from, side) === to);
  const [pairs] = found(
    runners(81, (move, cell) => (Math.floor(move / 9) === cell && isNext(cell, move % 9) ? move % 9 : -1)),
  );
  expect([pairs[9 * 1 + 0], pairs[9 * 3 + 4], pairs[9 * 7 + 4]]).toEqual([9 * 1 + 2, 9 * 5 + 4, 9 * 7 + 4]);
});

test('planes on either axis are flipped, and so is a list beside the board', () => {
  const game = (channels: 'first' | 'last') =>
    smallGame(0, {
      ...rowRules(SMALL),
      observation: composite({ top: unbounded({ shape: [4] }), planes: unbounded({ shape: [24] }) }),
      observe({ board }, player) {
        const seen = seenBy(board, player);
        const plane = (i: number) => (channels === 'first' ? [i % 12, Math.floor(i / 12)] : [i >> 1, i % 2]);
        return { top: seen.slice(0, 4), planes: range(24).map((i) => Number(seen[plane(i)[0]] === plane(i)[1] + 1)) };
      },
    });
  const views = (channels: 'first' | 'last') =>
    lists(game(channels), [{ path: ['planes'], height: 3, width: 4, channels }]).map(({ view }) => view);
  const [cells] = MIRROR.view;
  expect(views('first')).toEqual([[MIRROR.moves, [...cells, ...cells.map((cell) => cell + 12)]]]);
  expect(views('last')).toEqual([[MIRROR.moves, cells.flatMap((cell) => [2 * cell, 2 * cell + 1])]]);
});

test('a start that is not symmetric leaves none', () => {
  const game = rowGame(SMALL, { reset: () => ({ board: [...zeros(11), 1], stones: 1 }) });
  expect(lists(game, [{ path: [], height: 3, width: 4 }])).toEqual([]);
});

test('stated symmetries need no board, and an empty list means none', () => {
  expect(lists(rowGame(SMALL, { symmetries: [(column: number) => 3 - column] }), [])).toEqual([MIRROR]);
  expect(lists(rowGame(SMALL, { symmetries: [] }), [{ path: [], height: 3, width: 4 }])).toEqual([]);
});

test('the two that TicTacToe-v0 states combine to seven', () => {
  const found = lists(builtInEnv('TicTacToe-v0'), []);
  expect(found).toHaveLength(7);
  for (const { view, moves } of found) expect(view).toEqual([[...moves, ...moves.map((cell) => cell + 9)]]);
});

test('a quarter turn, which is not its own inverse, permutes the view and the moves the same way', () => {
  const turn = (cell: number) => 3 * (cell % 3) + 2 - Math.floor(cell / 3);
  const [{ view, moves }] = lists(rowGame({ height: 3, width: 3, length: 3 }, { symmetries: [turn] }), []);
  expect(moves).toEqual([6, 3, 0, 7, 4, 1, 8, 5, 2]);
  expect(view).toEqual([moves]);
});

test.each([
  [(column: number) => 4 - column, {}, 'symmetries[1] returned 4 for the move 0'],
  [() => 0, {}, 'symmetries[1] returned 0 for the move 1'],
  [(column: number) => column ^ 1, {}, /symmetries\[1\] is not a symmetry .* the moves [\d, ]+ and their images lead/],
  [
    (column: number) => 3 - column,
    { observe: ({ board }: { board: number[] }) => board.map((stone, cell) => stone * cell) },
    'not the same numbers in another order',
  ],
])('a wrong symmetry is refused by name: %#', (mirror, more, message) => {
  const game = rowGame(SMALL, { ...more, symmetries: [(column: number) => column, mirror] });
  expect(() => gameSymmetries(game, [])).toThrow(message);
});
