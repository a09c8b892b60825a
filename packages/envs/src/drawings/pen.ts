import type { DrawingContext } from '../drawing.js';

/** The size that all built-in pictures share. */
export const PICTURE = { width: 600, height: 400 } as const;

/** The agent is blue, what it acts on is orange, and its goal is green. */
export const COLORS = {
  ground: '#111a2e',
  scenery: '#1d2a47',
  outline: '#51638c',
  agent: '#5aa9ff',
  object: '#ffa94d',
  goal: '#51d6a0',
  joint: '#f1f5fd',
} as const;

/** In a game of turns, a colour for each seat. */
export const PLAYER_COLORS: readonly string[] = [COLORS.agent, COLORS.object, COLORS.goal, '#c89bff'];

/** A place in the picture. */
export type Point = readonly [x: number, y: number];

/** The point that lies `length` from `from`, at an angle clockwise from straight up. */
export function toward([x, y]: Point, angle: number, length: number): Point {
  return [x + length * Math.sin(angle), y - length * Math.cos(angle)];
}

/** Covers the picture with its ground. */
export function clear(context: DrawingContext): void {
  context.fillStyle = COLORS.ground;
  context.fillRect(0, 0, PICTURE.width, PICTURE.height);
}

/** Starts a path through some points. */
export function trace(context: DrawingContext, points: readonly Point[]): void {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
}

/** A line through some points, with round ends. */
export function line(context: DrawingContext, color: string, width: number, ...points: readonly Point[]): void {
  context.strokeStyle = color;
  context.lineWidth = width;
  context.lineCap = context.lineJoin = 'round';
  trace(context, points);
  context.stroke();
}

/** A filled circle. */
export function disc(context: DrawingContext, color: string, [x, y]: Point, radius: number): void {
  context.fillStyle = color;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

/** The outline of a circle. */
export function ring(context: DrawingContext, color: string, width: number, [x, y]: Point, radius: number): void {
  context.strokeStyle = color;
  context.lineWidth = width;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.stroke();
}

/** A filled rectangle with round corners, around its centre. */
export function box(context: DrawingContext, color: string, [x, y]: Point, width: number, height: number): void {
  context.fillStyle = color;
  context.beginPath();
  context.roundRect(x - width / 2, y - height / 2, width, height, Math.min(8, width / 2, height / 2));
  context.fill();
}
