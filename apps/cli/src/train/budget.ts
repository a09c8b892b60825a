import type { RunConfig } from '@rl/trainers';
import { NO_STEP_LIMIT } from '@rl/trainers/internal/node';
import { defined } from '../config.js';
import { formatCount, formatReturn } from '../output.js';

/** The flags that say how long a run trains. */
export interface BudgetFlags {
  readonly steps?: number;
  readonly minutes?: number;
  readonly until?: number;
}

/** The flags of a new budget as words of a command, or none. */
export function budgetWords({ steps, minutes, until }: BudgetFlags): string[] {
  return Object.entries(defined({ steps, minutes, until })).flatMap(([flag, value]) => [`--${flag}`, String(value)]);
}

/** `2 minutes` */
export const formatMinutes = (minutes: number): string => `${minutes} ${minutes === 1 ? 'minute' : 'minutes'}`;

/** Whether a run may end before its limits, so that those say little about how far it is. */
export const mayEndEarly = ({ stopAtPlateau, stopAtReturn }: RunConfig): boolean =>
  stopAtPlateau === true || stopAtReturn !== undefined;

/** How long a run trains, as in `for 100,000 steps` or `until it stops improving, for at most 2 minutes`. */
export function describeBudget(config: RunConfig, unit: 'steps' | 'updates'): string {
  const { steps, minutes, stopAtReturn, stopAtPlateau } = config;
  const limits = [
    ...(steps === NO_STEP_LIMIT ? [] : [`${formatCount(steps)} ${unit}`]),
    ...(minutes === undefined ? [] : [formatMinutes(minutes)]),
  ].join(' or ');
  const goals = [
    ...(stopAtReturn === undefined ? [] : [`its return reaches ${formatReturn(stopAtReturn)}`]),
    ...(stopAtPlateau ? ['it stops improving'] : []),
  ].join(' or ');
  return goals === '' ? `for ${limits}` : `until ${goals}, for at most ${limits}`;
}
