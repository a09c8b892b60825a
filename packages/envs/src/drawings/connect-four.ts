import type { DrawingOptions } from '../drawing.js';
import { box, clear, COLORS, disc, line, PICTURE, PLAYER_COLORS, type Point } from './pen.js';

const PITCH = 60;
const RADIUS = 24;
const DIRECTIONS = [
  [0, 1],
  [1, 0],
  [1, 1],
  [-1, 1],
];

/**
 * The upright board, with a line through any four in a row.
 *
 * @param owner - Whose disc is in a cell. It is −1 for an empty one, or one off the board. Row 0 is at the bottom.
 */
export function connectFourDrawing<S>(
  rows: number,
  columns: number,
  owner: (state: S, row: number, column: number) => number,
): DrawingOptions<S> {
  const at = (row: number, column: number): Point => [
    PICTURE.width / 2 + PITCH * (column - (columns - 1) / 2),
    PICTURE.height / 2 - PITCH * (row - (rows - 1) / 2),
  ];
  const cells = Array.from({ length: rows * columns }, (_, cell) => [Math.floor(cell / columns), cell % columns]);
  return {
    ...PICTURE,
    stepsPerSecond: 1.5,
    draw(state, context) {
      clear(context);
      box(context, COLORS.scenery, [PICTURE.width / 2, PICTURE.height / 2], columns * PITCH + 12, rows * PITCH + 12);
      for (const [row, column] of cells) {
        disc(context, PLAYER_COLORS[owner(state, row, column)] ?? COLORS.ground, at(row, column), RADIUS);
      }
      for (const [row, column] of cells) {
        const player = owner(state, row, column);
        for (const [up, right] of DIRECTIONS) {
          const isFour = [1, 2, 3].every((i) => owner(state, row + i * up, column + i * right) === player);
          if (player >= 0 && isFour)
            line(context, COLORS.joint, 8, at(row, column), at(row + 3 * up, column + 3 * right));
        }
      }
    },
  };
}
