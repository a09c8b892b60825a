import type { Drawing, DrawingContext } from '../drawing.js';
import { isPictureCall, METHODS, PROPERTIES } from './calls.js';
import { withDigits } from './named-values.js';
import { REPLAY_LIMITS, type Picture, type PictureCall } from './replay.js';

const DEFAULTS: Readonly<Record<string, unknown>> = {
  fillStyle: '#000000',
  strokeStyle: '#000000',
  globalAlpha: 1,
  lineWidth: 1,
  lineCap: 'butt',
  lineJoin: 'miter',
  font: '10px sans-serif',
  textAlign: 'start',
  textBaseline: 'alphabetic',
};

/** A guess at a character's width, as a share of the font's size: no font is at hand while recording. */
const CHARACTER_WIDTH = 0.55;

/** Long fractions are most of a picture's size. A drawing may scale a world of any size, so digits count, and not places. */
function rounded(value: number): number {
  return Math.abs(value) >= 1 ? Math.round(value * 1000) / 1000 : withDigits(value, 4) + 0;
}

class Gradient {
  readonly stops: unknown[] = [];

  constructor(readonly place: readonly number[]) {}

  addColorStop(offset: number, color: string): void {
    this.stops.push(color, offset);
  }
}

/** A context that paints nothing, and keeps its calls. The members of `METHODS` and `PROPERTIES` are added below. */
class RecordingContext {
  readonly calls: PictureCall[] = [];
  settings = { ...DEFAULTS };
  private readonly saved: (typeof this.settings)[] = [];
  private count = 0;

  constructor(readonly canvas: { readonly width: number; readonly height: number }) {}

  add(name: string, values: readonly unknown[]): void {
    // Calls that are left out count too, so that this ends any endless loop that draws.
    if (++this.count > REPLAY_LIMITS.calls)
      throw new RangeError(`a picture may have ${REPLAY_LIMITS.calls} calls, and this one has more`);
    const call: unknown[] = [name];
    for (const value of values) {
      if (typeof value === 'number') call.push(rounded(value));
      else if (typeof value === 'string') call.push(value.slice(0, REPLAY_LIMITS.text));
      else if (value !== undefined) call.push(typeof value === 'boolean' ? Number(value) : value);
    }
    if (isPictureCall(call)) this.calls.push(call);
  }

  assign(name: string, value: unknown): void {
    this.settings[name] = value;
    if (value instanceof Gradient) this.add(name.replace('Style', 'Gradient'), [...value.place, ...value.stops]);
    else this.add(name, [value]);
  }

  save(): void {
    this.add('save', []);
    this.saved.push({ ...this.settings });
  }

  restore(): void {
    this.add('restore', []);
    this.settings = this.saved.pop() ?? this.settings;
  }

  roundRect(x: number, y: number, width: number, height: number, radii?: number | number[]): void {
    this.add('roundRect', Array.isArray(radii) ? [x, y, width, height, ...radii] : [x, y, width, height, radii]);
  }

  setLineDash(lengths: readonly number[]): void {
    this.add('setLineDash', lengths);
  }

  fillText(text: unknown, ...place: number[]): void {
    this.add('fillText', [String(text), ...place]);
  }

  strokeText(text: unknown, ...place: number[]): void {
    this.add('strokeText', [String(text), ...place]);
  }

  measureText(text: unknown): { width: number } {
    const size = Number(/([\d.]+)px/.exec(String(this.settings.font))?.[1] ?? 10);
    return { width: CHARACTER_WIDTH * size * String(text).length };
  }

  createLinearGradient(...place: number[]): Gradient {
    return new Gradient(place);
  }

  createRadialGradient(...place: number[]): Gradient {
    return new Gradient(place);
  }
}

let isComplete = false;

/** Not when the module loads, so that a page which only paints can leave this file out of its bundle. */
function completePrototype(): void {
  const { prototype } = RecordingContext;
  for (const name of Object.keys(METHODS).filter((name) => !(name in prototype))) {
    Object.defineProperty(prototype, name, {
      value(this: RecordingContext, ...values: unknown[]) {
        this.add(name, values);
      },
    });
  }
  for (const name of Object.keys(PROPERTIES)) {
    Object.defineProperty(prototype, name, {
      get(this: RecordingContext) {
        return this.settings[name];
      },
      set(this: RecordingContext, value: unknown) {
        this.assign(name, value);
      },
    });
  }
  isComplete = true;
}

/**
 * What a drawing paints now, as plain data. Beside a `DrawingContext`, it may use the rest of a canvas's shapes,
 * dashes, clipping, and linear and radial gradients. Shadows and filters are left out, and `measureText` only estimates.
 * It throws what the drawing throws, as on `drawImage`, and if the picture has too many calls.
 */
export function recordPicture(drawing: Pick<Drawing, 'width' | 'height' | 'draw'>): Picture {
  if (!isComplete) completePrototype();
  const { width, height } = drawing;
  if (![width, height].every((side) => side >= 1 && side <= REPLAY_LIMITS.side))
    throw new RangeError(`a picture's width and height must be from 1 to ${REPLAY_LIMITS.side}`);
  const context = new RecordingContext({ width, height });
  drawing.draw(context as unknown as DrawingContext);
  return { width, height, calls: context.calls };
}
