import type { DrawingContext } from '../drawing.js';
import { isPictureCall, PIXEL_RUN, PROPERTIES } from './calls.js';
import { REPLAY_LIMITS, type Picture, type PictureCall } from './replay.js';

type Gradient = { addColorStop(offset: number, color: string): void };

/** What every real context has beyond a `DrawingContext`. */
interface Canvas extends DrawingContext {
  rect(...place: number[]): void;
  clip(): void;
  getTransform(): object;
  setTransform(matrix: object): void;
  transform(...matrix: number[]): void;
  setLineDash(lengths: number[]): void;
  createLinearGradient(...place: number[]): Gradient;
  createRadialGradient(...place: number[]): Gradient;
}

function gradient(canvas: Canvas, values: readonly (number | string)[]): Gradient {
  const count = typeof values[4] === 'number' ? 6 : 4;
  const place = values.slice(0, count) as number[];
  const made = count === 6 ? canvas.createRadialGradient(...place) : canvas.createLinearGradient(...place);
  for (let i = count; i < values.length; i += 2) made.addColorStop(values[i + 1] as number, values[i] as string);
  return made;
}

function paintPixels(canvas: Canvas, [x, y, width, height, columns, rows]: readonly number[], runs: string): void {
  const across = width / columns;
  const down = height / rows;
  for (let at = 0, pixel = 0; at < runs.length; at += PIXEL_RUN) {
    const count = parseInt(runs.slice(at + 6, at + PIXEL_RUN), 16);
    const left = (pixel % columns) * across;
    const top = Math.floor(pixel / columns) * down;
    canvas.fillStyle = `#${runs.slice(at, at + 6)}`;
    // Each run reaches under the next ones, or the ground would show between them as a fine grid.
    canvas.fillRect(x + left, y + top, Math.min((count + 1) * across, width - left), Math.min(2 * down, height - top));
    pixel += count;
  }
}

/** @param origin - The transform that the picture began with, which it takes for none. */
function apply(canvas: Canvas, [name, ...values]: PictureCall, origin: object): void {
  const numbers = values as number[];
  if (Object.hasOwn(PROPERTIES, name)) return void Reflect.set(canvas, name, values[0]);
  switch (name) {
    case 'fillGradient':
      return void (canvas.fillStyle = gradient(canvas, values));
    case 'strokeGradient':
      return void (canvas.strokeStyle = gradient(canvas, values));
    case 'pixels':
      return paintPixels(canvas, numbers, values[6] as string);
    case 'setLineDash':
      return canvas.setLineDash(numbers);
    case 'roundRect':
      return Reflect.apply(canvas.roundRect, canvas, [
        ...numbers.slice(0, 4),
        numbers.length > 5 ? numbers.slice(4) : (numbers[4] ?? 0),
      ]);
    case 'resetTransform':
      return canvas.setTransform(origin);
    case 'setTransform':
      canvas.setTransform(origin);
      return canvas.transform(...numbers);
    case 'clearRect':
      // A drawing's ground is white, and not whatever lies behind the canvas.
      canvas.save();
      canvas.fillStyle = '#fff';
      canvas.globalAlpha = 1;
      Reflect.apply(canvas.fillRect, canvas, values);
      return canvas.restore();
    case 'arc':
    case 'ellipse': {
      const flag = name === 'arc' ? 5 : 7;
      return Reflect.apply(Reflect.get(canvas, name), canvas, [...values.slice(0, flag), values[flag] === 1]);
    }
    default:
      Reflect.apply(Reflect.get(canvas, name), canvas, values);
  }
}

/**
 * Paints a picture on the 2D context of a real canvas, at the origin of its present transform. The picture may come from
 * anyone: it paints only within its width and height, loads nothing, and leaves the context's settings as they were.
 * A call that a picture may not make, or that the canvas refuses, is skipped.
 */
export function paintPicture({ width, height, calls }: Picture, context: DrawingContext): void {
  const canvas = context as Canvas;
  const origin = canvas.getTransform();
  canvas.save();
  canvas.beginPath();
  canvas.rect(0, 0, width, height);
  canvas.clip();
  canvas.beginPath();
  let depth = 0;
  let images = 0;
  for (const call of calls.slice(0, REPLAY_LIMITS.calls)) {
    if (!isPictureCall(call) || (call[0] === 'restore' && depth === 0)) continue;
    if (call[0] === 'pixels' && ++images > REPLAY_LIMITS.entries) continue;
    if (call[0] === 'save') depth++;
    if (call[0] === 'restore') depth--;
    try {
      apply(canvas, call, origin);
    } catch {
      // Such as an arc with a negative radius. The rest of the picture is still worth seeing.
    }
  }
  for (; depth >= 0; depth--) canvas.restore();
}
