import { readsOf, writesOf, type Buffer, type Schedule } from './kernel.js';

/** Buffers start on a cache line: 16 elements. */
export const LINE = 16;

/**
 * The room for `size` elements. The spare line lets a vector load run past the last element, and keeps buffers whose
 * sizes are powers of two from falling on the same cache sets.
 */
export function padded(size: number): number {
  return Math.ceil(size / LINE) * LINE + LINE;
}

/** Hands out ranges of one linear memory, lowest first. */
export class Allocator {
  /** The end of the highest range that was ever in use. */
  peak = 0;
  /** The ranges in use, in order. */
  private readonly used: { start: number; end: number }[] = [];

  take(length: number): number {
    let start = 0;
    let place = 0;
    for (; place < this.used.length && this.used[place].start - start < length; place++) start = this.used[place].end;
    this.used.splice(place, 0, { start, end: start + length });
    this.peak = Math.max(this.peak, start + length);
    return start;
  }

  release(start: number): void {
    this.used.splice(
      this.used.findIndex((range) => range.start === start),
      1,
    );
  }
}

/** Places every temporary of a schedule, so that those which are never alive together share memory. */
export function placeTemporaries(steps: Schedule, allocator: Allocator, offsets: Map<Buffer, number>): void {
  const touched = steps.map((step) => {
    const buffers = [...readsOf(step).map(({ buffer }) => buffer), ...writesOf(step)];
    return new Set(buffers.filter(({ home }) => home.kind === 'temporary'));
  });
  const lastUse = new Map(touched.flatMap((buffers, i) => [...buffers].map((buffer) => [buffer, i] as const)));
  steps.forEach((step, i) => {
    for (const buffer of touched[i]) if (!offsets.has(buffer)) offsets.set(buffer, allocator.take(padded(buffer.size)));
    if (step.kind === 'loop') placeTemporaries(step.body, allocator, offsets);
    for (const buffer of touched[i]) if (lastUse.get(buffer) === i) allocator.release(offsets.get(buffer)!);
  });
}
