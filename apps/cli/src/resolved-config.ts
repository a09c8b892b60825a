import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@rl/tensor/internal';
import { checkReplaceable, lstatIfPresent, replaceFile, withGivenPath } from '@rl/tensor/internal/node';
import type { Logger } from '@rl/trainers';
import { BUDGET_KEYS, holdsLog, holdsRun } from '@rl/trainers/internal/node';
import { loadRunPlan } from '@rl/trainers/node';
import { CONFIG_VERSION, defined, readConfig } from './config.js';
import { resolvedSettings } from './run-settings.js';
import { commandLine } from './shell.js';
import { stringifyYaml } from './yaml.js';

const NAME = 'config.yaml';

/** Users start their own config files from a run's, so only the last line's checksum shows that one is not theirs. */
function signed(text: string): string {
  return `${text}# Written by rl train: ${createHash('sha256').update(text).digest('hex').slice(0, 8)}\n`;
}

function isUnchanged(path: string): boolean {
  const text = readFileSync(path, 'utf8');
  return text === signed(text.slice(0, text.lastIndexOf('#')));
}

/** Throws if a new run in this folder would overwrite a config file, other than that of a run which failed there. */
export function checkConfigIsReplaceable(directory: string): void {
  const [path, advice] = [join(directory, NAME), 'Rename it, or choose another folder.'];
  withGivenPath(`write ${path}`, advice, () => {
    // A folder with a run is refused for that.
    if (!holdsRun(directory)) checkReplaceable(path, () => holdsLog(directory) && isUnchanged(path), advice);
  });
}

const REPEAT = '# To repeat this run: rl train --config config.yaml';
const THEN = '# Then: ';

/**
 * A file that the user has changed stays as it is. A run with a new budget has other weights than one that had it from
 * the start, so the file keeps the first budget, and notes each later one.
 */
function writeResolvedConfig(directory: string, newBudget: readonly string[] | undefined): void {
  const path = join(directory, NAME);
  const found = lstatIfPresent(path);
  if (found && !(found.isFile() && isUnchanged(path))) return;
  const { env, config, settings } = loadRunPlan(directory);
  const all = { version: CONFIG_VERSION, algorithm: config.algorithm, env, ...resolvedSettings(config, settings) };
  const before = found && newBudget ? readFileSync(path, 'utf8').split('\n') : [];
  const notes = before.filter((line) => line.startsWith(THEN));
  if (before.length > 0 && newBudget?.length)
    notes.push(THEN + commandLine(['train', '--resume', 'DIR', ...newBudget]));
  const first = notes.length > 0 ? readConfig(path) : undefined;
  const budget = first && Object.fromEntries(BUDGET_KEYS.map((key) => [key, first[key]]));
  const comments = [REPEAT + (config.remote ? ' --redis URL' : ''), ...notes];
  replaceFile(path, signed(`${comments.join('\n')}\n${stringifyYaml(defined({ ...all, ...budget }))}`));
}

/**
 * Writes a run's settings into its folder as a config file, with what presets and defaults gave it spelled out. It waits
 * for the first entry of the log, since a run that fails before that leaves nothing.
 *
 * @param newBudget - For a run that is resumed: the words that give it another budget, if any.
 */
export function resolvedConfigWriter(
  directory: string,
  warn: (message: string) => void,
  newBudget?: readonly string[],
): Logger {
  let isWritten = false;
  return {
    log() {
      if (isWritten) return;
      isWritten = true;
      try {
        writeResolvedConfig(directory, newBudget);
      } catch (error) {
        warn(`${NAME} could not be written: ${messageOf(error)}`);
      }
    },
  };
}
