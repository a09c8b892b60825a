import { median } from '../statistics.js';
import type { GameResult } from './results.js';

/** A task and its runs, one for each seed. */
export interface TableRow {
  readonly label: string;
  readonly group: string;
  readonly runs: readonly GameResult[];
}

const HEAD = [
  '| Game | Random | Target | Return | Score | Each seed | Steps | Longest run, s | Peak MB | Stopped by |',
  '| --- | --: | --: | --: | --: | --- | --: | --: | --: | --- |',
];

const formatReturn = (value: number): string => value.toFixed(Math.abs(value) < 10 ? 2 : 1);
const medianScore = ({ runs }: TableRow): number => median(runs.map(({ score }) => score));

function formatRow(row: TableRow): string {
  const { label, runs } = row;
  const cells = [
    label,
    formatReturn(runs[0].randomReturn),
    formatReturn(runs[0].targetReturn),
    formatReturn(median(runs.map(({ exportedReturn }) => exportedReturn))),
    medianScore(row).toFixed(2),
    runs.map(({ score }) => score.toFixed(2)).join(', '),
    Math.round(median(runs.map(({ steps }) => steps))).toLocaleString('en-US'),
    Math.ceil(Math.max(...runs.map(({ wallSeconds }) => wallSeconds))),
    Math.ceil(Math.max(...runs.map(({ peakMegabytes }) => peakMegabytes))),
    [...new Set(runs.map(({ ending }) => ending))].join(', '),
  ];
  return `| ${cells.join(' | ')} |`;
}

/** Markdown: each game's medians over its seeds, and below them each group's median and lowest score. */
export function formatTable(rows: readonly TableRow[]): string {
  const groups = [...new Set(rows.map(({ group }) => group))].map((group) => {
    const scores = rows.filter((row) => row.group === group).map(medianScore);
    return `- ${group} (${scores.length}): median ${median(scores).toFixed(2)}, lowest ${Math.min(...scores).toFixed(2)}`;
  });
  return [...HEAD, ...rows.map(formatRow), '', ...groups].join('\n');
}
