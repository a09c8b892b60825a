import type { DrawingContext, DrawingOptions } from '@rl/envs';
import { box, clear, COLORS, PICTURE, type Point } from '@rl/envs/internal';
import type { Grid } from './grid.js';

/** The colours of the built-in pictures, and red for what harms the player. */
export const PALETTE = { ...COLORS, danger: '#ff6b6b' } as const;

/** Writes a text around a point. */
export function label(context: DrawingContext, text: string, [x, y]: Point, size: number): void {
  context.fillStyle = PALETTE.joint;
  context.font = `${size}px sans-serif`;
  context.textAlign = 'center';
  context.fillText(text, x, y + 0.35 * size);
}

/** How a cell looks. Without a colour it is empty. */
export interface Tile {
  readonly color?: string;
  readonly text?: string;
}

/** The drawing of a board in the middle of the picture. `tiles` gives one tile for each cell. */
export function boardDrawing<S>(grid: Grid, stepsPerSecond: number, tiles: (state: S) => Tile[]): DrawingOptions<S> {
  const side = Math.min((PICTURE.width - 32) / grid.columns, (PICTURE.height - 32) / grid.rows);
  return {
    ...PICTURE,
    stepsPerSecond,
    draw(state, context) {
      clear(context);
      tiles(state).forEach(({ color = PALETTE.scenery, text }, cell) => {
        const x = PICTURE.width / 2 + (grid.column(cell) - (grid.columns - 1) / 2) * side;
        const y = PICTURE.height / 2 + (grid.row(cell) - (grid.rows - 1) / 2) * side;
        box(context, color, [x, y], side - 2, side - 2);
        if (text !== undefined) label(context, text, [x, y], 0.6 * side);
      });
    },
  };
}
