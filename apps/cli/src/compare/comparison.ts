import { meanCurve, type MeanPoint } from './curves.js';
import type { Group } from './groups.js';
import { estimate, type Estimate } from './statistics.js';

/** How the runs of one configuration did. */
export interface Entry extends Estimate {
  readonly label: string;
  readonly runs: number;
  readonly curve: readonly MeanPoint[];
}

/** The configurations that can be compared with each other, best first. */
export interface Panel {
  readonly env: string;
  /** What is estimated. A score is a return on a scale from random play to the best run. */
  readonly quantity: 'Return' | 'Score';
  readonly entries: readonly Entry[];
}

const bestFirst = (entries: Entry[]): Entry[] => entries.sort((a, b) => b.interquartileMean! - a.interquartileMean!);

/** 0 for random play, and 1 for the best of the runs. There is no such scale unless one of them beat random play. */
function scaleOf(groups: readonly Group[]): ((value: number) => number) | undefined {
  const runs = groups.flatMap((group) => group.runs);
  const random = runs.flatMap((run) => run.randomReturnMean ?? []);
  const zero = random.reduce((sum, value) => sum + value, 0) / random.length;
  const best = Math.max(...runs.map((run) => run.returnMean));
  return best > zero ? (value) => (value - zero) / (best - zero) : undefined;
}

/** The configurations that were run on every environment, over all of those, or else why there is no such panel. */
function overall(tasks: readonly (readonly Group[])[]): Panel | string {
  const scales = tasks.map(scaleOf);
  if (scales.includes(undefined))
    return `no run on ${tasks[scales.indexOf(undefined)][0].env} is known to beat random play`;
  const entries = tasks[0].flatMap(({ label }): Entry[] => {
    const own = tasks.map((groups) => groups.find((group) => group.label === label));
    if (own.includes(undefined)) return [];
    const scores = own.map((group, i) => group!.runs.map((run) => scales[i]!(run.returnMean)));
    return [{ label, runs: scores.flat().length, ...estimate(scores), curve: [] }];
  });
  return entries.length > 0
    ? { env: 'All environments', quantity: 'Score', entries: bestFirst(entries) }
    : 'no configuration was run on each of them';
}

/** A panel for each environment and, if there are several, one for all of them. */
export function compare(groups: readonly Group[]): { panels: Panel[]; notes: string[] } {
  const tasks = [...new Set(groups.map(({ env }) => env))].map((env) => groups.filter((group) => group.env === env));
  const panels = tasks.map((own): Panel => {
    const entries = own.map(({ label, runs }) => ({
      label,
      runs: runs.length,
      ...estimate([runs.map((run) => run.returnMean)]),
      curve: meanCurve(runs),
    }));
    return { env: own[0].env, quantity: 'Return', entries: bestFirst(entries) };
  });
  if (tasks.length < 2) return { panels, notes: [] };
  const all = overall(tasks);
  if (typeof all !== 'string') return { panels: [...panels, all], notes: [] };
  return { panels, notes: [`There is no score over all environments, since ${all}.`] };
}
