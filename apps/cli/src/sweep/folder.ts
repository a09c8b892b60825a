import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { UsageError } from '@rl/tensor';
import { checkFormatVersion, entryAt, isRecord, messageOf } from '@rl/tensor/internal';
import { checkReplaceable, lockFolder, lstatIfPresent, removeDrafts, replaceFile } from '@rl/tensor/internal/node';
import { startsLike, withFiles, withGivenPath, type FolderLock } from '@rl/tensor/internal/node';
import { upgradeConfig } from '@rl/trainers/internal/node';
import { mapDataPaths } from '../data-paths.js';
import { isModulePath, referenceFrom } from '../load-env.js';
import { mapModules } from '../named-modules.js';
import { readOutcome, trialsOf, type Outcome, type Result, type SweepPlan, type Trial } from './trials.js';

const FORMAT = 'rl.sweep';
const VERSION = 2;
const MANIFEST = 'sweep.json';
const RESULTS = 'results.jsonl';
const TRIALS = 'trials';

function withPaths(plan: SweepPlan, env: string, move: (path: string) => string, moveModule = move): SweepPlan {
  const configurations = plan.configurations.map((configuration) => ({
    ...configuration,
    settings: mapDataPaths(mapModules(configuration.settings, moveModule), move),
  }));
  return { ...plan, env, configurations };
}

function readManifest(directory: string): SweepPlan & { id: string } {
  const path = join(directory, MANIFEST);
  if (!lstatIfPresent(path))
    throw new UsageError(`${directory} holds no sweep: it has no ${MANIFEST}. Give a folder that rl sweep saved.`);
  const text = withGivenPath(`read ${path}`, '', () => fs.readFileSync(path, 'utf8'));
  let manifest: unknown;
  try {
    manifest = JSON.parse(text);
  } catch (cause) {
    throw new UsageError(`${path} cannot be read: ${messageOf(cause)}`, { cause });
  }
  if (!isRecord(manifest) || manifest.format !== FORMAT)
    throw new UsageError(`${path} does not describe a sweep of rl.`);
  const { version, id, env, specs, seeds, configurations } = manifest;
  checkFormatVersion(path, version, VERSION);
  const isListOf = (list: unknown, fits: (entry: unknown) => boolean): boolean =>
    Array.isArray(list) && list.length > 0 && list.every(fits);
  const isWhole =
    [id, env, specs].every((text) => typeof text === 'string') &&
    isListOf(seeds, Number.isSafeInteger) &&
    isListOf(
      configurations,
      (entry) =>
        isRecord(entry) && [entry.varied, entry.settings, entryAt(entry, ['config', 'options'])].every(isRecord),
    );
  if (!isWhole)
    throw new UsageError(`${path} is damaged: it needs an id, an env, its specs, seeds and configurations.`);
  const plan = manifest as unknown as SweepPlan & { id: string };
  const upgraded = plan.configurations.map((entry) => ({ ...entry, config: upgradeConfig(entry.config) }));
  return { ...plan, configurations: upgraded };
}

/** Throws if a sweep, or a file with a name that one needs, is in a folder. */
function checkFree(directory: string): void {
  const manifest = join(directory, MANIFEST);
  if (lstatIfPresent(manifest)?.isFile() && startsLike(manifest, /^\{\s*"format": ?"rl\.sweep"/))
    throw new UsageError(`${directory} already holds a sweep. Choose another folder, or go on with it by --resume.`);
  for (const name of [MANIFEST, RESULTS, TRIALS])
    checkReplaceable(join(directory, name), () => false, 'Move it, or choose another folder.');
}

const lineOf = (result: Result): string => `${JSON.stringify(result)}\n`;

/** A sweep's plan and the record of its trials, which only this process may write. The record decides what has run. */
export class SweepFolder implements Disposable {
  readonly id: string;
  readonly plan: SweepPlan;
  readonly trials: readonly Trial[];
  private readonly recorded = new Map<string, Result>();
  private readonly lock: FolderLock;
  /** False after a line could not be added, since a part of it may have been. */
  private isWhole = true;

  /** Opens a folder that holds a sweep. With `retry`, the trials that failed count as not yet run. */
  constructor(
    readonly directory: string,
    retry = false,
  ) {
    const saved = readManifest(directory);
    const env = isModulePath(saved.env) ? resolve(directory, saved.env) : saved.env;
    [this.id, this.plan] = [saved.id, withPaths(saved, env, (path) => resolve(directory, path))];
    this.trials = trialsOf(this.plan);
    const opening = <T>(action: () => T): T => withGivenPath(`go on with the sweep in ${directory}`, '', action);
    this.lock = opening(() => lockFolder(directory));
    try {
      opening(() => {
        this.readResults(retry);
        removeDrafts(directory, (name) => [MANIFEST, RESULTS].includes(name));
        fs.mkdirSync(join(directory, TRIALS), { recursive: true });
      });
    } catch (error) {
      this.lock.release();
      throw error;
    }
  }

  /** Starts a sweep in a folder that holds none. */
  static create(directory: string, plan: SweepPlan): SweepFolder {
    const refer = (path: string): string => referenceFrom(directory, path);
    const portable = withPaths(plan, refer(plan.env), (path) => relative(directory, path), refer);
    const manifest = { format: FORMAT, version: VERSION, id: randomBytes(8).toString('hex'), ...portable };
    withGivenPath(`save the sweep in ${directory}`, 'Choose another folder.', () => {
      fs.mkdirSync(directory, { recursive: true });
      using lock = lockFolder(directory);
      checkFree(directory);
      lock.check();
      replaceFile(join(directory, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
    });
    return new SweepFolder(directory);
  }

  /** In the order of the trials. */
  get results(): Result[] {
    return this.trials.flatMap(({ name }) => this.recorded.get(name) ?? []);
  }

  get pending(): Trial[] {
    return this.trials.filter(({ name }) => !this.recorded.has(name));
  }

  /** The run folder of a trial. */
  folderOf({ name }: Trial): string {
    return join(this.directory, TRIALS, name);
  }

  /** Puts a trial's outcome on the device, unless it has one. */
  record(trial: Trial, outcome: Outcome): void {
    if (this.recorded.has(trial.name)) return;
    this.lock.check();
    const result = { ...trial, ...outcome };
    const path = join(this.directory, RESULTS);
    if (!this.isWhole) replaceFile(path, this.recordedText());
    this.isWhole = false;
    withFiles(`write ${path}`, () => fs.appendFileSync(path, lineOf(result), { flush: true }));
    this.isWhole = true;
    this.recorded.set(trial.name, result);
  }

  [Symbol.dispose](): void {
    this.lock.release();
  }

  private recordedText(): string {
    return [...this.recorded.values()].map(lineOf).join('');
  }

  private readResults(retry: boolean): void {
    const path = join(this.directory, RESULTS);
    if (!lstatIfPresent(path)) return;
    checkReplaceable(path, () => true, 'Move it.');
    const text = fs.readFileSync(path, 'utf8');
    const byName = new Map(this.trials.map((trial) => [trial.name, trial]));
    // What follows the last line break is a line that was cut short.
    for (const [i, line] of text.split('\n').slice(0, -1).entries()) {
      try {
        const saved = JSON.parse(line) as Result;
        const [trial, outcome] = [byName.get(saved?.name), readOutcome(saved)];
        if (!trial || this.recorded.has(trial.name))
          throw new Error('It is of no trial, or of one that an earlier line has.');
        if (!retry || outcome.status !== 'failed') this.recorded.set(trial.name, { ...trial, ...outcome });
      } catch (cause) {
        throw new UsageError(
          `Line ${i + 1} of ${path} is damaged; delete it, and its trial runs again. ${messageOf(cause)}`,
          { cause },
        );
      }
    }
    const kept = this.recordedText();
    if (kept !== text) replaceFile(path, kept);
  }
}
