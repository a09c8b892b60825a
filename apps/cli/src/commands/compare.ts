import { UsageError } from '@rl/tensor';
import { estimateColumns } from '../compare/columns.js';
import { compare, type Panel } from '../compare/comparison.js';
import { writeComparison } from '../compare/files.js';
import { groupRuns } from '../compare/groups.js';
import { findRuns } from '../compare/runs.js';
import { claimNewFolder } from '../new-folder.js';
import { printable, report, table, type JsonFlag } from '../output.js';

function formatPanel({ env, quantity, entries }: Panel): string {
  const { header, cells } = estimateColumns(entries, quantity);
  const rows = entries.map((entry) => [printable(entry.label), ...cells(entry), String(entry.runs)]);
  const scale = quantity === 'Score' ? ', with random play as 0 and the best run of each as 1' : '';
  return [printable(env) + scale, table([['Configuration', ...header, 'Runs'], ...rows])].join('\n');
}

export function compareCommand(directories: readonly string[], flags: JsonFlag & { readonly out?: string }): void {
  const { runs, unfinished } = findRuns(directories);
  if (runs.length === 0)
    throw new UsageError(
      `No run has finished, so there is no score. Go on with: rl train --resume ${printable(unfinished[0])}`,
    );
  for (const folder of unfinished)
    console.error(
      `warning: ${printable(folder)} is left out, since it has not finished. If it diverged, the others overstate its settings.`,
    );
  const { panels, notes } = compare(groupRuns(runs));
  const write = (directory: string): string[] => writeComparison(directory, panels, 'Choose another --out.');
  const files = flags.out === undefined ? claimNewFolder('comparison', write) : write(flags.out);
  const scores = panels.flatMap(({ env, entries }) =>
    entries.map(({ label, curve: _, ...figures }) => ({ env, configuration: label, ...figures })),
  );
  const footer = [
    ...estimateColumns(panels.flatMap(({ entries }) => entries)).notes,
    ...notes.map(printable),
    `Saved ${files.join(', ')}`,
  ];
  report(flags, { scores, unfinished, files }, () => [...panels.map(formatPanel), footer.join('\n')].join('\n\n'));
}
