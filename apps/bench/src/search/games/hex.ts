// Hex on 7×7, without the swap rule. Player 0 joins the top to the bottom, and player 1 the left to the right. Player 1
// sees and names the cells with rows and columns exchanged, so each joins its own top to its own bottom. A player sees 1
// for its own stones and 2 for the other's.
import { bounded, defineGame } from '@rl/envs';

const SIZE = 7;
const CELLS = SIZE * SIZE;
const DOWN = [-1, -1, 0, 0, 1, 1];
const ACROSS = [0, 1, -1, 1, -1, 0];

interface State {
  board: number[];
}

/** Where a cell of a player's view is on the board. */
const onBoard = (cell: number, player: number): number =>
  player === 0 ? cell : (cell % SIZE) * SIZE + Math.floor(cell / SIZE);

/** Whether the group of a stone reaches both of its player's sides. */
function joinsSides(board: readonly number[], start: number, player: number): boolean {
  const group = [start];
  for (const cell of group) {
    for (let direction = 0; direction < DOWN.length; direction++) {
      const row = Math.floor(cell / SIZE) + DOWN[direction];
      const column = (cell % SIZE) + ACROSS[direction];
      if (row < 0 || row >= SIZE || column < 0 || column >= SIZE) continue;
      const next = row * SIZE + column;
      if (board[onBoard(next, player)] === player + 1 && !group.includes(next)) group.push(next);
    }
  }
  return group.some((cell) => cell < SIZE) && group.some((cell) => cell >= CELLS - SIZE);
}

export default defineGame({
  observation: bounded({ shape: [SIZE, SIZE], low: 0, high: 2, dtype: 'int32' }),
  moves: CELLS,
  reset: (): State => ({ board: new Array<number>(CELLS).fill(0) }),
  observe: ({ board }, player) =>
    board.map((_, cell) => {
      const stone = board[onBoard(cell, player)];
      return stone === 0 ? 0 : stone === player + 1 ? 1 : 2;
    }),
  isLegal: ({ board }, cell, player) => board[onBoard(cell, player)] === 0,
  step({ board }, cell, player) {
    board[onBoard(cell, player)] = player + 1;
    return joinsSides(board, cell, player) ? 'win' : 'next';
  },
});
