import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '@rl/tensor';
import { checkOptions, messageOf } from '@rl/tensor/internal';
import type { CheckpointStore } from '../checkpoints/store.js';
import type { Logger } from '../monitor.js';
import { CheckpointFolder } from './checkpoint-folder.js';
import { lockFolder, type FolderLock } from './folder-lock.js';
import { LogFiles } from './logs/log-files.js';
import { DRAFT } from './replace-file.js';
import { BEST, holdsRun, loadBestPolicy, MANIFEST, POLICY, readManifest } from './run-files.js';
import { writeManifest, writePolicy, type RunPlan, type SavedRun } from './run-files.js';

/** A folder that is reserved for one run, which only this process may write. */
export interface RunFolder extends Disposable {
  readonly directory: string;
  /** For `train`. It keeps the last two checkpoints, and the best policy. */
  readonly checkpoints: CheckpointStore;
  /** For `train`. It writes the log as JSON Lines, CSV and TensorBoard events, and an HTML report. */
  readonly logger: Logger;
  /** Saves the finished run, deletes its checkpoints and gives the folder up. */
  save(run: SavedRun): void;
  /** Gives the folder up. A new run that has no checkpoint yet leaves only its log. It may be called twice. */
  close(): void;
}

/** Options of {@link claimRunFolder}. */
export interface ClaimOptions {
  /** Whether the folder may hold a run that has not finished, to go on with. Default false. */
  readonly resume?: boolean;
  /** How a new run is started, for `loadRunPlan` and `rl train --resume`. */
  readonly plan?: RunPlan;
  /** Told if the log cannot be written, which never ends a run. Default: `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

function checkFree(directory: string, resume: boolean): void {
  if (!holdsRun(directory)) return;
  if (resume && readManifest(directory).summary === undefined) return;
  const advice = resume ? '' : ', or go on with an unfinished run by --resume';
  throw new UsageError(`${directory} already holds a run, which is never overwritten. Choose another folder${advice}.`);
}

function storeIn(directory: string, files: CheckpointFolder, lock: FolderLock): CheckpointStore {
  let highest = -Infinity;
  return {
    load(warn) {
      lock.check();
      try {
        if (existsSync(join(directory, BEST))) highest = loadBestPolicy(directory).recentReturn;
      } catch (error) {
        warn(`${messageOf(error)} The next policy will replace it.`);
      }
      return files.load(warn);
    },
    save(checkpoint) {
      lock.check();
      files.save(checkpoint);
    },
    offer({ steps, recentReturn, policy }) {
      if (recentReturn < highest) return;
      lock.check();
      writePolicy(join(directory, BEST), policy(), { steps, recentReturn });
      highest = recentReturn;
    },
  };
}

/** Deletes what a killed process was writing. */
function removeDrafts(directory: string): void {
  const isDraft = (name: string): boolean => name.endsWith(DRAFT) && [POLICY, BEST].some((own) => name.startsWith(own));
  for (const name of readdirSync(directory).filter(isDraft)) rmSync(join(directory, name));
}

/**
 * Reserves a folder before training, so that no time is spent on a run that cannot be saved. A run is never
 * overwritten, and a folder that another process holds is refused.
 *
 * @example
 * using folder = claimRunFolder('runs/pole', { resume: true });
 * folder.save(await train({ algorithm: ppo(), env, checkpoints: { store: folder.checkpoints } }));
 */
export function claimRunFolder(directory: string, options: ClaimOptions = {}): RunFolder {
  checkOptions('claimRunFolder', options, ['resume', 'plan', 'onWarning']);
  const files = new CheckpointFolder(join(directory, 'checkpoints'));
  const log = new LogFiles(directory, { env: options.plan?.env }, options.onWarning ?? console.warn);
  let [created, lock]: [string?, FolderLock?] = [];
  let isNew: boolean;
  try {
    created = mkdirSync(directory, { recursive: true });
    lock = lockFolder(directory);
    checkFree(directory, options.resume === true);
    isNew = !holdsRun(directory);
    if (isNew && !files.isEmpty)
      throw new UsageError(`${directory} holds the checkpoints of another run. Delete them, or choose another folder.`);
    removeDrafts(directory);
    if (isNew) rmSync(join(directory, BEST), { force: true });
    if (isNew) log.clear();
    if (isNew) writeManifest(directory, options.plan ?? {});
  } catch (cause) {
    lock?.release();
    if (cause instanceof UsageError) throw cause;
    throw new UsageError(`Cannot save the run in ${directory}: ${messageOf(cause)}. Choose another folder.`, { cause });
  }
  const held = lock;
  const close = (): void => {
    if (held.isHeld) log.report();
    const leavesNothing = isNew && held.isHeld && files.isEmpty;
    if (leavesNothing) {
      files.clear();
      for (const name of [POLICY, BEST, MANIFEST]) rmSync(join(directory, name), { force: true });
    }
    held.release();
    if (leavesNothing && created !== undefined && readdirSync(directory).length === 0) rmdirSync(directory);
  };
  return {
    directory,
    checkpoints: storeIn(directory, files, held),
    logger: {
      start: (run) => log.start(run),
      log(entry) {
        held.check();
        log.log(entry);
      },
    },
    save({ policy, ...run }) {
      held.check();
      writePolicy(join(directory, POLICY), policy);
      writeManifest(directory, { ...readManifest(directory), ...run });
      log.report(run);
      isNew = false;
      files.clear();
      held.release();
    },
    close,
    [Symbol.dispose]: close,
  };
}

/** Saves a run, such as the agent that `train` returned, in a folder that holds none yet. */
export function saveRun(directory: string, run: SavedRun): void {
  using folder = claimRunFolder(directory);
  folder.save(run);
}
