import { defineGame, unbounded, type DefineGameOptions, type Spec } from '../index.js';

type Rules<S extends object> = Omit<DefineGameOptions<Spec, S, unknown, 4>, 'observation' | 'players' | 'observe'> & {
  readonly players?: number;
  readonly observation?: Spec;
  observe(state: S, player: number): unknown;
};

export const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);
export const zeros = (count: number): number[] => new Array(count).fill(0);
export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** A game whose view is a list of so many numbers. */
export function smallGame<S extends object>(size: number, rules: Rules<S>) {
  return defineGame({ observation: unbounded({ shape: [size] }), ...rules } as DefineGameOptions<Spec, S>);
}

/** A board of 0 and the players' numbers from 1, with 1 for a player's own and 2 for the other's. */
export const seenBy = (board: number[], player: number): number[] =>
  board.map((stone) => (stone === 0 ? 0 : stone === player + 1 ? 1 : 2));

export const ALL_LINES = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

export interface RowGame {
  readonly height: number;
  readonly width: number;
  /** How many in a row win. */
  readonly length: number;
  /** Whether a move is a column, in which the stone falls. */
  readonly falls?: boolean;
  readonly lines?: number[][];
  /** Whether a row that this stone completes counts. */
  readonly counts?: (cell: number) => boolean;
}

/** The rules of Connect Four, Gomoku and their kin. */
export function rowRules({ height, width, length, falls, lines = ALL_LINES, counts = () => true }: RowGame) {
  const run = (board: number[], cell: number, down: number, across: number): number => {
    const row = Math.floor(cell / width) + down;
    const column = (cell % width) + across;
    const next = row * width + column;
    return column >= 0 && column < width && board[next] === board[cell] ? 1 + run(board, next, down, across) : 0;
  };
  type State = { board: number[]; stones: number };
  return {
    moves: falls ? width : height * width,
    reset: (): State => ({ board: zeros(height * width), stones: 0 }),
    observe: ({ board }: State, player: number) => seenBy(board, player),
    isLegal: ({ board }: State, move: number) => board[move] === 0,
    step(state: State, move: number, player: number): 'win' | 'draw' | 'next' {
      const { board } = state;
      let cell = move;
      while (falls && board[cell + width] === 0) cell += width;
      board[cell] = player + 1;
      const isRow = ([down, across]: number[]) =>
        run(board, cell, down, across) + run(board, cell, -down, -across) >= length - 1;
      if (lines.some(isRow) && counts(cell)) return 'win';
      return ++state.stones === board.length ? 'draw' : 'next';
    },
  };
}

export const rowGame = (game: RowGame, more: object = {}) =>
  smallGame(game.height * game.width, { ...rowRules(game), ...more });

export const CONNECT_FOUR = { height: 6, width: 7, length: 4, falls: true };

/** The cells of a square board that can be reached from one by `steps`, over cells like it. */
export function group(board: number[], side: number, cell: number, steps: number[][]): number[] {
  const found = [cell];
  for (const member of found)
    for (const next of neighbours(side, member, steps))
      if (board[next] === board[cell] && !found.includes(next)) found.push(next);
  return found;
}

export const SIDES = [
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
];

/** The cell one step away on a square board, or −1. */
export function stepFrom(side: number, cell: number, [down, across]: number[]): number {
  const row = ((cell / side) | 0) + down;
  const column = (cell % side) + across;
  return row >= 0 && row < side && column >= 0 && column < side ? row * side + column : -1;
}

export const neighbours = (side: number, cell: number, steps = SIDES): number[] =>
  steps.map((step) => stepFrom(side, cell, step)).filter((next) => next >= 0);

/** Go with a simple ko, which only the mask shows, and a last move that passes. Stones on the board count. */
export function go(side: number) {
  const cells = side * side;
  const isDead = (board: number[], stones: number[]) =>
    stones.every((stone) => neighbours(side, stone).every((next) => board[next] !== 0));
  const place = (board: number[], cell: number, player: number): number[] => {
    board[cell] = player + 1;
    const enemies = neighbours(side, cell).filter((next) => board[next] === 2 - player);
    const taken = enemies.map((next) => group(board, side, next, SIDES)).filter((stones) => isDead(board, stones));
    for (const stone of taken.flat()) board[stone] = 0;
    return taken.flat();
  };
  return smallGame(cells, {
    moves: cells + 1,
    reset: () => ({ board: zeros(cells), ko: -1, passes: 0, turns: 0 }),
    observe: ({ board }, player) => seenBy(board, player),
    isLegal({ board, ko }, cell, player) {
      if (cell === cells || board[cell] !== 0 || cell === ko) return cell === cells;
      if (neighbours(side, cell).some((next) => board[next] === 0)) return true;
      const after = board.slice();
      place(after, cell, player);
      return !isDead(after, group(after, side, cell, SIDES));
    },
    step(state, cell, player) {
      const taken = cell === cells ? [] : place(state.board, cell, player);
      state.ko = taken.length === 1 ? taken[0] : -1;
      state.passes = cell === cells ? state.passes + 1 : 0;
      return state.passes === 2 || ++state.turns === 2 * cells ? 'end' : 'next';
    },
    score: ({ board }, player) => board.filter((stone) => stone === player + 1).length,
  });
}
