import { COLORS, PLAYER_COLORS } from '../../drawings/pen.js';
import { withDigits } from '../named-values.js';
import type { PictureCall } from '../replay.js';

/** A rectangle of the picture. */
export interface Area {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** Adds the calls that show some arrays of an observation. `read` gives the values of one of them. */
export type Panel<Source> = (sketch: Sketch, read: (source: Source) => ArrayLike<number>) => void;

/** There are eleven, so that ten powers of two in a row, as tiles often hold, also get different colours. */
const CODE_COLORS = [...PLAYER_COLORS, '#ff6b6b', '#ffe066', '#66d9e8', '#f783ac', '#c0eb75', '#adb5bd', '#d4a373'];

/** The colour of the nth kind of thing, counted from 0. */
export const kindColor = (kind: number): string => CODE_COLORS.at(kind % CODE_COLORS.length)!;

/** A number in a few characters. */
export const shortNumber = (value: number): string =>
  Math.abs(value) >= 1e6
    ? value.toPrecision(3)
    : String(Math.abs(value) >= 100 ? Math.round(value) : withDigits(value, 3));

/** The largest area in the middle of another that has these proportions. */
export function fitted({ x, y, width, height }: Area, columns: number, rows: number): Area {
  const side = Math.min(width / columns, height / rows);
  const size = { width: side * columns, height: side * rows };
  return { x: x + (width - size.width) / 2, y: y + (height - size.height) / 2, ...size };
}

const tenths = (value: number): number => Math.round(10 * value) / 10 + 0;

/** The calls of a picture that is being made. It leaves out a setting that changes nothing. */
export class Sketch {
  readonly calls: PictureCall[] = [];
  private readonly settings = new Map<string, string | number>([['globalAlpha', 1]]);

  box(color: string, { x, y, width, height }: Area, opacity = 1): void {
    this.fill(color, opacity);
    this.calls.push(['fillRect', ...[x, y, width, height].map(tenths)]);
  }

  disc(color: string, x: number, y: number, radius: number): void {
    this.fill(color);
    this.calls.push(['beginPath'], ['arc', ...[x, y, radius].map(tenths), 0, 7], ['fill']);
  }

  /** One line around the height `y`. What would be wider than `width` loses its start, since a key ends in what it means. */
  text(text: string, { x, y, width }: Omit<Area, 'height'>, size: number, align: string, color?: string): void {
    const room = Math.max(Math.floor(width / (0.55 * size)), 2);
    this.fill(color ?? COLORS.joint);
    this.set('font', `${Math.round(size)}px sans-serif`);
    this.set('textAlign', align);
    const shown = text.length > room ? `…${text.slice(1 - room)}` : text;
    this.calls.push(['fillText', shown, ...[x, y + 0.35 * size, width].map(tenths)]);
  }

  pixels({ x, y, width, height }: Area, columns: number, rows: number, runs: string): void {
    this.set('globalAlpha', 1);
    this.calls.push(['pixels', ...[x, y, width, height].map(tenths), columns, rows, runs]);
    this.settings.delete('fillStyle');
  }

  private fill(color: string, opacity = 1): void {
    this.set('fillStyle', color);
    this.set('globalAlpha', Math.round(20 * opacity) / 20);
  }

  private set(name: string, value: string | number): void {
    if (this.settings.get(name) !== value) this.calls.push([name, value]);
    this.settings.set(name, value);
  }
}
