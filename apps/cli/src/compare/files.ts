import { join } from 'node:path';
import { startsLike } from '@rl/tensor/internal/node';
import { csvCell } from '@rl/trainers/internal/node';
import { writeOutputs } from '../output-file.js';
import type { Panel } from './comparison.js';
import { plot, SVG_START } from './plot.js';
import type { Estimate } from './statistics.js';

type Cell = string | number | null | undefined;

const SPANS = 'intervalLow,intervalHigh,lowest,highest';
const SCORES = `env,configuration,runs,interquartileMean,${SPANS}`;
const CURVES = `env,configuration,steps,running,returnMean,${SPANS}`;

const spanCells = ({ interval, range }: Pick<Estimate, 'interval' | 'range'>): Cell[] =>
  [interval, range].flatMap((span) => [span?.[0], span?.[1]]);

function csv(header: string, rows: readonly Cell[][]): string {
  const lines = rows.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? csvCell(cell) : (cell ?? ''))).join(','),
  );
  return `${[header, ...lines].join('\n')}\n`;
}

/** Writes a comparison's plot and tables into a folder, over none but its own earlier ones. Returns their paths. */
export function writeComparison(directory: string, panels: readonly Panel[], advice: string): string[] {
  const entries = panels.flatMap(({ env, entries }) => entries.map((entry) => ({ env, ...entry })));
  const scores = entries.map((entry) => [
    entry.env,
    entry.label,
    entry.runs,
    entry.interquartileMean,
    ...spanCells(entry),
  ]);
  const points = entries.flatMap(({ env, label, curve }) =>
    curve.map((point) => [env, label, point.steps, point.running, point.returnMean, ...spanCells(point)]),
  );
  const files = [
    ['comparison.svg', SVG_START, plot(panels)],
    ['scores.csv', SCORES, csv(SCORES, scores)],
    ['curves.csv', CURVES, csv(CURVES, points)],
  ].map(([name, start, content]) => ({
    path: join(directory, name),
    content,
    isOwn: (path: string) => startsLike(path, new RegExp(`^${start}\\s`)),
    advice,
  }));
  writeOutputs(files);
  return files.map(({ path }) => path);
}
