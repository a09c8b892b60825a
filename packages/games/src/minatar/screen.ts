// What the MinAtar games (Young and Tian 2019) share: a screen of 10×10 cells, with a channel for each kind of thing.
import type { DrawingOptions } from '@rl/envs';
import { boardDrawing } from '../drawing.js';
import { Grid } from '../grid.js';

export const SIDE = 10;
/** The last row or column. */
export const LAST = SIDE - 1;
const GRID = new Grid(SIDE, SIDE);

/** Switches on one channel of a cell, in a screen of shape [10, 10, channels]. */
export function light(screen: Uint8Array, channels: number, row: number, column: number, channel: number): void {
  screen[(row * SIDE + column) * channels + channel] = 1;
}

/** Draws the screen with a colour for each channel. A cell shows the first of its channels that is on. */
export function screenDrawing<S>(
  colors: readonly string[],
  observe: (state: S, screen: Uint8Array) => Uint8Array,
): DrawingOptions<S> {
  return boardDrawing(GRID, 15, (state) => {
    const screen = observe(state, new Uint8Array(GRID.size * colors.length));
    return GRID.cells.map((cell) => ({ color: colors.find((_, channel) => screen[cell * colors.length + channel]) }));
  });
}
