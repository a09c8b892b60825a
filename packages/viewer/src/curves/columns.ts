import { formatCount, formatNumber } from '../format.js';

/** An entry of a run's log, as a line of `log.jsonl` holds it. A value is absent or null where it is not known. */
export type LogRow = { readonly steps: number } & Readonly<Record<string, number | null | undefined>>;

/** One value for each row. */
export type Column = readonly (number | null)[];

const COUNTERS = new Set(['steps', 'time', 'seconds', 'updates', 'episodes']);
/** A longer line is smoothed to about so many independent points. */
const SMOOTH_POINTS = 40;

/** Every measure that has a finite value in some row, in the order of their first appearance. */
export function measuredColumns(rows: readonly LogRow[]): Map<string, Column> {
  const columns = new Map<string, (number | null)[]>();
  rows.forEach((row, index) => {
    for (const [name, value] of Object.entries(row)) {
      if (COUNTERS.has(name) || typeof value !== 'number' || !Number.isFinite(value)) continue;
      if (!columns.has(name)) columns.set(name, new Array<number | null>(rows.length).fill(null));
      columns.get(name)![index] = value;
    }
  });
  return columns;
}

/** A centred moving mean. Its window narrows towards both ends, so the line starts and ends on the logged values. */
export function smoothed(column: Column): Column {
  const known = column.filter((value) => value !== null);
  const radius = Math.floor(known.length / (2 * SMOOTH_POINTS));
  let at = -1;
  return column.map((value) => {
    if (value === null) return null;
    at++;
    const reach = Math.min(radius, at, known.length - 1 - at);
    let sum = 0;
    for (let index = at - reach; index <= at + reach; index++) sum += known[index];
    return sum / (2 * reach + 1);
  });
}

/** The value at a row, or else the last before it. */
export function valueAt(column: Column, row: number = column.length - 1): number | undefined {
  return column.findLast((value, index) => index <= row && value !== null) ?? undefined;
}

/** A curve in words, for someone who cannot see it. */
export function describeCurve(name: string, steps: readonly number[], column: Column): string {
  const known = column.filter((value) => value !== null);
  const end = formatCount(steps[column.findLastIndex((value) => value !== null)]);
  const [first, last] = [known[0], known.at(-1)!].map(formatNumber);
  if (known.length === 1) return `${name} was ${last} after ${end} steps.`;
  const highest = known.reduce((a, b) => Math.max(a, b));
  const peak = [first, last].includes(formatNumber(highest)) ? '' : ` Its highest was ${formatNumber(highest)}.`;
  return `${name} went from ${first} to ${last} in ${end} steps.${peak}`;
}
