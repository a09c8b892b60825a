import type { Dataset } from '@rl/datasets';
import type { EnvDefinition } from '@rl/envs';
import type { RuntimeName } from '@rl/runtime';
import { parseOptions, UsageError } from '@rl/tensor';
import { isRecord, SettingError, unknownName } from '@rl/tensor/internal';
import { planRun, type MonitorOptions, type RunRequest } from '@rl/trainers';
import { applyAssignments, checkAssignments, parseAssignment, type Assignment } from './assignments.js';
import { fromFile, type SettingFlags } from './config-file.js';
import { defined, type Settings } from './config.js';
import { canonicalJson, envOptionsIn, isEnvOption, withEnvOptions } from './env-options.js';
import { loadAlgorithm, withOptions } from './load-algorithm.js';
import { isListedId, loadEnv } from './load-env.js';
import { lineOfMistake } from './mistake-line.js';
import { evaluationEnv } from './named-modules.js';
import { linkTo, type Link } from './remote.js';
import { COMMAND_SETTINGS, RUN_KEYS } from './settings-schema.js';

/** A name that is neither a run's setting nor an option of its algorithm. */
export class UnknownSettingError extends SettingError {}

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

/** Opens each environment and dataset once, however often the settings are read. */
class Sources {
  private readonly envs = new Map<string, Promise<EnvDefinition>>();
  private readonly datasets = new Map<string, Promise<Dataset>>();

  env(name: string, options: Settings): Promise<EnvDefinition> {
    const key = canonicalJson([name, options]);
    if (!this.envs.has(key)) this.envs.set(key, loadEnv(name, options));
    return this.envs.get(key)!;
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

/** The environment of the scheduled evaluations, if it is not the run's. */
async function openEvaluationEnv(run: Settings, sources: Sources): Promise<EnvDefinition | undefined> {
  const variant = evaluationEnv(run);
  try {
    return variant && (await sources.env(variant.name, variant.options));
  } catch (cause) {
    if (!(cause instanceof UsageError)) throw cause;
    const setting = `evaluation.${cause instanceof SettingError ? cause.setting : 'env'}`;
    throw Object.assign(new SettingError(setting, `evaluation: ${cause.message}`), { cause });
  }
}

/** Checks the settings that only the command reads, and makes those of `train` from them. */
async function commandOptions(
  run: Settings,
  sources: Sources,
): Promise<MonitorOptions & Pick<Request, 'runtime' | 'threads' | 'checkpointSeconds'>> {
  const own = Object.fromEntries(Object.entries(run).filter(([key]) => key in COMMAND_SETTINGS));
  if (isRecord(own.evaluation)) own.evaluation = withEnvOptions(own.evaluation, {});
  const { runtime = 'auto', stopAtReturn: goal, ...settings } = parseOptions('train', COMMAND_SETTINGS, own);
  const evaluation = settings.evaluation && { ...settings.evaluation, env: await openEvaluationEnv(run, sources) };
  if (goal === undefined) return { ...settings, runtime, evaluation };
  const stopWhen: MonitorOptions['stopWhen'] = (entry) =>
    evaluation ? (entry.evaluation?.returnMean ?? NaN) >= goal : entry.episodes >= 20 && entry.recentReturn! >= goal;
  return { ...settings, runtime, evaluation, stopWhen };
}

/** Marks a mistake as one in a setting whose own checks do not know its name. */
async function opening<T>(setting: string, open: () => T | Promise<T>): Promise<T> {
  try {
    return await open();
  } catch (cause) {
    if (!(cause instanceof UsageError) || cause instanceof SettingError) throw cause;
    throw Object.assign(new SettingError(setting, cause.message), { cause });
  }
}

/** What the command line says of a run. */
interface CommandLine {
  readonly given: Settings;
  readonly assignments: readonly Assignment[];
  readonly redis?: string;
}

async function settle({ given, assignments, redis }: CommandLine, file: Settings, sources: Sources): Promise<Request> {
  const run = { ...applyAssignments(file, assignments), ...given };
  const blank = RUN_KEYS.find((key) => run[key] === null);
  if (blank !== undefined) throw new SettingError(blank, `${blank} cannot be null. Give it a value, or remove it.`);
  const notText = ['algorithm', 'env', 'dataset', 'runtime'].find((key) => typeof (run[key] ?? '') !== 'string');
  if (notText !== undefined)
    throw new SettingError(notText, `${notText} must be one name or path; got ${JSON.stringify(run[notText])}.`);

  const name = String(run.algorithm ?? 'ppo');
  const bare = await opening('algorithm', () => loadAlgorithm(name));
  const { defaults, presets } = bare.factory.listing;
  const known = [...Object.keys(defaults), ...RUN_KEYS];
  // That memory is no option of this algorithm has a message of its own.
  const unknown = Object.keys(run).find((key) => !known.includes(key) && !isEnvOption(key) && key !== 'memory');
  if (unknown !== undefined) throw new UnknownSettingError(unknown, unknownName(`${bare.name} option`, unknown, known));
  const dataset =
    run.dataset === undefined ? undefined : await opening('dataset', () => sources.dataset(String(run.dataset)));
  if (dataset && run.stopAtReturn !== undefined && run.evaluation === undefined) {
    const why = 'a run that learns from a dataset plays no episodes. Set evaluation.every';
    throw new SettingError('stopAtReturn', `stopAtReturn would have no effect, since ${why}.`);
  }
  const recordedIn = dataset?.envId && (await isListedId(dataset.envId)) ? dataset.envId : undefined;
  const envName = (run.env as string | undefined) ?? recordedIn ?? Object.keys(presets).at(0);
  if (envName === undefined)
    throw new UsageError(
      `${bare.name} has no presets, so it has no default environment. Name one after it, as in: rl train ${name} CartPole-v1`,
    );
  const env = await opening('env', () => sources.env(envName, envOptionsIn(run)));
  const link = await linkTo(redis, envName, run);
  // A part of an option, as in learningRate.from, is set on the value that the option would have had.
  const usual = planRun({ algorithm: bare, env, dataset, remote: link?.remote }).options;
  const settings = Object.entries(applyAssignments(file, assignments, usual));
  const options = Object.fromEntries(settings.filter(([key]) => !RUN_KEYS.includes(key) && !isEnvOption(key)));
  const { steps, seed, episodes, actions, selfPlay, shards, workers, workerTimeout } = run as Partial<RunRequest>;
  const algorithm = await withOptions(bare, options);
  const own = await commandOptions({ ...run, env: envName }, sources);
  const collecting = link ? { workers, remote: link.remote } : { workers, workerTimeout };
  const request = { algorithm, env, dataset, steps, seed, episodes, actions, selfPlay, shards, ...collecting };
  planRun(request);
  return { ...request, ...own, envName, link, asked: { ...run, ...options } };
}

/**
 * Checks the settings of a run. The command line wins over the file, and the file over presets and defaults. A mistake in
 * the file is reported with its line.
 *
 * @param given - The settings of the arguments and the flags.
 * @param varied - What a sweep sets, after `--set`.
 */
export async function readRequest(
  given: Settings,
  flags: SettingFlags,
  file = fromFile(given, flags),
  varied: readonly Assignment[] = [],
): Promise<Request> {
  const { config: path, set = [], redis } = flags;
  const line = { given: defined(given), assignments: [...set.map(parseAssignment), ...varied], redis };
  checkAssignments(line.assignments, given);
  const sources = new Sources();
  try {
    return await settle(line, file, sources);
  } catch (error) {
    if (error instanceof UsageError && path !== undefined) {
      const overridden = [...Object.keys(line.given), ...line.assignments.map(({ keys }) => keys.join('.'))];
      const works = (settings: Settings): Promise<boolean> =>
        settle(line, settings, sources).then(Boolean, () => false);
      const place = await lineOfMistake(error, { path, settings: file, overridden, works });
      if (place !== undefined) error.message = `${place}: ${error.message}`;
    }
    await sources.close();
    throw error;
  }
}
