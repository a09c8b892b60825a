import fs from 'node:fs';
import { join } from 'node:path';
import { checkProgram } from '@rl/compiler';
import { specFromState, specToState, UsageError, type State } from '@rl/tensor';
import { checkFormatVersion, isRecord, messageOf, StateReader } from '@rl/tensor/internal';
import { lstatIfPresent, replaceFile, startsLike, withGivenPath } from '@rl/tensor/internal/node';
import { readStateFile, writeStateFile } from '@rl/tensor/node';
import type { CurvePoint, RunConfig, RunSummary } from '../run/summary.js';
import type { TrainedPolicy } from '../policy/trained-policy.js';
import { upgradeConfig } from '../run/upgrade.js';

const FORMAT = 'rl.run';
const VERSION = 2;
export const MANIFEST = 'run.json';
export const POLICY = 'policy.safetensors';
export const BEST = 'best.safetensors';

/** What a run folder knows from the start, so that the run can be started again. */
export interface RunPlan {
  /** An option that was a function is stored as the text `(function)`. */
  readonly config: RunConfig;
  /** How to find the environment again: a built-in id, or a module's path from the run's folder. */
  readonly env?: string;
  /** Whatever else the starter needs, as JSON. `rl train` keeps its own settings here, such as `runtime`. */
  readonly settings?: Readonly<Record<string, unknown>>;
  /** Why the settings that were chosen for the run are as they are. A finished run has them in its summary. */
  readonly choices?: RunSummary['choices'];
}

/** What the folder of a finished run holds. An `Agent` is one. */
export interface SavedRun extends RunPlan {
  readonly policy: TrainedPolicy;
  readonly summary: RunSummary;
  readonly curve: readonly CurvePoint[];
}

/** The policy that had the highest training return or rating, of those at the checkpoints and at the end. */
export interface BestPolicy {
  readonly policy: TrainedPolicy;
  readonly steps: number;
  /** The mean return of the last 20 training episodes before it. */
  readonly recentReturn: number;
  /** Only with search and several players: the run's Elo rating at the time, by which it was chosen. */
  readonly rating?: number;
}

/** What `run.json` holds. A run that has not finished has no summary, and may have no plan. */
export interface Manifest extends Partial<Omit<SavedRun, 'policy'>> {
  /** While a finished run is being made longer: the plan for that. The rest still describes the finished run. */
  readonly longer?: Pick<RunPlan, 'config' | 'settings'>;
}

export function manifestText({ env, config, settings, choices, longer, summary, curve }: Manifest): string {
  const replacer = (_: string, value: unknown): unknown => (typeof value === 'function' ? '(function)' : value);
  const plan = { env, config, settings, choices: summary ? undefined : choices };
  const entries = { format: FORMAT, version: VERSION, ...plan, longer, summary, curve };
  return `${JSON.stringify(entries, replacer, 2)}\n`;
}

export function writeManifest(directory: string, manifest: Manifest): void {
  replaceFile(join(directory, MANIFEST), manifestText(manifest));
}

/** Whether a file starts as those of {@link writeManifest} do. */
export function isManifest(path: string): boolean {
  return startsLike(path, /^\{\s*"format": ?"rl\.run"/);
}

function isPlan(value: unknown): boolean {
  return isRecord(value) && isRecord(value.config) && isRecord(value.config.options) && isRecord(value.settings ?? {});
}

export function readManifest(directory: string): Manifest {
  const path = join(directory, MANIFEST);
  if (!lstatIfPresent(path))
    throw new UsageError(`${directory} holds no run: it has no ${MANIFEST}. Give a folder that rl train saved.`);
  const text = withGivenPath(`read ${path}`, '', () => fs.readFileSync(path, 'utf8'));
  let manifest: unknown;
  try {
    manifest = JSON.parse(text);
  } catch (cause) {
    throw new UsageError(`${path} cannot be read: ${messageOf(cause)}`, { cause });
  }
  if (!isRecord(manifest) || manifest.format !== FORMAT) throw new UsageError(`${path} does not describe a run of rl.`);
  checkFormatVersion(path, manifest.version, VERSION);
  const { env, config, settings, choices, longer, summary, curve } = manifest;
  const hasPlan = isPlan(manifest) && (longer === undefined || isPlan(longer));
  const isWhole =
    summary === undefined ? hasPlan || config === undefined : hasPlan && isRecord(summary) && Array.isArray(curve);
  if (!isWhole || !['string', 'undefined'].includes(typeof env))
    throw new UsageError(`${path} is damaged: it needs a config and, once finished, a summary and a curve.`);
  const stored = { env, config, settings, choices, longer, summary, curve } as Manifest;
  if (manifest.version !== 1) return stored;
  return {
    ...stored,
    config: stored.config && upgradeConfig(stored.config),
    summary: stored.summary && { ...stored.summary, actions: 'greedy' },
  };
}

export function writePolicy(path: string, policy: TrainedPolicy, more: State = {}): void {
  const [observation, action] = [policy.observation, policy.action].map(specToState);
  const { program, predictions, players, search, transforms } = policy;
  writeStateFile(path, {
    observation,
    action,
    program,
    ...(predictions && { predictions }),
    ...(players && { players }),
    ...(search && { search: { ...search } }),
    ...(transforms && { transforms }),
    ...more,
  });
}

/** The manifest goes last, since its summary says that the policy is there. */
export function writeRun(directory: string, run: SavedRun): void {
  writePolicy(join(directory, POLICY), run.policy);
  writeManifest(directory, run);
}

function policyIn(path: string, state: State): TrainedPolicy {
  const saved = new StateReader(path, state);
  const predictions = 'predictions' in state && { predictions: checkProgram(saved.record('predictions')) };
  const [observation, action] = ['observation', 'action'].map((key) => specFromState(saved.record(key)));
  const players = 'players' in state && { players: saved.counter('players') };
  const searched = 'search' in state && new StateReader(path, saved.record('search'));
  const search = searched && { search: { discount: searched.number('discount'), unit: searched.number('unit') } };
  const transforms = 'transforms' in state && { transforms: saved.record('transforms') };
  const program = checkProgram(saved.record('program'));
  return { observation, action, program, ...predictions, ...players, ...search, ...transforms };
}

/** Whether a folder holds a run, finished or not. */
export function holdsRun(directory: string): boolean {
  return [MANIFEST, POLICY].some((name) => lstatIfPresent(join(directory, name)));
}

/** Whether the run in a folder has a final policy. */
export const holdsResult = (directory: string): boolean => readManifest(directory).summary !== undefined;

/** How the run in a folder was started, and whether it has finished. One that is being made longer has not. */
export function loadRunPlan(directory: string): RunPlan & { readonly isFinished: boolean } {
  const { longer, ...manifest } = readManifest(directory);
  const { env, config, settings, summary, choices = summary?.choices } = { ...manifest, ...longer };
  if (config === undefined)
    throw new UsageError(
      `The run in ${directory} did not record its settings. Go on with the program that started it.`,
    );
  return { env, config, settings, choices, isFinished: summary !== undefined && longer === undefined };
}

/** Opens what {@link saveRun} or `rl train` saved, also while that run is being made longer. It needs no TensorFlow.js. */
export function loadRun(directory: string): SavedRun {
  const { longer: _, ...manifest } = readManifest(directory);
  if (manifest.summary === undefined) {
    const advice = manifest.config ? ` Go on with: rl train --resume ${directory}` : '';
    const best = lstatIfPresent(join(directory, BEST))
      ? '\nFor its best policy so far, use --best or loadBestPolicy.'
      : '';
    throw new UsageError(`The run in ${directory} has not finished, so it has no final policy.${advice}${best}`);
  }
  const path = join(directory, POLICY);
  return { ...(manifest as SavedRun), policy: policyIn(path, readStateFile(path)) };
}

/** The best policy of a run with checkpoints, also while it is still going. It needs no TensorFlow.js. */
export function loadBestPolicy(directory: string): BestPolicy {
  const path = join(directory, BEST);
  if (!lstatIfPresent(path))
    throw new UsageError(`${directory} has no best policy. One is kept at a checkpoint, once an episode has ended.`);
  const state = readStateFile(path);
  const saved = new StateReader(path, state);
  const rating = 'rating' in state && { rating: saved.number('rating') };
  return {
    policy: policyIn(path, state),
    steps: saved.counter('steps'),
    recentReturn: saved.number('recentReturn'),
    ...rating,
  };
}
