import { UsageError } from '@rl/tensor';
import { estimateColumns } from '../compare/columns.js';
import { compare, type Panel } from '../compare/comparison.js';
import { writeComparison } from '../compare/files.js';
import { groupRuns } from '../compare/groups.js';
import { findRuns } from '../compare/runs.js';
import { claimNewFolder } from '../new-folder.js';
import { printable, report, table, type JsonFlag } from '../output.js';

function formatPanel({ env, quantity, entries }: Panel): string {
  const { header, cells, notes } = estimateColumns(entries, quantity);
  const rows = entries.map((entry) => [printable(entry.label), ...cells(entry), String(entry.runs)]);
  const scale = quantity === 'Score' ? ', with random play as 0 and the best run of each as 1' : '';
  return [printable(env) + scale, table([['Configuration', ...header, 'Runs'], ...rows]), ...notes].join('\n');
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
  const panels = compare(groupRuns(runs));
  const write = (directory: string): string[] => writeComparison(directory, panels, 'Choose another --out.');
  const files = flags.out === undefined ? claimNewFolder('comparison', write) : write(flags.out);
  const scores = panels.flatMap(({ env, entries }) =>
    entries.map(({ label, curve: _, ...figures }) => ({ env, configuration: label, ...figures })),
  );
  report(flags, { scores, unfinished, files }, () =>
    [...panels.map(formatPanel), `Saved ${files.join(', ')}`].join('\n\n'),
  );
}
