import { bounded } from '@rl/tensor';
import { connectFourDrawing } from '../drawings/connect-four.js';
import { defineGame } from './define-game.js';

const ROWS = 6;
const COLUMNS = 7;
const NAMES = [...'1234567'];
const SIGNS = ['X', 'O'];

interface Board {
  /** For each column, player 0's discs, with a bit for each row from the bottom up. Player 1's columns follow. */
  readonly stacks: number[];
  discs: number;
}

const height = ({ stacks }: Board, column: number): number =>
  32 - Math.clz32(stacks[column] | stacks[COLUMNS + column]);

function has({ stacks }: Board, player: number, row: number, column: number): boolean {
  // A row of −1 or of 6 shifts to a bit that is never set.
  return column >= 0 && column < COLUMNS && ((stacks[player * COLUMNS + column] >> row) & 1) === 1;
}

/** Whose disc is in a cell, or −1. */
function owner(board: Board, row: number, column: number): number {
  return has(board, 0, row, column) ? 0 : has(board, 1, row, column) ? 1 : -1;
}

/** How many of a player's discs follow a cell in one direction. */
function run(board: Board, player: number, row: number, column: number, up: number, right: number): number {
  let length = 0;
  while (has(board, player, row + (length + 1) * up, column + (length + 1) * right)) length++;
  return length;
}

/** Whether the disc at the top of a column is one of four in a line. */
function makesFour(board: Board, player: number, row: number, column: number): boolean {
  for (let slope = -1; slope <= 1; slope++) {
    if (run(board, player, row, column, slope, 1) + run(board, player, row, column, -slope, -1) >= 3) return true;
  }
  return run(board, player, row, column, -1, 0) >= 3;
}

/** Connect Four. A player sees the rows from the top down, with 1 for its own discs and 2 for the other's. */
export const connectFour = defineGame({
  id: 'ConnectFour-v0',
  observation: bounded({ shape: [ROWS, COLUMNS], dtype: 'int32', low: 0, high: 2 }),
  moves: COLUMNS,
  maxSteps: (ROWS * COLUMNS) / 2,
  reset: (): Board => ({ stacks: Array.from({ length: 2 * COLUMNS }, () => 0), discs: 0 }),
  copy: ({ stacks, discs }) => ({ stacks: stacks.slice(), discs }),
  observe({ stacks }, player, out) {
    for (let column = 0; column < COLUMNS; column++) {
      const mine = stacks[player * COLUMNS + column];
      const theirs = stacks[(1 - player) * COLUMNS + column];
      for (let row = 0; row < ROWS; row++) {
        out[(ROWS - 1 - row) * COLUMNS + column] = ((mine >> row) & 1) + 2 * ((theirs >> row) & 1);
      }
    }
    return out;
  },
  isLegal: (board, column) => height(board, column) < ROWS,
  step(board, column, player) {
    const row = height(board, column);
    board.stacks[player * COLUMNS + column] |= 1 << row;
    board.discs++;
    if (makesFour(board, player, row, column)) return 'win';
    return board.discs === ROWS * COLUMNS ? 'draw' : 'next';
  },
  drawing: connectFourDrawing(ROWS, COLUMNS, owner),
  moveNames: NAMES,
  describe(board, player) {
    const line = (row: number): string => NAMES.map((_, column) => SIGNS[owner(board, row, column)] ?? '.').join(' ');
    const rows = Array.from({ length: ROWS }, (_, fromTop) => line(ROWS - 1 - fromTop));
    return [...rows, NAMES.join(' '), `You are ${SIGNS[player]}.`].join('\n');
  },
});
