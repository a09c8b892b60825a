// Breakthrough on 6×6. A pawn steps forward or diagonally forward, and captures only diagonally. Reaching the far row
// wins, and so does capturing the last pawn. Each player sees the board from its own side, with its pawns as 1 at the
// bottom and the other's as 2. A move is 3 × the pawn's cell in that view, plus 0, 1 or 2 for left, ahead or right.
import { bounded, defineGame } from '@rl/envs';

const SIZE = 6;
const CELLS = SIZE * SIZE;

interface State {
  /** As player 0 sees it. */
  board: number[];
}

/** Where a cell of a player's view is on the board. */
const onBoard = (cell: number, player: number): number => (player === 0 ? cell : CELLS - 1 - cell);

export default defineGame({
  observation: bounded({ shape: [SIZE, SIZE], low: 0, high: 2, dtype: 'int32' }),
  moves: 3 * CELLS,
  reset: (): State => ({
    board: Array.from({ length: CELLS }, (_, cell) => (cell < 2 * SIZE ? 2 : cell >= CELLS - 2 * SIZE ? 1 : 0)),
  }),
  observe: ({ board }, player) =>
    board.map((_, cell) => {
      const pawn = board[onBoard(cell, player)];
      return pawn === 0 ? 0 : pawn === player + 1 ? 1 : 2;
    }),
  isLegal({ board }, move, player) {
    const from = Math.floor(move / 3);
    const across = (move % 3) - 1;
    const column = (from % SIZE) + across;
    if (board[onBoard(from, player)] !== player + 1 || from < SIZE || column < 0 || column >= SIZE) return false;
    const target = board[onBoard(from - SIZE + across, player)];
    return across === 0 ? target === 0 : target !== player + 1;
  },
  step({ board }, move, player) {
    const from = Math.floor(move / 3);
    const to = from - SIZE + (move % 3) - 1;
    board[onBoard(from, player)] = 0;
    board[onBoard(to, player)] = player + 1;
    return to < SIZE || !board.includes(2 - player) ? 'win' : 'next';
  },
});
