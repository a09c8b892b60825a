import { readsOf, writesOf, type Buffer, type Schedule, type Step } from './kernel.js';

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

/** For a step in a branch that runs beside others: its thread's memory, and the last step of all those branches. */
export type BranchOf = (step: Step) => { readonly allocator: Allocator; readonly last: Step } | undefined;

/**
 * Places every temporary of a schedule, so that those which are never alive together share memory.
 *
 * @returns The allocator that each offset belongs to.
 */
export function placeTemporaries(
  steps: Schedule,
  allocator: Allocator,
  offsets: Map<Buffer, number>,
  branchOf?: BranchOf,
  owners = new Map<Buffer, Allocator>(),
): Map<Buffer, Allocator> {
  const touched = steps.map((step) => {
    const buffers = [...readsOf(step).map(({ buffer }) => buffer), ...writesOf(step)];
    return new Set(buffers.filter(({ home }) => home.kind === 'temporary'));
  });
  const branches = steps.map((step) => branchOf?.(step));
  const freeAfter = new Map<Buffer, number>();
  touched.forEach((buffers, i) => {
    const branch = branches[i];
    for (const buffer of buffers) {
      if (!owners.has(buffer)) owners.set(buffer, branch?.allocator ?? allocator);
      // The owner cannot tell how far another thread has come.
      const last = branch && branch.allocator !== owners.get(buffer) ? steps.indexOf(branch.last, i) : i;
      freeAfter.set(buffer, Math.max(freeAfter.get(buffer) ?? 0, last));
    }
  });
  const freed = steps.map((): Buffer[] => []);
  freeAfter.forEach((i, buffer) => freed[i].push(buffer));
  steps.forEach((step, i) => {
    for (const buffer of touched[i])
      if (!offsets.has(buffer)) offsets.set(buffer, owners.get(buffer)!.take(padded(buffer.size)));
    const own = branches[i]?.allocator;
    if (step.kind === 'loop')
      placeTemporaries(step.body, own ?? allocator, offsets, own ? undefined : branchOf, owners);
    for (const buffer of freed[i]) owners.get(buffer)!.release(offsets.get(buffer)!);
  });
  return owners;
}
