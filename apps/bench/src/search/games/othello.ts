// Othello on 6×6. A move is a cell, or a pass where no cell is legal. A player sees 1 for its own discs and 2 for the
// other's. The game ends when neither can place a disc, and the one with more discs wins.
import { bounded, defineGame } from '@rl/envs';

const SIZE = 6;
const CELLS = SIZE * SIZE;
const PASS = CELLS;
const DOWN = [-1, -1, -1, 0, 0, 1, 1, 1];
const ACROSS = [-1, 0, 1, -1, 1, -1, 0, 1];

interface State {
  board: number[];
}

/** How many of the other's discs a disc on a cell would turn over in one direction. */
function turned(board: readonly number[], cell: number, direction: number, disc: number): number {
  let row = Math.floor(cell / SIZE);
  let column = cell % SIZE;
  for (let count = 0; ; count++) {
    row += DOWN[direction];
    column += ACROSS[direction];
    if (row < 0 || row >= SIZE || column < 0 || column >= SIZE || board[row * SIZE + column] === 0) return 0;
    if (board[row * SIZE + column] === disc) return count;
  }
}

const canPlace = (board: readonly number[], cell: number, disc: number): boolean =>
  board[cell] === 0 && DOWN.some((_, direction) => turned(board, cell, direction, disc) > 0);

const mustPass = (board: readonly number[], disc: number): boolean =>
  !board.some((_, cell) => canPlace(board, cell, disc));

export default defineGame({
  observation: bounded({ shape: [SIZE, SIZE], low: 0, high: 2, dtype: 'int32' }),
  moves: CELLS + 1,
  reset(): State {
    const board = new Array<number>(CELLS).fill(0);
    board[2 * SIZE + 3] = board[3 * SIZE + 2] = 1;
    board[2 * SIZE + 2] = board[3 * SIZE + 3] = 2;
    return { board };
  },
  observe: ({ board }, player) => board.map((disc) => (disc === 0 ? 0 : disc === player + 1 ? 1 : 2)),
  isLegal: ({ board }, move, player) =>
    move === PASS ? mustPass(board, player + 1) : canPlace(board, move, player + 1),
  step({ board }, move, player) {
    if (move === PASS) return 'next';
    const disc = player + 1;
    board[move] = disc;
    for (let direction = 0; direction < DOWN.length; direction++) {
      const stride = DOWN[direction] * SIZE + ACROSS[direction];
      for (let far = turned(board, move, direction, disc); far > 0; far--) board[move + far * stride] = disc;
    }
    if (!mustPass(board, 3 - disc) || !mustPass(board, disc)) return 'next';
    const lead = board.reduce((sum, each) => sum + (each === 0 ? 0 : each === disc ? 1 : -1), 0);
    return lead > 0 ? 'win' : lead < 0 ? 'loss' : 'draw';
  },
});
