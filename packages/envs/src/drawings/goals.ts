import type { DrawingOptions } from '../drawing.js';
import { box, clear, COLORS, disc, PICTURE, ring, type Point } from './pen.js';

/** A row of bits above its target. A bit that differs from the target's is marked between them. */
export function bitFlipDrawing(count: number): DrawingOptions<Record<'bits' | 'target', number>> {
  const cell = (PICTURE.width - 40) / count;
  const at = (row: number, i: number): Point => [20 + (i + 0.5) * cell, PICTURE.height / 2 + 1.5 * row * cell];
  return {
    ...PICTURE,
    stepsPerSecond: 4,
    draw({ bits, target }, context) {
      clear(context);
      for (let i = 0; i < count; i++) {
        box(context, (bits >> i) & 1 ? COLORS.agent : COLORS.scenery, at(-1, i), 0.85 * cell, 1.5 * cell);
        box(context, (target >> i) & 1 ? COLORS.goal : COLORS.scenery, at(1, i), 0.85 * cell, 1.5 * cell);
        if (((bits ^ target) >> i) & 1) disc(context, COLORS.object, at(0, i), 0.2 * cell);
      }
    },
  };
}

/** A point, and a target of some radius, in the square from −1 to 1. */
export function pointReachDrawing(radius: number): DrawingOptions<Record<'x' | 'y' | 'targetX' | 'targetY', number>> {
  const scale = PICTURE.height / 2 - 20;
  const at = (x: number, y: number): Point => [PICTURE.width / 2 + scale * x, PICTURE.height / 2 - scale * y];
  return {
    ...PICTURE,
    stepsPerSecond: 15,
    draw({ x, y, targetX, targetY }, context) {
      clear(context);
      box(context, COLORS.scenery, at(0, 0), 2 * scale + 12, 2 * scale + 12);
      ring(context, COLORS.goal, 3, at(targetX, targetY), scale * radius + 2);
      disc(context, COLORS.agent, at(x, y), 6);
    },
  };
}
