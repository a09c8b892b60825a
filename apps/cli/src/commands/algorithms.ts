import { ALGORITHMS, type AlgorithmListing } from '@rl/trainers';
import { loadAlgorithm } from '../load-algorithm.js';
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

function helpTable({ help }: AlgorithmListing): string {
  return table([['OPTION', 'MEANING'], ...Object.entries(help)]);
}

export async function algorithmsCommand(name: string | undefined, flags: JsonFlag): Promise<void> {
  if (name === undefined) {
    const rows = ALGORITHMS.map(({ name, actions, needsDataset, searches, description }) => [
      name,
      actions.join(', '),
      needsDataset ? '--dataset' : searches ? 'a game' : '',
      description,
    ]);
    report(flags, ALGORITHMS, () => table([['NAME', 'ACTIONS', 'NEEDS', 'ABOUT'], ...rows]));
    return;
  }
  const { factory, options } = await loadAlgorithm(name);
  // The options that a module has already given win over the defaults and over every preset.
  const presets = Object.entries(factory.listing.presets).map(([id, preset]) => {
    const rest = Object.entries(preset.options).filter(([key]) => !(key in options));
    return [id, { ...preset, options: Object.fromEntries(rest) }];
  });
  const defaults = { ...factory.listing.defaults, ...options };
  const listing = { ...factory.listing, defaults, presets: Object.fromEntries(presets) };
  report(flags, listing, () =>
    [listing.description || listing.name, optionTable(listing), helpTable(listing)].join('\n\n'),
  );
}
