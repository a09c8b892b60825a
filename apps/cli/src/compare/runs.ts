import fs from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '@rl/tensor';
import { withGivenPath } from '@rl/tensor/internal/node';
import type { CurvePoint, RunSummary } from '@rl/trainers';
import { holdsLog, holdsRun, readManifest } from '@rl/trainers/internal/node';
import type { Settings } from '../config.js';
import { resolveFrom } from '../load-env.js';
import { recordedSettings } from '../run-settings.js';

/** What a comparison reads of a finished run. Reading it runs none of the code that the run names. */
export interface Run extends Pick<RunSummary, 'returnMean' | 'randomReturnMean' | 'steps' | 'weightsSha256'> {
  readonly directory: string;
  /** An id, or a module's absolute path. A run that was saved from code may name none. */
  readonly env: string | undefined;
  readonly seed: number;
  /** All of them, spelled out. */
  readonly settings: Settings;
  /** The names of those that the run chose itself. */
  readonly chosen: readonly string[];
  readonly curve: readonly CurvePoint[];
}

/** The run in a folder, if it has finished. */
export function readRun(directory: string): Run | undefined {
  if (!holdsRun(directory)) return undefined;
  const { env, config, settings, summary, curve = [] } = readManifest(directory);
  if (!config || !summary) return undefined;
  const { returnMean, randomReturnMean, steps, weightsSha256, choices = [] } = summary;
  const numbers = [returnMean, randomReturnMean ?? 0, steps, ...curve.flatMap((at) => [at?.steps, at?.returnMean])];
  if (!numbers.every(Number.isFinite))
    throw new UsageError(`${join(directory, 'run.json')} is damaged: its returns and steps must be numbers.`);
  return {
    ...{ directory, returnMean, randomReturnMean, steps, weightsSha256, curve },
    env: env && resolveFrom(directory, env),
    seed: config.seed,
    settings: recordedSettings(directory, { config, settings }),
    chosen: choices.flatMap((choice) => choice.settings),
  };
}

/** The folders of runs, finished or not, at or under a folder. `seen` has the real paths that were visited. */
function runFolders(directory: string, seen: Set<string>): string[] {
  const read = <T>(action: () => T): T => withGivenPath(`read ${directory}`, '', action);
  const real = read(() => fs.realpathSync(directory));
  if (seen.has(real)) return [];
  seen.add(real);
  if (holdsRun(directory) || holdsLog(directory)) return [directory];
  return read(() => fs.readdirSync(directory))
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((name) => join(directory, name))
    .flatMap((path) => (isFolder(path) ? runFolders(path, seen) : []));
}

const isFolder = (path: string): boolean => fs.existsSync(path) && fs.statSync(path).isDirectory();

/** The finished runs at or under some folders, and the folders of those that have no result. */
export function findRuns(directories: readonly string[]): { runs: Run[]; unfinished: string[] } {
  const found = new Map<string, string>();
  for (const directory of directories) {
    const folders = isFolder(directory) ? runFolders(directory, new Set()) : undefined;
    if (!folders?.length) {
      const cause = folders ? 'holds no run' : 'is not a folder';
      throw new UsageError(
        `${directory} ${cause}. Give folders that rl train or rl sweep saved, or a folder of those.`,
      );
    }
    for (const folder of folders) found.set(fs.realpathSync(folder), folder);
  }
  const read = [...found.values()].map((folder) => ({ folder, run: readRun(folder) }));
  return {
    runs: read.flatMap(({ run }) => run ?? []),
    unfinished: read.flatMap(({ folder, run }) => (run ? [] : folder)),
  };
}
