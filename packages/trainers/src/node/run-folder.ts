import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { checkProgram } from '@rl/compiler';
import { specFromState, specToState, UsageError } from '@rl/tensor';
import { isRecord, messageOf, StateReader } from '@rl/tensor/internal';
import { readStateFile, writeStateFile } from '@rl/tensor/node';
import type { CurvePoint, RunConfig, RunSummary } from '../summary.js';
import type { TrainedPolicy } from '../trained-policy.js';

const FORMAT = 'rl.run';
const VERSION = 1;
const MANIFEST = 'run.json';
const POLICY = 'policy.safetensors';

/** What a run folder holds. An `Agent` is one. */
export interface SavedRun {
  readonly policy: TrainedPolicy;
  /** An option that was a function is stored as the text `(function)`. */
  readonly config: RunConfig;
  readonly summary: RunSummary;
  readonly curve: readonly CurvePoint[];
  /** How to find the environment again: a built-in id, or a module's path from the run's folder. */
  readonly env?: string;
}

/** A folder that is reserved for one run. */
export interface RunFolder {
  readonly directory: string;
  save(run: SavedRun): void;
  /** Gives the folder up, unless a run has been saved in it. */
  release(): void;
}

/** Whether a folder holds a run, finished or not. */
export function holdsRun(directory: string): boolean {
  return [MANIFEST, POLICY].some((name) => existsSync(join(directory, name)));
}

/** Reserves a folder before training, so that no time is spent on a run that cannot be saved. None is overwritten. */
export function claimRunFolder(directory: string): RunFolder {
  const manifest = join(directory, MANIFEST);
  const header = { format: FORMAT, version: VERSION };
  let created: string | undefined;
  try {
    created = mkdirSync(directory, { recursive: true });
    if (!holdsRun(directory)) writeFileSync(manifest, JSON.stringify(header), { flag: 'wx' });
    else throw new Error('it already holds a run, which is never overwritten');
  } catch (cause) {
    throw new UsageError(`Cannot save the run in ${directory}: ${messageOf(cause)}. Choose another folder.`, { cause });
  }
  let held = true;
  return {
    directory,
    save({ policy, env, config, summary, curve }) {
      if (!held) throw new UsageError(`${directory} is no longer reserved for this run.`);
      const [observation, action] = [policy.observation, policy.action].map(specToState);
      writeStateFile(join(directory, POLICY), { observation, action, program: policy.program });
      const replacer = (_: string, value: unknown): unknown => (typeof value === 'function' ? '(function)' : value);
      writeFileSync(`${manifest}.tmp`, `${JSON.stringify({ ...header, env, config, summary, curve }, replacer, 2)}\n`);
      renameSync(`${manifest}.tmp`, manifest);
      held = false;
    },
    release() {
      if (!held) return;
      held = false;
      for (const name of [MANIFEST, `${MANIFEST}.tmp`, POLICY]) rmSync(join(directory, name), { force: true });
      if (created !== undefined && existsSync(directory) && readdirSync(directory).length === 0) rmdirSync(directory);
    },
  };
}

/** Saves a run, such as the agent that `train` returned, in a folder that holds none yet. */
export function saveRun(directory: string, run: SavedRun): void {
  const folder = claimRunFolder(directory);
  try {
    folder.save(run);
  } finally {
    folder.release();
  }
}

/** Opens what {@link saveRun} or `rl train` saved. It needs no TensorFlow.js. */
export function loadRun(directory: string): SavedRun {
  const path = join(directory, MANIFEST);
  if (!existsSync(path))
    throw new UsageError(`${directory} holds no run: it has no ${MANIFEST}. Give a folder that rl train saved.`);
  let manifest: unknown;
  try {
    manifest = JSON.parse(readFileSync(path, 'utf8'));
  } catch (cause) {
    throw new UsageError(`${path} cannot be read: ${messageOf(cause)}`, { cause });
  }
  if (!isRecord(manifest) || manifest.format !== FORMAT) throw new UsageError(`${path} does not describe a run of rl.`);
  if (manifest.version !== VERSION) {
    throw new UsageError(
      `${path} has format version ${manifest.version}, but this release reads ${VERSION}. Upgrade rl.`,
    );
  }
  const { env, config, summary, curve } = manifest;
  if (summary === undefined) throw new UsageError(`The run in ${directory} has not finished, so it has no policy.`);
  if (
    !isRecord(config) ||
    !isRecord(summary) ||
    !Array.isArray(curve) ||
    !['string', 'undefined'].includes(typeof env)
  ) {
    throw new UsageError(`${path} is damaged: it needs a config, a summary and a curve.`);
  }
  const saved = new StateReader(join(directory, POLICY), readStateFile(join(directory, POLICY)));
  const [observation, action] = ['observation', 'action'].map((key) => specFromState(saved.record(key)));
  const policy = { observation, action, program: checkProgram(saved.record('program')) };
  return { ...({ env, config, summary, curve } as unknown as SavedRun), policy };
}
