import type { RowResult } from '../result.js';
import { geometricMean } from '../statistics.js';
import { shownPeers } from './format.js';

/** The ratios of one kind of row. */
export interface GroupSummary {
  readonly title: string;
  readonly ratios: readonly number[];
  readonly least: number;
  readonly mean: number;
}

/** One summary for each group and mode that was measured beside a peer. Training runs have one for each peer, the nearest first. */
export function summariseGroups(rows: readonly RowResult[]): GroupSummary[] {
  const groups = new Map<string, number[]>();
  for (const row of rows) {
    for (const { peer, ratio } of shownPeers(row)) {
      const title = `${[row.group, row.mode].join(' ').trim()}, ${peer}`;
      groups.set(title, [...(groups.get(title) ?? []), ratio]);
    }
  }
  const summaries = [...groups].map(([title, ratios]) => ({
    title,
    ratios,
    least: Math.min(...ratios),
    mean: geometricMean(ratios),
  }));
  const ofTraining = summaries.filter(({ title }) => title.startsWith('train'));
  const others = summaries.filter((summary) => !ofTraining.includes(summary));
  return [...others, ...ofTraining.sort((a, b) => a.least - b.least)];
}
