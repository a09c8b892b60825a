import { algorithmNamed, ALGORITHMS, type AlgorithmListing } from '@rl/trainers';
import { report, table, type JsonFlag } from '../output.js';

/** The defaults, and beside them what each preset changes. */
function optionTable({ steps, defaults, presets }: AlgorithmListing): string {
  const columns = [
    { steps, ...defaults },
    ...Object.values(presets).map((preset) => ({ steps: preset.steps, ...preset.options })),
  ];
  const cell = (column: Record<string, unknown>, key: string): string =>
    JSON.stringify(column[key])?.replaceAll('"', '').replace(/[:,]/g, '$& ') ?? '';
  const rows = Object.keys(columns[0]).map((key) => [key, ...columns.map((column) => cell(column, key))]);
  return table([['OPTION', 'DEFAULT', ...Object.keys(presets)], ...rows]);
}

export function algorithmsCommand(name: string | undefined, flags: JsonFlag): void {
  if (name === undefined) {
    const rows = ALGORITHMS.map(({ name, actions, offline, description }) => [
      name,
      actions.join(', '),
      offline ? '--dataset' : '',
      description,
    ]);
    report(flags, ALGORITHMS, () => table([['NAME', 'ACTIONS', 'NEEDS', 'ABOUT'], ...rows]));
    return;
  }
  const chosen = algorithmNamed(name.toLowerCase());
  const listing = ALGORITHMS.find((candidate) => candidate.name === chosen.name)!;
  report(flags, listing, () => `${listing.description}\n\n${optionTable(listing)}`);
}
