import { dirname, isAbsolute, relative } from 'node:path';
import type { Settings } from '../config.js';
import { canonicalJson } from '../env-options.js';
import { describeSettings } from '../sweep/describe.js';
import type { Run } from './runs.js';

/** Runs that differ only in their seeds. */
export interface Group {
  readonly env: string;
  readonly label: string;
  readonly runs: readonly Run[];
}

/** The settings that say nothing of what is learned. */
const INCIDENTAL = [
  'seed',
  'episodes',
  'runtime',
  'threads',
  'workerTimeout',
  'serverTimeout',
  'checkpointSeconds',
  'logEvery',
];

/** Stands for a value that each seed chose differently. */
const CHOSEN = '(chosen)';

function partition<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const parts = new Map<string, T[]>();
  for (const item of items) {
    const key = canonicalJson([keyOf(item)]);
    if (parts.has(key)) parts.get(key)!.push(item);
    else parts.set(key, [item]);
  }
  return [...parts.values()];
}

function differingKeys(all: readonly Settings[]): string[] {
  const keys = new Set(all.flatMap((settings) => Object.keys(settings)));
  return [...keys].filter((key) => partition(all, (settings) => settings[key]).length > 1);
}

const without = (settings: Settings, keys: readonly string[]): Settings =>
  Object.fromEntries(Object.entries(settings).filter(([key]) => !keys.includes(key)));

/** The same command may choose other settings with another seed, and is still one configuration. */
function withCommonSettings(runs: readonly Run[]): Run[] {
  const plain = runs.map((run) => ({ ...run, settings: without(run.settings, INCIDENTAL) }));
  const asked = ({ env, settings, chosen }: Run): unknown => [env, settings.algorithm, without(settings, chosen)];
  return partition(plain, asked).flatMap((family) => {
    const open = differingKeys(family.filter(({ chosen }) => chosen.length > 0).map(({ settings }) => settings));
    const common = Object.fromEntries(open.map((key) => [key, CHOSEN]));
    return family.map((run) => ({ ...run, settings: { ...run.settings, ...common } }));
  });
}

/**
 * A seed that comes twice with other weights means that something unrecorded differs, such as a module's code. Such runs
 * are told apart by the folders that they are in, or else by their own.
 */
function splitByFolder(runs: readonly Run[]): { runs: readonly Run[]; folder?: string }[] {
  const repeatsSeed = (some: readonly Run[]): boolean => new Set(some.map(({ seed }) => seed)).size < some.length;
  if (!repeatsSeed(runs)) return [{ runs }];
  return partition(runs, ({ directory }) => dirname(directory)).flatMap((some) =>
    repeatsSeed(some)
      ? some.map((run) => ({ runs: [run], folder: run.directory }))
      : [{ runs: some, folder: dirname(some[0].directory) }],
  );
}

const shortPath = <T>(value: T): T | string =>
  typeof value === 'string' && isAbsolute(value) ? relative('.', value) : value;

/** Each configuration's runs, labelled by its algorithm and the settings that set it apart. A copy of a run counts once. */
export function groupRuns(runs: readonly Run[]): Group[] {
  const distinct = partition(withCommonSettings(runs), ({ env, settings, seed, weightsSha256 }) => [
    env,
    settings,
    seed,
    weightsSha256,
  ]);
  const rivals = partition(
    distinct.map(([run]) => run),
    ({ env, settings }) => [env, settings.algorithm],
  );
  return rivals.flatMap((own) => {
    const configurations = partition(own, ({ settings }) => settings);
    const keys = differingKeys(configurations.map(([{ settings }]) => settings));
    return configurations.flatMap(splitByFolder).map(({ runs, folder }) => {
      const [{ env = 'An unnamed environment', settings }] = runs;
      const shown = keys.filter((key) => settings[key] !== undefined).map((key) => [key, shortPath(settings[key])]);
      const words = [
        shortPath(settings.algorithm),
        describeSettings(Object.fromEntries(shown)),
        folder && `in ${folder}`,
      ];
      return { env: shortPath(env), label: words.filter(Boolean).join(' '), runs };
    });
  });
}
