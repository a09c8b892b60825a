import type { EnvDefinition } from '@rl/envs';
import { fitsObservation } from '@rl/envs/internal';
import { sameSpec, specFromState, specToState, UsageError, type State } from '@rl/tensor';
import { checkFormatVersion, isRecord, messageOf, StateReader } from '@rl/tensor/internal';
import type { RunConfig } from '../summary.js';
import { upgradeConfig } from '../upgrade.js';

/* What a checkpoint says about itself. Nothing here loads TensorFlow.js. */

export const FORMAT = 'rl.checkpoint';
export const VERSION = 2;
const FUNCTION = '(function)';

/** JSON in which the order of keys does not matter. */
function spell(value: unknown): string {
  return JSON.stringify(value ?? null, (_, entry: unknown) => {
    if (typeof entry === 'function') return FUNCTION;
    return isRecord(entry) ? Object.fromEntries(Object.entries(entry).sort(([a], [b]) => (a < b ? -1 : 1))) : entry;
  });
}

/** Whatever decides how training goes, spelled out by name. Its length, the final evaluation and how its policy acts do not. */
function spelledSettings(
  { algorithm, seed, workers, searches, remote, curriculum, selfPlay, options }: RunConfig,
  env: object,
): State {
  const playing = Object.entries(selfPlay ?? {}).map(([key, value]) => [`selfPlay.${key}`, value]);
  const settings = {
    algorithm,
    ...env,
    seed,
    ...(!searches && { workers }),
    remote,
    curriculum: curriculum ?? true,
    ...Object.fromEntries(playing),
    ...options,
  };
  return Object.fromEntries(Object.entries(settings).map(([key, value]) => [key, spell(value)]));
}

const envIdentity = ({ id, maxSteps }: EnvDefinition): State => ({ env: id ?? null, maxSteps: maxSteps ?? null });

/** The entries of a checkpoint that say which run it belongs to. */
export function checkpointHeader(config: RunConfig, env: EnvDefinition): State {
  const [observation, action] = [env.observation, env.action].map(specToState);
  const text = JSON.stringify(config, (_, entry: unknown) => (typeof entry === 'function' ? FUNCTION : entry));
  return { format: FORMAT, version: VERSION, config: text, env: envIdentity(env), observation, action };
}

/** The resolved settings of a checkpoint's run. One of another format is refused. */
export function storedConfig(checkpoint: State): RunConfig {
  if (checkpoint?.format !== FORMAT) throw new UsageError('train: what the store gave is not a checkpoint of rl.');
  checkFormatVersion('The checkpoint', checkpoint.version, VERSION);
  const text = new StateReader('the checkpoint', checkpoint).string('config');
  try {
    const config = JSON.parse(text) as RunConfig;
    if (isRecord(config.options)) return upgradeConfig(config);
    throw new Error('They have no options.');
  } catch (cause) {
    throw new UsageError(`The settings in the checkpoint are damaged. ${messageOf(cause)}`, { cause });
  }
}

/** The options of an earlier run that can be taken over. A function has to be given again. */
export function storedOptions({ options }: RunConfig): RunConfig['options'] {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== FUNCTION));
}

/** Refuses a checkpoint of another run, with every difference. */
export function checkHeader(checkpoint: State, config: RunConfig, env: EnvDefinition): void {
  const saved = new StateReader('the checkpoint', checkpoint);
  const [theirs, ours] = [
    spelledSettings(storedConfig(checkpoint), saved.record('env')),
    spelledSettings(config, envIdentity(env)),
  ];
  const differences: string[] = [];
  for (const key of ['observation', 'action'] as const) {
    const spec = specFromState(saved.record(key));
    const fits = key === 'action' ? sameSpec(spec, env.action) : fitsObservation(spec, env);
    if (!fits) differences.push(`the ${key} was ${spec} and is now ${env[key]}`);
  }
  // A later release may have more options, another algorithm has its own, and one without effect is left out.
  const keys = theirs.algorithm === ours.algorithm ? Object.keys(theirs) : ['algorithm'];
  for (const key of keys)
    if (key in ours && theirs[key] !== ours[key]) differences.push(`${key} was ${theirs[key]} and is now ${ours[key]}`);
  if (differences.length === 0) return;
  throw new UsageError(`The checkpoint is of another run: ${differences.join('; ')}. Undo that, or start a new run.`);
}
