import fs from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '@rl/tensor';
import { checkOptions, messageOf } from '@rl/tensor/internal';
import { checkReplaceable, FileError, ignoringFileErrors, isStateFile, lockFolder } from '@rl/tensor/internal/node';
import { codeOf, lstatIfPresent, removeDrafts, withGivenPath, type FolderLock } from '@rl/tensor/internal/node';
import type { Candidate, CheckpointStore } from '../run/checkpoints/store.js';
import type { Logger } from '../run/monitor.js';
import { CheckpointFolder } from './checkpoint-folder.js';
import { isLogName, LogFiles } from './logs/log-files.js';
import { rescue } from './rescue.js';
import { BEST, isManifest, loadBestPolicy, MANIFEST, POLICY, readManifest } from './run-files.js';
import { manifestText, writeManifest, writePolicy, writeRun } from './run-files.js';
import type { Manifest, RunPlan, SavedRun } from './run-files.js';

/** A folder that is reserved for one run, which only this process may write. */
export interface RunFolder extends Disposable {
  readonly directory: string;
  /** For `train`. It keeps the last two checkpoints, and the best policy. */
  readonly checkpoints: CheckpointStore;
  /** For `train`. It writes the log as JSON Lines, CSV and TensorBoard events, and an HTML report with replays. */
  readonly logger: Logger;
  /**
   * Saves the finished run, deletes all checkpoints but that of its last step, and gives the folder up. If the folder
   * cannot be written, it saves the run in another, and throws an error that names that one.
   */
  save(run: SavedRun): void;
  /** Gives the folder up. A new run that has no checkpoint or policy yet leaves only its log. It may be called twice. */
  close(): void;
}

/** Options of {@link claimRunFolder}. */
export interface ClaimOptions {
  /**
   * Whether the folder may hold a run, to go on with. A finished one keeps its result until the longer run is saved.
   * Default false.
   */
  readonly resume?: boolean;
  /** How the run is started, for `loadRunPlan` and `rl train --resume`. A resumed run takes its `env` and `settings`. */
  readonly plan?: RunPlan;
  /** Whether the finished run keeps its last checkpoint, without which it cannot be made longer. Default true. */
  readonly keepCheckpoint?: boolean;
  /** Whether the run records replays for its report. Default true. */
  readonly replays?: boolean;
  /** Told if the log cannot be written, which never ends a run. Default: `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

interface Terms extends Omit<ClaimOptions, 'resume'> {
  /** The run that the folder may hold already. */
  readonly takes: 'none' | 'resumable' | 'any';
  /** Whether the log's names must be free too. */
  readonly logs: boolean;
}

const ADVICE = 'Move it, or choose another folder.';

const checkpointsIn = (directory: string): CheckpointFolder => new CheckpointFolder(join(directory, 'checkpoints'));

/** Whether the run in a folder has a checkpoint to go on from. */
export const holdsCheckpoint = (directory: string): boolean => !checkpointsIn(directory).isEmpty;

export const checkpointBytes = (directory: string): number => checkpointsIn(directory).bytes;

/** The run that a folder holds, if any. It throws if that, or any other file, is in the way. */
function earlierRunIn(directory: string, takes: Terms['takes'], files: CheckpointFolder): Manifest | undefined {
  const manifest = join(directory, MANIFEST);
  if (!lstatIfPresent(manifest)) {
    // Without a manifest, a policy is one that somebody has put here to keep.
    for (const name of [POLICY, BEST]) checkReplaceable(join(directory, name), () => false, ADVICE);
    return undefined;
  }
  if (takes === 'none') {
    checkReplaceable(manifest, isManifest, ADVICE);
    throw new UsageError(
      `${directory} already holds a run, which is never overwritten. Choose another folder, or go on with it by --resume.`,
    );
  }
  const earlier = readManifest(directory);
  if (takes === 'resumable' && earlier.summary !== undefined && files.isEmpty) {
    throw new UsageError(
      `${directory} holds a finished run, which is never overwritten, and no checkpoint to go on from. ` +
        'Start a new run from its weights, with --from.',
    );
  }
  for (const name of [POLICY, BEST]) checkReplaceable(join(directory, name), isStateFile, 'Move it.');
  return earlier;
}

/** What the best policy is chosen by. */
const merit = ({ rating, recentReturn }: Omit<Candidate, 'policy'>): number => rating ?? recentReturn;

function storeIn(directory: string, files: CheckpointFolder, lock: FolderLock, onLoad: () => void): CheckpointStore {
  let highest = -Infinity;
  return {
    load(warn) {
      lock.check();
      try {
        if (lstatIfPresent(join(directory, BEST))) highest = merit(loadBestPolicy(directory));
      } catch (error) {
        // A file that could not be read may still be whole, and better than the next policy.
        if (error instanceof FileError || codeOf((error as Error).cause) !== undefined) throw error;
        warn(`${messageOf(error)} The next policy will replace it.`);
      }
      const checkpoint = files.load(warn);
      if (checkpoint) onLoad();
      return checkpoint;
    },
    save(checkpoint) {
      lock.check();
      files.save(checkpoint);
    },
    offer({ policy, ...standing }) {
      if (merit(standing) < highest) return;
      lock.check();
      writePolicy(join(directory, BEST), policy(), standing);
      highest = merit(standing);
    },
  };
}

/** The manifest of a run that goes on with this plan. */
function continued(earlier: Manifest, { env, config, settings }: Partial<RunPlan>): Manifest {
  if (earlier.summary === undefined) return { ...earlier, env, config, settings };
  const isSame = manifestText({ config }) === manifestText({ config: earlier.config });
  return isSame
    ? { ...earlier, env, settings, longer: undefined }
    : { ...earlier, env, longer: { config: config!, settings } };
}

function reserve(directory: string, terms: Terms): RunFolder {
  const { takes, logs, plan: given, keepCheckpoint = true, replays = true, onWarning = console.warn } = terms;
  const claiming = <T>(action: () => T): T =>
    withGivenPath(`save the run in ${directory}`, 'Choose another folder.', action);
  const files = checkpointsIn(directory);
  const log = new LogFiles(directory, { env: given?.env }, onWarning);
  const isCreated = claiming(() => fs.mkdirSync(directory, { recursive: true })) !== undefined;
  const lock = claiming(() => lockFolder(directory));
  let plan: Partial<RunPlan> = given ?? {};
  /** Whether the manifest is this call's own, and nothing has been trained to its end. */
  let isNew = false;
  let earlier: Manifest | undefined;
  /** Whether the folder holds a finished run that this one has not gone on from. */
  let isAnothers = false;

  const close = (): void => {
    if (lock.isHeld) {
      log.finish();
      ignoringFileErrors(() => {
        if (!isNew || !files.isEmpty || lstatIfPresent(join(directory, BEST))) return;
        files.clear();
        fs.rmSync(join(directory, MANIFEST), { force: true });
      });
      lock.release();
      // This fails unless the folder is empty.
      if (isCreated) ignoringFileErrors(() => fs.rmdirSync(directory));
    }
    lock.release();
  };

  try {
    claiming(() => {
      earlier = earlierRunIn(directory, takes, files);
      files.checkUsable(earlier === undefined);
      if (logs) log.checkReplaceable(earlier ? 'Move it.' : ADVICE);
      removeDrafts(directory, (name) => [MANIFEST, POLICY, BEST].includes(name) || isLogName(name));
      isNew = earlier === undefined;
      if (!earlier) return writeManifest(directory, plan);
      const { config, settings } = earlier.longer ?? earlier;
      plan = { config, env: given?.env ?? earlier.env, settings: given?.settings ?? settings };
      isAnothers = takes === 'resumable' && earlier.summary !== undefined;
    });
  } catch (error) {
    close();
    throw error;
  }

  function checkGoesOn(): void {
    if (isAnothers)
      throw new UsageError(
        `${directory} holds a finished run, which is never overwritten. To make it longer, give train the folder's checkpoints.`,
      );
  }

  function write(run: SavedRun): void {
    lock.check();
    checkGoesOn();
    checkReplaceable(join(directory, POLICY), isStateFile, '');
    writeRun(directory, run);
  }

  /** A fault may have passed, and a full disk has room once the older checkpoint is gone. */
  function writeTwice(run: SavedRun): void {
    try {
      write(run);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      if (error.code === 'ENOSPC' || error.code === 'EDQUOT') files.keepLatest(1);
      write(run);
    }
  }

  return {
    directory,
    checkpoints: storeIn(directory, files, lock, () => (isAnothers = false)),
    logger: {
      start(run) {
        checkGoesOn();
        // Only now has the checkpoint been accepted, and with it any new module, budget or mode of acting.
        const manifest = earlier?.config && continued(earlier, { ...plan, config: run.config });
        if (manifest && manifestText(manifest) !== manifestText(earlier!))
          ignoringFileErrors(() => writeManifest(directory, manifest));
        log.start(run);
      },
      log(entry) {
        lock.check();
        log.log(entry);
      },
      ...(replays && {
        replays(recorded) {
          // A run that has lost its folder still has to reach `save`, which keeps its policy elsewhere.
          if (lock.isHeld) log.replays(recorded);
        },
      }),
    },
    save(finished) {
      const [run, wasNew] = [{ ...plan, ...finished }, isNew];
      isNew = false;
      try {
        writeTwice(run);
      } catch (error) {
        throw error instanceof FileError || error instanceof UsageError ? rescue(directory, run, error) : error;
      }
      if (wasNew) log.removeUnlessWritten();
      log.finish(finished);
      files.clear(keepCheckpoint ? finished.summary.steps : undefined);
      lock.release();
    },
    close,
    [Symbol.dispose]: close,
  };
}

/**
 * Reserves a folder before training, so that no time is spent on a run that cannot be saved. It refuses a folder that
 * holds a run, one that another process holds, and one in which another's file has a name that a run needs.
 *
 * @example
 * using folder = claimRunFolder('runs/pole', { resume: true });
 * folder.save(await train({ algorithm: ppo(), env, checkpoints: { store: folder.checkpoints } }));
 */
export function claimRunFolder(directory: string, options: ClaimOptions = {}): RunFolder {
  checkOptions('claimRunFolder', options, ['resume', 'plan', 'keepCheckpoint', 'replays', 'onWarning']);
  const { resume, ...terms } = options;
  return reserve(directory, { ...terms, takes: resume === true ? 'resumable' : 'none', logs: true });
}

function saveIn(directory: string, run: SavedRun, takes: Terms['takes']): void {
  let folder: RunFolder;
  try {
    folder = reserve(directory, { takes, logs: false, keepCheckpoint: false });
  } catch (error) {
    throw error instanceof FileError ? rescue(directory, run, error) : error;
  }
  using held = folder;
  held.save(run);
}

/** Saves a run, such as the agent that `train` returned, in a folder that holds none yet. */
export function saveRun(directory: string, run: SavedRun): void {
  saveIn(directory, run, 'none');
}

/** Saves a run in place of an earlier attempt at the same one. Other files in the folder stay. */
export function replaceRun(directory: string, run: SavedRun): void {
  saveIn(directory, run, 'any');
}
