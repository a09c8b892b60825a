import type { DrawingOptions } from '../drawing.js';
import { box, clear, COLORS, disc, line, PICTURE, type Point } from './pen.js';

/** The ball and the paddle on a square board of `cells` by `cells`. */
export function catchDrawing(cells: number): DrawingOptions<Record<'row' | 'column' | 'drift' | 'paddle', number>> {
  const cell = (PICTURE.height - 32) / cells;
  const at = (row: number, column: number): Point => [
    PICTURE.width / 2 + (column - (cells - 1) / 2) * cell,
    PICTURE.height / 2 + (row - (cells - 1) / 2) * cell,
  ];
  return {
    ...PICTURE,
    stepsPerSecond: 12,
    draw({ row, column, drift, paddle }, context) {
      const isCaught = row === cells - 1 && Math.abs(column - paddle) <= 1;
      clear(context);
      box(context, COLORS.scenery, [PICTURE.width / 2, PICTURE.height / 2], cells * cell + 8, cells * cell + 8);
      box(context, isCaught ? COLORS.goal : COLORS.agent, at(cells - 1, paddle), 3 * cell, 0.7 * cell);
      line(context, COLORS.outline, 0.3 * cell, at(row - 1, column - drift), at(row, column));
      disc(context, COLORS.object, at(row, column), 0.45 * cell);
    },
  };
}
