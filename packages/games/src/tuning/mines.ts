// Minesweeper on a 7×7 board with 7 mines. A cell shows −1 while it is closed, and then the number of mines around it.
// Each cell opened earns a point, and a cleared board 20 more. The game opens the first patch.
import { binary, bounded, categorical, composite, defineEnv, type DefineEnvOptions } from '@rl/envs';
import { boardDrawing, PALETTE } from '../drawing.js';
import { Grid } from '../grid.js';
import { cheapest } from '../numbers.js';

const GRID = new Grid(7, 7);
const MINES = 7;
const CLOSED = -1;

const touch = (a: number, b: number): boolean =>
  a !== b && Math.abs(GRID.row(a) - GRID.row(b)) <= 1 && Math.abs(GRID.column(a) - GRID.column(b)) <= 1;
const AROUND = GRID.cells.map((cell) => GRID.cells.filter((other) => touch(cell, other)));

interface State {
  board: number[];
  mines: boolean[];
  /** How many cells without a mine are still closed. */
  left: number;
}

function open(state: State, cell: number): void {
  if (state.board[cell] !== CLOSED) return;
  let count = 0;
  for (const other of AROUND[cell]) if (state.mines[other]) count++;
  state.board[cell] = count;
  state.left--;
  if (count === 0) for (const other of AROUND[cell]) open(state, other);
}

const observation = composite({
  board: bounded({ shape: [GRID.rows, GRID.columns], low: CLOSED, high: 8, dtype: 'int32' }),
  actionMask: binary({ shape: [GRID.size] }),
});
const action = categorical(GRID.size);

export const rules: DefineEnvOptions<typeof observation, typeof action, State> = {
  id: 'Mines-v0',
  observation,
  action,
  maxSteps: GRID.size,
  reset(rng) {
    for (;;) {
      const state = {
        board: GRID.cells.map(() => CLOSED),
        mines: GRID.cells.map(() => false),
        left: GRID.size - MINES,
      };
      const start = rng.integer(GRID.size);
      for (let laid = 0; laid < MINES;) {
        const cell = rng.integer(GRID.size);
        if (state.mines[cell] || cell === start || touch(cell, start)) continue;
        state.mines[cell] = true;
        laid++;
      }
      open(state, start);
      if (state.left > 0) return state;
    }
  },
  observe({ board }, out) {
    for (let cell = 0; cell < GRID.size; cell++) {
      out.board[cell] = board[cell];
      out.actionMask[cell] = Number(board[cell] === CLOSED);
    }
    return out;
  },
  step(state, cell) {
    if (state.mines[cell]) return { reward: 0, terminated: true };
    const before = state.left;
    open(state, cell);
    const isCleared = state.left === 0;
    return { reward: before - state.left + (isCleared ? 20 : 0), terminated: isCleared };
  },
  drawing: boardDrawing(GRID, 3, ({ board }) =>
    board.map((count) => (count === CLOSED ? { color: PALETTE.outline } : { text: count > 0 ? String(count) : '' })),
  ),
};

/** Flags the cells that one number proves to be mines, and opens the cell that the numbers around it make safest. */
export function scripted({ board }: State): number {
  const closed = AROUND.map((cells) => cells.filter((cell) => board[cell] === CLOSED));
  const flags = new Set(GRID.cells.flatMap((cell) => (board[cell] === closed[cell].length ? closed[cell] : [])));
  const risk = (cell: number): number => {
    const chances = AROUND[cell]
      .filter((clue) => board[clue] !== CLOSED)
      .map((clue) => {
        const flagged = closed[clue].filter((other) => flags.has(other)).length;
        return (board[clue] - flagged) / (closed[clue].length - flagged);
      });
    return chances.includes(0) ? 0 : Math.max(MINES / GRID.size, ...chances);
  };
  return cheapest(GRID.cells.map((cell) => (board[cell] !== CLOSED || flags.has(cell) ? Infinity : risk(cell))));
}

export default defineEnv(rules);
