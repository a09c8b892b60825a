import type { Results, RowResult } from '../result.js';
import { deviation, mean } from '../statistics.js';
import { formatTime, markdownTable } from './format.js';

const THRESHOLD = 0.05;

const formatOps = (seconds: number): string => (1 / seconds).toLocaleString('en-US', { maximumSignificantDigits: 4 });

/** The change in calls a second. It counts if it is over 5%, and more than the two runs' deviations together. */
function changeOf(now: RowResult, base: RowResult): { share: number; counts: boolean } {
  const [after, before] = [now, base].map(({ seconds }) => mean(seconds));
  const share = before / after - 1;
  const noise = deviation(now.seconds) + deviation(base.seconds);
  return { share, counts: Math.abs(share) > THRESHOLD && Math.abs(after - before) > noise };
}

/** The Markdown table for a pull request. */
export function comparison({ rows, omitted }: Results, base: Results): string {
  const counted: number[] = [];
  const cells = rows.map((row) => {
    const own = [
      `\`${row.name}\``,
      formatTime(Math.max(...row.seconds)),
      formatTime(mean(row.seconds)),
      formatOps(mean(row.seconds)),
    ];
    const before = base.rows.find(({ name }) => name === row.name);
    if (!before) return [...own, '', 'new'];
    const { share, counts } = changeOf(row, before);
    if (counts) counted.push(share);
    const change = `${share >= 0 ? '+' : ''}${(100 * share).toFixed(1)}%`;
    return [...own, formatOps(mean(before.seconds)), counts ? `**${change}**` : change];
  });
  const improved = counted.filter((share) => share > 0).length;
  return [
    `Rows: ${rows.length}. Improved: ${improved}. Worsened: ${counted.length - improved}.\n`,
    markdownTable([['Name', 'Max', 'Mean', 'Ops', 'Ops on the base', 'Change'], ...cells], 5),
    ...omitted.map(({ name, reason }) => `Not measured: \`${name}\`: ${reason}\n`),
  ].join('\n');
}
