// Place one piece after another on a 6×6 board. The action is the cell for the top left corner of the piece's box. A full
// row or column vanishes and earns 10 points, and the game ends when the next piece fits nowhere.
import { binary, categorical, composite, defineEnv, type DefineEnvOptions, type Rng } from '@rl/envs';
import { boardDrawing, PALETTE } from '../drawing.js';
import { Grid } from '../grid.js';
import { cheapest } from '../numbers.js';

const SIDE = 6;
const GRID = new Grid(SIDE, SIDE);
const FULL = 2 ** SIDE - 1;

/** Pieces and the board are lists of rows, with bit 0 for the leftmost cell. */
const PIECES = [[0b11], [1, 1], [0b111], [1, 1, 1], [0b11, 0b11], [0b11, 0b01], [0b10, 0b11]];

interface State {
  rows: number[];
  piece: number;
  legal: boolean[];
}

const isFilled = (rows: number[], row: number, column: number): boolean => ((rows[row] >> column) & 1) === 1;

function fits(rows: number[], piece: number[], top: number, left: number): boolean {
  if (top + piece.length > SIDE) return false;
  for (let i = 0; i < piece.length; i++) {
    const bits = piece[i] << left;
    if (bits > FULL || (bits & rows[top + i]) !== 0) return false;
  }
  return true;
}

/** The board after a move, and the number of lines that have vanished. */
function place({ rows, piece }: State, cell: number): { after: number[]; lines: number } {
  const filled = [...rows];
  PIECES[piece].forEach((bits, i) => (filled[GRID.row(cell) + i] |= bits << GRID.column(cell)));
  const fullColumns = filled.reduce((all, bits) => all & bits);
  let lines = 0;
  for (let i = 0; i < SIDE; i++) lines += Number(filled[i] === FULL) + ((fullColumns >> i) & 1);
  return { after: filled.map((bits) => (bits === FULL ? 0 : bits & ~fullColumns)), lines };
}

function deal(state: State, rng: Rng): State {
  state.piece = rng.integer(PIECES.length);
  for (let cell = 0; cell < GRID.size; cell++) {
    state.legal[cell] = fits(state.rows, PIECES[state.piece], GRID.row(cell), GRID.column(cell));
  }
  return state;
}

const observation = composite({
  board: binary({ shape: [SIDE, SIDE] }),
  piece: categorical(PIECES.length),
  actionMask: binary({ shape: [GRID.size] }),
});
const action = categorical(GRID.size);

/** The board, a gap, and the next piece. */
const TABLE = new Grid(SIDE, SIDE + 4);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'Blocks-v0',
  observation,
  action,
  maxSteps: 100,
  reset: (rng) => deal({ rows: Array(SIDE).fill(0), piece: 0, legal: [] }, rng),
  observe({ rows, piece, legal }, out) {
    for (let cell = 0; cell < GRID.size; cell++) {
      out.board[cell] = Number(isFilled(rows, GRID.row(cell), GRID.column(cell)));
      out.actionMask[cell] = Number(legal[cell]);
    }
    out.piece[0] = piece;
    return out;
  },
  step(state, cell, rng) {
    if (!state.legal[cell]) return { reward: 0, terminated: true };
    const { after, lines } = place(state, cell);
    state.rows = after;
    return { reward: 10 * lines, terminated: !deal(state, rng).legal.includes(true) };
  },
  drawing: boardDrawing(TABLE, 3, ({ rows, piece }) => {
    const table = rows.map((bits, row) => bits | ((PIECES[piece][row] ?? 0) << (SIDE + 1)));
    return TABLE.cells.map((cell) => {
      const colors = TABLE.column(cell) < SIDE ? [PALETTE.scenery, PALETTE.object] : [PALETTE.ground, PALETTE.agent];
      return { color: colors[Number(isFilled(table, TABLE.row(cell), TABLE.column(cell)))] };
    });
  }),
};

/** The move that clears the most lines, and among those the one nearest the top left corner. */
export function scripted(state: State): number {
  const cost = (cell: number): number => GRID.distance(0, cell) - 100 * place(state, cell).lines;
  return cheapest(GRID.cells.map((cell) => (state.legal[cell] ? cost(cell) : Infinity)));
}

export default defineEnv(rules);
