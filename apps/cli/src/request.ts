import { dirname, resolve } from 'node:path';
import type { Dataset } from '@rl/datasets';
import type { EnvDefinition } from '@rl/envs';
import { RUNTIMES, type RuntimeName } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { checkChoice, checkCount, checkNumber, checkOptions, messageOf, unknownName } from '@rl/tensor/internal';
import { algorithmNamed, ALGORITHMS, planRun, type MonitorOptions, type RunRequest } from '@rl/trainers';
import { assigned, defined, parseAssignment, placeOf, readConfig, type Settings } from './config.js';
import { isEnvId, isModulePath, LISTED_ENVS, loadEnv } from './load-env.js';
import { linkTo, type Link } from './remote.js';
import { RUN_KEYS, type RunSettings } from './run-settings.js';

/** The flags that hold settings. */
export interface SettingFlags {
  readonly config?: string;
  readonly set?: readonly string[];
  readonly redis?: string;
}

/** What the settings of a run ask for. */
interface Request extends RunRequest, MonitorOptions {
  readonly dataset?: Dataset;
  readonly envName: string;
  readonly link?: Link;
  readonly runtime: RuntimeName | 'auto';
  readonly threads?: number;
  readonly checkpointSeconds?: number;
  /** Every setting that was not left to its default. */
  readonly asked: Settings;
}

/** The settings of a config file, with its paths resolved. */
export function fromFile(path: string | undefined): Settings {
  if (path === undefined) return {};
  const settings = readConfig(path);
  const { env, dataset } = settings;
  return {
    ...settings,
    ...(typeof env === 'string' && isModulePath(env) && { env: resolve(dirname(path), env) }),
    ...(typeof dataset === 'string' && { dataset: resolve(dirname(path), dataset) }),
  };
}

/** Opens each environment and dataset once, however often the settings are read. */
class Sources {
  private readonly envs = new Map<string, Promise<EnvDefinition>>();
  private readonly datasets = new Map<string, Promise<Dataset>>();

  env(name: string): Promise<EnvDefinition> {
    if (!this.envs.has(name)) this.envs.set(name, loadEnv(name));
    return this.envs.get(name)!;
  }

  dataset(path: string): Promise<Dataset> {
    if (!this.datasets.has(path))
      this.datasets.set(
        path,
        import('@rl/datasets').then(({ openDataset }) => openDataset(path)),
      );
    return this.datasets.get(path)!;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.datasets.values()].map(async (dataset) => (await dataset).close()));
  }
}

function monitorOptionsOf({ logEvery, evaluation, stopAtReturn }: RunSettings): MonitorOptions {
  if (logEvery !== undefined) checkCount('train', 'logEvery', logEvery);
  if (evaluation !== undefined) {
    checkOptions('train: evaluation', evaluation, ['every', 'episodes']);
    checkCount('train', 'evaluation.every', evaluation.every);
    if (evaluation.episodes !== undefined) checkCount('train', 'evaluation.episodes', evaluation.episodes);
  }
  if (stopAtReturn === undefined) return { logEvery, evaluation };
  const goal = checkNumber('train', 'stopAtReturn', stopAtReturn);
  const stopWhen: MonitorOptions['stopWhen'] = (entry) =>
    evaluation ? (entry.evaluation?.returnMean ?? NaN) >= goal : entry.episodes >= 20 && entry.recentReturn! >= goal;
  return { logEvery, evaluation, stopWhen };
}

async function settle(
  given: Settings,
  { set = [], redis }: SettingFlags,
  file: Settings,
  sources: Sources,
): Promise<Request> {
  const assignments = set.map(parseAssignment);
  const apply = (start: Settings, fallback: Settings): Settings =>
    assignments.reduce(
      (all, { keys: [key, ...below], value }) => ({ ...all, [key]: assigned(all[key] ?? fallback[key], below, value) }),
      start,
    );
  const run = { ...apply(file, {}), ...defined(given) };
  const blank = RUN_KEYS.find((key) => run[key] === null);
  if (blank !== undefined) throw new UsageError(`${blank} cannot be null. Give it a value, or remove it.`);

  const name = String(run.algorithm ?? 'ppo');
  if (isModulePath(name) || isEnvId(name)) {
    throw new UsageError(`The algorithm comes before the environment, as in: rl train ppo ${name}`);
  }
  const bare = algorithmNamed(name.toLowerCase());
  const { defaults, presets } = ALGORITHMS.find((listing) => listing.name === bare.name)!;
  const known = [...Object.keys(defaults), ...RUN_KEYS];
  // That memory is no option of this algorithm has a message of its own.
  const unknown = Object.keys(run).find((key) => !known.includes(key) && key !== 'memory');
  if (unknown !== undefined) {
    const message = unknownName(`${bare.name} option`, unknown, known);
    throw new UsageError(Object.hasOwn(file, unknown) ? message : `--set: ${message}`);
  }
  const dataset = run.dataset === undefined ? undefined : await sources.dataset(String(run.dataset));
  const recordedIn = LISTED_ENVS.find(({ id }) => id === dataset?.envId)?.id;
  const envName = String(run.env ?? recordedIn ?? Object.keys(presets)[0]);
  const env = await sources.env(envName);
  const link = await linkTo(redis, envName, run);
  // A part of an option, as in learningRate.from, is set on the value that the option would have had.
  const settings = apply(file, planRun({ algorithm: bare, env, dataset, remote: link?.remote }).options);
  const options = Object.fromEntries(Object.entries(settings).filter(([key]) => !RUN_KEYS.includes(key)));
  const { steps, seed, episodes, selfPlay, shards, workers, workerTimeout } = run as RunSettings;
  const { runtime = 'auto', threads, checkpointSeconds } = run as RunSettings;
  const algorithm = algorithmNamed(bare.name, options);
  checkChoice('train', 'runtime', runtime, ['auto', ...RUNTIMES]);
  if (threads !== undefined) checkCount('train', 'threads', threads);
  if (checkpointSeconds !== undefined) checkNumber('train', 'checkpointSeconds', checkpointSeconds, { min: 0 });
  const collecting = link ? { workers, remote: link.remote } : { workers, workerTimeout };
  const request = { algorithm, env, dataset, steps, seed, episodes, selfPlay, shards, ...collecting };
  planRun(request);
  const own = { envName, link, runtime, threads, checkpointSeconds, asked: { ...run, ...options } };
  return { ...request, ...monitorOptionsOf(run), ...own };
}

/** Every other setting is judged by these, so leaving one of them out changes almost any message. */
const FOUNDATIONS = ['algorithm', 'dataset', 'env'];

/** The entry of a file that causes an error: the one without which the error is another, or none. */
async function culpritOf(
  message: string,
  file: Settings,
  attempt: (file: Settings, isAlone: boolean) => Promise<unknown>,
): Promise<string | undefined> {
  const persists = (keys: readonly string[], isAlone: boolean): Promise<boolean> =>
    attempt(Object.fromEntries(keys.map((key) => [key, file[key]])), isAlone).then(
      () => false,
      (error: unknown) => messageOf(error) === message,
    );
  const [keys, foundations] = [Object.keys(file), FOUNDATIONS.filter((key) => key in file)];
  for (const key of keys.filter((other) => !foundations.includes(other))) {
    if (
      !(await persists(
        keys.filter((other) => other !== key),
        false,
      ))
    )
      return key;
  }
  if (await persists([], true)) return undefined;
  for (let count = 1; count <= foundations.length; count++) {
    if (await persists(foundations.slice(0, count), true)) return foundations[count - 1];
  }
  return undefined;
}

/**
 * Checks the settings of a run. Arguments and flags win over `--set`, that over the file, and the file over presets and
 * defaults. A mistake in the file is reported with its line.
 */
export async function readRequest(
  given: Settings,
  flags: SettingFlags,
  file = fromFile(flags.config),
): Promise<Request> {
  const sources = new Sources();
  try {
    return await settle(given, flags, file, sources);
  } catch (cause) {
    const { config, redis } = flags;
    const isMistake = cause instanceof UsageError && config !== undefined;
    const attempt = (part: Settings, isAlone: boolean): Promise<Request> =>
      settle(given, isAlone ? { redis } : flags, part, sources);
    const key = isMistake ? await culpritOf(cause.message, file, attempt) : undefined;
    await sources.close();
    if (key === undefined) throw cause;
    throw new UsageError(`${placeOf(config!, key, messageOf(cause))}: ${messageOf(cause)}`, { cause });
  }
}
