import type { Results, RowResult } from '../result.js';
import { GROUPS } from '../row.js';
import { figures, formatRatio, formatSpread, formatTime, markdownTable, peerLabel, shownPeers } from './format.js';
import { summariseGroups } from './groups.js';

function groupSection(group: string, rows: readonly RowResult[]): string {
  const notes = [...new Set(rows.flatMap(({ note }) => note ?? []))];
  const cells = rows.flatMap((row) => {
    const name = `\`${row.name}\`${row.note ? ` (${notes.indexOf(row.note) + 1})` : ''}`;
    const ours = formatTime(row.medianSeconds);
    const lines = shownPeers(row).map((peer) => [
      name,
      peerLabel(peer),
      ours,
      formatTime(peer.medianSeconds),
      formatRatio(peer.ratio),
      formatSpread(peer),
    ]);
    return lines.length > 0 ? lines : [[name, '', ours, '', '', '']];
  });
  const sentences = rows.flatMap((row) => figures(row) ?? []).map((sentence) => `- ${sentence}\n`);
  const table = markdownTable([['Row', 'Peer', 'Ours', 'Theirs', 'Ratio', 'Spread'], ...cells], 4);
  return [`## ${group}\n`, table, notes.map((note, i) => `${i + 1}. ${note}\n`).join(''), sentences.join('')]
    .filter(Boolean)
    .join('\n');
}

/** The machine, a summary, and a table for each group. */
export function markdown({ machine, rows, omitted }: Results): string {
  const totals = summariseGroups(rows).map(({ title, ratios, least, mean }) => [
    title,
    String(ratios.length),
    formatRatio(least),
    formatRatio(mean),
  ]);
  return [
    '# Benchmark results\n',
    Object.entries(machine)
      .map(([key, value]) => `- ${key}: ${value}\n`)
      .join(''),
    ...(totals.length > 0 ? [markdownTable([['Rows', 'Count', 'Least ratio', 'Geometric mean'], ...totals], 3)] : []),
    ...GROUPS.flatMap((group) => {
      const own = rows.filter((row) => row.group === group);
      return own.length > 0 ? groupSection(group, own) : [];
    }),
    ...(omitted.length > 0
      ? ['## Not measured\n', omitted.map(({ name, reason }) => `- \`${name}\`: ${reason}\n`).join('')]
      : []),
  ].join('\n');
}
