import { bounded, categorical } from '@rl/tensor';
import { ReusedFeedback, savedAsNumbers } from '../classic/physics.js';
import { defineEnv } from '../define-env.js';
import { catchDrawing } from '../drawings/catch.js';

/** The board's side in cells, and a cell's side in pixels. */
const CELLS = 16;
const SCALE = 2;
const SIDE = CELLS * SCALE;
const FLOOR = CELLS - 1;

const COLOURS = { ball: [255, 255, 255], trail: [255, 96, 0], paddle: [0, 160, 255] };

/** `drift` is the ball's last move across, and `paddle` the middle of the paddle's three cells. */
type Board = Record<'row' | 'column' | 'drift' | 'paddle', number>;

const feedback = new ReusedFeedback();

function paint(image: Uint8Array, row: number, column: number, colour: readonly number[]): void {
  for (let y = row * SCALE; y < (row + 1) * SCALE; y++) {
    for (let x = column * SCALE; x < (column + 1) * SCALE; x++) image.set(colour, 3 * (y * SIDE + x));
  }
}

/**
 * A ball falls straight or at a slant, and bounces off the walls. The actions move a paddle left, not at all, or right.
 * A catch earns 1, so the mean return is the share caught. A trail shows where the ball was, so one frame is enough.
 */
export const catchGame = defineEnv({
  id: 'Catch-v0',
  observation: bounded({ shape: [SIDE, SIDE, 3], dtype: 'uint8', low: 0, high: 255 }),
  action: categorical(3),
  maxSteps: FLOOR - 1,
  reset: (rng): Board => ({
    row: 1,
    column: 1 + rng.integer(CELLS - 2),
    drift: rng.integer(3) - 1,
    paddle: 1 + rng.integer(CELLS - 2),
  }),
  observe({ row, column, drift, paddle }, out) {
    out.fill(0);
    for (let cell = paddle - 1; cell <= paddle + 1; cell++) paint(out, FLOOR, cell, COLOURS.paddle);
    paint(out, row - 1, column - drift, COLOURS.trail);
    paint(out, row, column, COLOURS.ball);
    return out;
  },
  step(board, action) {
    board.paddle = Math.min(Math.max(board.paddle + action - 1, 1), CELLS - 2);
    if (board.column + board.drift < 0 || board.column + board.drift >= CELLS) board.drift = -board.drift;
    board.column += board.drift;
    feedback.terminated = ++board.row === FLOOR;
    feedback.reward = Number(feedback.terminated && Math.abs(board.column - board.paddle) <= 1);
    return feedback;
  },
  drawing: catchDrawing(CELLS),
  ...savedAsNumbers('Catch-v0', ['row', 'column', 'drift', 'paddle']),
});
