import { binary } from '@rl/tensor';
import { ticTacToeDrawing } from '../drawings/many-players.js';
import { defineGame } from './define-game.js';

/* Cells are numbered row by row, and a set of cells is a number with a bit for each. In octal, a digit is a row. */

const CELLS = 9;
const LINES = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const FULL = 0o777;
const NAMES = [...'123456789'];
const SIGNS = ['X', 'O'];

/** Noughts and crosses. A player sees its own marks, and then the other's. */
export const ticTacToe = defineGame({
  id: 'TicTacToe-v0',
  observation: binary({ shape: [2, CELLS] }),
  moves: CELLS,
  maxSteps: 5,
  reset: () => ({ marks: [0, 0] }),
  observe({ marks }, player, out) {
    for (let cell = 0; cell < CELLS; cell++) {
      out[cell] = (marks[player] >> cell) & 1;
      out[CELLS + cell] = (marks[1 - player] >> cell) & 1;
    }
    return out;
  },
  isLegal: ({ marks }, cell) => ((marks[0] | marks[1]) & (1 << cell)) === 0,
  step({ marks }, cell, player) {
    marks[player] |= 1 << cell;
    for (let i = 0; i < LINES.length; i++) if ((marks[player] & LINES[i]) === LINES[i]) return 'win';
    return (marks[0] | marks[1]) === FULL ? 'draw' : 'next';
  },
  // A mirror and a transposition, which combine to all the others.
  symmetries: [(cell) => cell + 2 - 2 * (cell % 3), (cell) => 3 * (cell % 3) + Math.floor(cell / 3)],
  drawing: ticTacToeDrawing,
  moveNames: NAMES,
  describe({ marks }, player) {
    const cells = NAMES.map((name, cell) => SIGNS.find((_, owner) => (marks[owner] >> cell) & 1) ?? name);
    const rows = [0, 3, 6].map((first) => ` ${cells.slice(first, first + 3).join(' | ')}`);
    return `${rows.join('\n---+---+---\n')}\nYou are ${SIGNS[player]}.`;
  },
});
