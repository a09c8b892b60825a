import type { Results, RowResult } from '../result.js';
import { figures, formatRatio, formatSpread, formatTime, peerLabel, shownPeers } from './format.js';
import { summariseGroups } from './groups.js';

const line = (numbers: readonly string[], text: string): string =>
  `${[10, 9, 8, 13].map((width, i) => (numbers[i] ?? '').padStart(width)).join(' ')}  ${text}`;

export const HEADING = line(['OURS', 'PEER', 'RATIO', 'SPREAD'], 'ROW');

export function rowLine(row: RowResult): string {
  const ours = formatTime(row.medianSeconds);
  const lines = shownPeers(row).map((peer) =>
    line(
      [ours, formatTime(peer.medianSeconds), formatRatio(peer.ratio), formatSpread(peer)],
      `${row.name} (${peerLabel(peer)})`,
    ),
  );
  return lines.join('\n') || line([ours], row.name);
}

/** What follows the rows: each group's ratios, the returns, the notes, and what did not run. */
export function summary({ rows, omitted }: Results): string {
  return [
    '',
    ...summariseGroups(rows).map(({ title, ratios, least, mean }) => {
      return `${title}: ${ratios.length} rows, least ${formatRatio(least)}, geometric mean ${formatRatio(mean)}`;
    }),
    ...rows.flatMap((row) => figures(row) ?? []),
    ...new Set(rows.flatMap(({ group, note }) => (note ? `Note on ${group}: ${note}` : []))),
    ...omitted.map(({ name, reason, failed }) => `${failed ? 'Failed' : 'Cannot run'}: ${name}: ${reason}`),
    `${rows.length} rows measured.`,
  ].join('\n');
}
