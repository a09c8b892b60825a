/** A place or a direction in pixels, with y downwards. */
export interface Vector {
  x: number;
  y: number;
}

/** The directions of the actions stay, up, right, down and left. */
export const DIRECTIONS: readonly Readonly<Vector>[] = [
  { x: 0, y: 0 },
  { x: 0, y: -1 },
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
];

/** `Math.hypot` is several times slower. */
export function distance(from: Vector, to: Vector): number {
  return Math.sqrt((from.x - to.x) ** 2 + (from.y - to.y) ** 2);
}
