// Gomoku on 8×8: five or more stones in a row win. A player sees 1 for its own stones and 2 for the other's.
import { bounded, defineGame } from '@rl/envs';

const SIZE = 8;
const CELLS = SIZE * SIZE;

/** How many stones like that of a cell follow it in one direction. */
function run(board: readonly number[], cell: number, down: number, across: number): number {
  let length = 0;
  let row = Math.floor(cell / SIZE) + down;
  let column = (cell % SIZE) + across;
  for (; row >= 0 && row < SIZE && column >= 0 && column < SIZE; row += down, column += across, length++)
    if (board[row * SIZE + column] !== board[cell]) break;
  return length;
}

const DIRECTIONS = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

interface State {
  board: number[];
  stones: number;
}

export default defineGame({
  observation: bounded({ shape: [SIZE, SIZE], low: 0, high: 2, dtype: 'int32' }),
  moves: CELLS,
  reset: (): State => ({ board: new Array<number>(CELLS).fill(0), stones: 0 }),
  observe: ({ board }, player) => board.map((stone) => (stone === 0 ? 0 : stone === player + 1 ? 1 : 2)),
  isLegal: ({ board }, cell) => board[cell] === 0,
  step(state, cell, player) {
    const { board } = state;
    board[cell] = player + 1;
    if (DIRECTIONS.some(([down, across]) => run(board, cell, down, across) + run(board, cell, -down, -across) >= 4))
      return 'win';
    return ++state.stones === CELLS ? 'draw' : 'next';
  },
});
