import type { EnvDefinition } from '@rl/envs';
import { sameSpec, specFromState, specToState, UsageError, type State } from '@rl/tensor';
import { isRecord, StateReader } from '@rl/tensor/internal';
import type { RunConfig } from '../summary.js';

/* What a checkpoint says about itself. Nothing here loads TensorFlow.js. */

export const FORMAT = 'rl.checkpoint';
export const VERSION = 1;

/** Refuses a checkpoint of another release. */
export function checkVersion(name: string, version: unknown): void {
  if (version === VERSION) return;
  throw new UsageError(`${name} has format version ${version}, but this release reads ${VERSION}. Upgrade rl.`);
}

/** JSON in which the order of keys does not matter. */
function spell(value: unknown): string {
  return JSON.stringify(value ?? null, (_, entry: unknown) => {
    if (typeof entry === 'function') return '(function)';
    return isRecord(entry) ? Object.fromEntries(Object.entries(entry).sort(([a], [b]) => (a < b ? -1 : 1))) : entry;
  });
}

/** Whatever decides how training goes. The length of the final evaluation does not. */
function settingsOf(
  { algorithm, steps, seed, workers, remote, selfPlay, options }: RunConfig,
  env: EnvDefinition,
): State {
  const settings = {
    algorithm,
    env: env.id,
    maxSteps: env.maxSteps,
    steps,
    seed,
    workers,
    remote,
    selfPlay,
    ...options,
  };
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, spell(value)]));
}

/** The entries of a checkpoint that say which run it belongs to. */
export function headerOf(config: RunConfig, env: EnvDefinition): State {
  const [observation, action] = [env.observation, env.action].map(specToState);
  return { format: FORMAT, version: VERSION, settings: settingsOf(config, env), observation, action };
}

/** Refuses a checkpoint of another format or another run, with every difference. */
export function checkHeader(checkpoint: State, config: RunConfig, env: EnvDefinition): void {
  if (checkpoint?.format !== FORMAT) throw new UsageError('train: what the store gave is not a checkpoint of rl.');
  checkVersion('The checkpoint', checkpoint.version);
  const saved = new StateReader('the checkpoint', checkpoint);
  const differences: string[] = [];
  for (const key of ['observation', 'action'] as const) {
    const spec = specFromState(saved.record(key));
    if (!sameSpec(spec, env[key])) differences.push(`the ${key} was ${spec} and is now ${env[key]}`);
  }
  const [theirs, ours] = [saved.record('settings'), settingsOf(config, env)];
  // A later release may have more options, and another algorithm has its own.
  const keys = theirs.algorithm === ours.algorithm ? Object.keys(theirs) : ['algorithm'];
  for (const key of keys)
    if (theirs[key] !== ours[key]) differences.push(`${key} was ${theirs[key]} and is now ${ours[key]}`);
  if (differences.length === 0) return;
  throw new UsageError(`The checkpoint is of another run: ${differences.join('; ')}. Undo that, or start a new run.`);
}
