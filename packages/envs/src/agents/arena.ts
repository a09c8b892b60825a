import type { Rng } from '@rl/tensor';
import { clamp } from '../classic/physics.js';

/* Discs that glide in the square from −1 to 1. */

/** A place in the arena. */
export interface Place {
  x: number;
  y: number;
}

/** A disc. Its velocity is a share of its top speed. */
export interface Body extends Place {
  vx: number;
  vy: number;
}

/** The share of its velocity that a body keeps from one step to the next. */
const INERTIA = 0.5;

/** A body at rest, anywhere in the arena. */
export function bodyAtRandom(rng: Rng): Body {
  return { x: rng.uniform(-1, 1), y: rng.uniform(-1, 1), vx: 0, vy: 0 };
}

export function distance(a: Place, b: Place): number {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

/** Steers a body towards the velocity (x, y), shortened to length 1, and moves it. A wall stops it. */
export function glide(body: Body, x: number, y: number, topSpeed: number): void {
  const gain = (1 - INERTIA) / Math.max(Math.sqrt(x * x + y * y), 1);
  body.vx = INERTIA * body.vx + gain * x;
  body.vy = INERTIA * body.vy + gain * y;
  body.x = clamp(body.x + topSpeed * body.vx, -1, 1);
  body.y = clamp(body.y + topSpeed * body.vy, -1, 1);
  if (Math.abs(body.x) === 1) body.vx = 0;
  if (Math.abs(body.y) === 1) body.vy = 0;
}

/** Writes a body's place and velocity into `out`. Like the next, it returns where the following number goes. */
export function writeBody(out: Float32Array, at: number, { x, y, vx, vy }: Body): number {
  out[at] = x;
  out[at + 1] = y;
  out[at + 2] = vx;
  out[at + 3] = vy;
  return at + 4;
}

/** Writes the way from `self` to each place that is not `self`. */
export function writeOffsets(out: Float32Array, start: number, self: Place, places: readonly Place[]): number {
  let at = start;
  for (let i = 0; i < places.length; i++) {
    if (places[i] === self) continue;
    out[at++] = places[i].x - self.x;
    out[at++] = places[i].y - self.y;
  }
  return at;
}
