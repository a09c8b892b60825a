import { gifenc, type Color } from './gifenc.js';

/** The index of a pixel that the frame before shows through. */
export const UNCHANGED = 0;
const MAX_COLORS = 255;
/** So many of the commonest colours are always kept exactly, or a flat ground would shimmer behind what moves. */
const EXACT_COLORS = 32;

/** A pixel is its four bytes as one little-endian number. */
const colorOf = (pixel: number): Color => [pixel & 255, (pixel >>> 8) & 255, (pixel >>> 16) & 255];

function paletteOf(changed: Uint32Array): Color[] {
  const counts = new Map<number, number>();
  for (const pixel of changed) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  const commonest = [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)!);
  if (commonest.length <= MAX_COLORS) return commonest.map(colorOf);
  const exact = new Set(commonest.slice(0, EXACT_COLORS));
  const others = new Uint8Array(changed.filter((pixel) => !exact.has(pixel)).buffer);
  return [...[...exact].map(colorOf), ...gifenc.quantize(others, MAX_COLORS - EXACT_COLORS)];
}

/** The pixels that differ from those of the frame before, as indices into a palette of their own. */
export function indexedFrame(pixels: Uint32Array, before?: Uint32Array): { indices: Uint8Array; palette: Color[] } {
  const places: number[] = [];
  for (let i = 0; i < pixels.length; i++) if (before === undefined || pixels[i] !== before[i]) places.push(i);
  const colors = paletteOf(Uint32Array.from(places, (i) => pixels[i]));
  const indices = new Uint8Array(pixels.length).fill(UNCHANGED);
  const known = new Map<number, number>();
  for (const i of places) {
    const pixel = pixels[i];
    if (!known.has(pixel)) known.set(pixel, 1 + gifenc.nearestColorIndex(colors, colorOf(pixel)));
    indices[i] = known.get(pixel)!;
  }
  return { indices, palette: [[0, 0, 0], ...colors] };
}
