export const CURVES = ['linear', 'cosine', 'exponential'] as const;

/**
 * A value that moves from `from` to `to` as a counter runs from 0 to `steps`, and stays there. It is plain data with no
 * state: whatever uses it owns the counter, and says what that counts, unless it has a `clock`.
 */
export interface Schedule {
  readonly from: number;
  readonly to: number;
  readonly steps: number;
  /** `linear` (the default), `cosine` (slow at both ends) or `exponential` (a constant ratio; needs positive ends). */
  readonly curve?: 'linear' | 'cosine' | 'exponential';
  /** Counts in place of that counter. A run whose length is not known beforehand gives one to its schedules. */
  readonly clock?: { readonly now: number };
}

/** The value of a schedule, or of a constant, when its counter is `step`. */
export function valueAt(schedule: number | Schedule, step: number): number {
  if (typeof schedule === 'number') return schedule;
  const { from, to, steps, curve, clock } = schedule;
  const progress = Math.max((clock?.now ?? step) / steps, 0);
  if (progress >= 1) return to;
  if (curve === 'exponential') return from * (to / from) ** progress;
  return from + (to - from) * (curve === 'cosine' ? (1 - Math.cos(Math.PI * progress)) / 2 : progress);
}
