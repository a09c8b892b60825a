import type { LogEntry } from '../../run/monitor.js';

/** A log entry as the files hold it. `time` is in seconds since 1970, and null is a value that is not finite. */
export type Row = { readonly steps: number; readonly time: number } & Readonly<Record<string, number | null>>;

const prefixed = (prefix: string, values: Readonly<Record<string, number>> = {}): [string, number][] =>
  Object.entries(values).map(([name, value]) => [`${prefix}.${name}`, value]);

export function rowOf(entry: LogEntry): Row {
  const { steps, seconds, updates, episodes, recentReturn, rating, difficulty, evaluation, info, metrics } = entry;
  const returns = recentReturn === undefined ? [] : [['recentReturn', recentReturn] as const];
  const values = [
    ...(rating === undefined ? returns : [['rating', rating] as const]),
    ...(difficulty === undefined ? [] : [['difficulty', difficulty] as const]),
    ...prefixed('evaluation', evaluation),
    ...prefixed('info', info),
    ...Object.entries(metrics),
  ];
  const finite = Object.fromEntries(values.map(([name, value]) => [name, Number.isFinite(value) ? value : null]));
  return { steps, time: Date.now() / 1000, seconds: Number(seconds.toFixed(3)), updates, episodes, ...finite };
}

/** Every name in some rows, in the order of their first appearance. */
export function columnsOf(rows: readonly Row[]): string[] {
  const names = new Set<string>();
  for (const row of rows) for (const name in row) names.add(name);
  return [...names];
}

/** A spreadsheet would run a cell that starts like a formula, and a name may come from a user's environment. */
export function csvCell(name: string): string {
  const text = /^[\s=+\-@]/.test(name) ? `'${name}` : name;
  return /^[\w.]+$/.test(text) ? text : `"${text.replaceAll('"', '""')}"`;
}

export const csvHeader = (columns: readonly string[]): string => `${columns.map(csvCell).join(',')}\n`;

export function csvLine(columns: readonly string[], row: Row): string {
  return `${columns.map((name) => (Object.hasOwn(row, name) ? (row[name] ?? '') : '')).join(',')}\n`;
}
