import type { Dataset } from '@rl/datasets';
import type { EnvDefinition } from '@rl/envs';
import { gameRules } from '@rl/envs/internal';
import type { RuntimeName } from '@rl/runtime';
import { parseOptions, UsageError } from '@rl/tensor';
import { isRecord, SettingError, unknownName } from '@rl/tensor/internal';
import { ALGORITHMS, alphazero, planRun, ppo, withChoices } from '@rl/trainers';
import type { Algorithm, MonitorOptions, Reason, RunRequest } from '@rl/trainers';
import { applyAssignments, checkAssignments, parseAssignment, type Assignment } from './assignments.js';
import { fromFile, type SettingFlags } from './config-file.js';
import { defined, type Settings } from './config.js';
import { inheritFrom, loadEarlierRun } from './earlier-run.js';
import { envOptionsIn, isEnvOption, withEnvOptions } from './env-options.js';
import { interruptible } from './interrupted.js';
import { loadAlgorithm, withOptions } from './load-algorithm.js';
import { isListedId } from './load-env.js';
import { lineOfMistake } from './mistake-line.js';
import { evaluationEnv } from './named-modules.js';
import { linkTo, type Link } from './remote.js';
import { COMMAND_SETTINGS, RUN_KEYS, TRAIN_KEYS } from './settings-schema.js';
import { commandLine } from './shell.js';
import { Sources } from './sources.js';
import { spell } from './sweep/describe.js';
import { UntrustedError } from './untrusted-error.js';

/** A name that is neither a run's setting nor an option of its algorithm. */
export class UnknownSettingError extends SettingError {}

/** What the settings of a run ask for. */
export interface Request extends RunRequest, MonitorOptions {
  readonly dataset?: Dataset;
  readonly envName: string;
  readonly link?: Link;
  readonly runtime: RuntimeName | 'auto';
  readonly threads?: number;
  readonly checkpointSeconds?: number;
  /** Every setting that was neither left to its default nor chosen. */
  readonly asked: Settings;
  /** Why the chosen settings are as they are. */
  readonly reasons: readonly Reason[];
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

const entriesWhere = (settings: Settings, isKept: (key: string) => boolean): Settings =>
  Object.fromEntries(Object.entries(settings).filter(([key]) => isKept(key)));

/** Checks the settings that only the command reads, and makes those of `train` from them. */
async function commandOptions(
  run: Settings,
  sources: Sources,
): Promise<MonitorOptions & Pick<Request, 'runtime' | 'threads' | 'checkpointSeconds'>> {
  const own = entriesWhere(run, (key) => key in COMMAND_SETTINGS);
  if (isRecord(own.evaluation)) own.evaluation = withEnvOptions(own.evaluation, {});
  const { runtime = 'auto', ...settings } = parseOptions('train', COMMAND_SETTINGS, own);
  const evaluation = settings.evaluation && { ...settings.evaluation, env: await openEvaluationEnv(run, sources) };
  return { ...settings, runtime, evaluation };
}

/** Marks a mistake as one in a setting whose own checks do not know its name. */
async function opening<T>(setting: string, open: () => T | Promise<T>): Promise<T> {
  try {
    return await open();
  } catch (cause) {
    if (!(cause instanceof UsageError) || cause instanceof SettingError || cause instanceof UntrustedError) throw cause;
    throw Object.assign(new SettingError(setting, cause.message), { cause });
  }
}

function checkNames(run: Settings): void {
  const blank = RUN_KEYS.find((key) => run[key] === null);
  if (blank !== undefined) throw new SettingError(blank, `${blank} cannot be null. Give it a value, or remove it.`);
  const notText = ['algorithm', 'env', 'dataset', 'from', 'runtime'].find(
    (key) => typeof (run[key] ?? '') !== 'string',
  );
  if (notText !== undefined)
    throw new SettingError(notText, `${notText} must be one name or path; got ${JSON.stringify(run[notText])}.`);
}

function checkKnown(run: Settings, { name, factory }: Algorithm): void {
  const known = [...Object.keys(factory.listing.defaults), ...RUN_KEYS];
  // That memory is no option of this algorithm has a message of its own.
  const unknown = Object.keys(run).find((key) => !known.includes(key) && !isEnvOption(key) && key !== 'memory');
  if (unknown === undefined) return;
  const owners = ALGORITHMS.filter(({ defaults }) => Object.hasOwn(defaults, unknown)).map((other) => other.name);
  if (owners.length === 0) throw new UnknownSettingError(unknown, unknownName(`${name} option`, unknown, known));
  throw new SettingError(
    unknown,
    `${name} has no option "${unknown}". These have it: ${owners.join(', ')}. "rl algorithms NAME" lists the options of each.`,
  );
}

/** Refuses a run that lacks its dataset, with the commands that make one. A task that no dataset would mend goes first. */
function refuseWithoutDataset(request: RunRequest, run: Settings, envName: string): void {
  try {
    planRun(request);
  } catch (error) {
    if (!(error instanceof SettingError) || error.setting !== 'dataset') throw error;
    const options = Object.entries(entriesWhere(run, isEnvOption));
    const task = [envName, ...options.flatMap(([key, value]) => ['--set', `${key}=${spell(value)}`])];
    const commands = [
      ['train', ...task, '--out', 'runs/expert'],
      ['record', 'runs/expert', '--episodes', '100', '--output', 'data/expert'],
      ['train', String(run.algorithm ?? request.algorithm.name), ...task, '--dataset', 'data/expert'],
    ];
    const lines = commands.map((words) => `\n  ${commandLine(words)}`).join('');
    throw new SettingError('dataset', `${error.message} To learn from a trained agent's play:${lines}`);
  }
}

/** Whose options the settings of a run are, if it leaves the algorithm open. */
function impliedAlgorithm(run: Settings): string {
  const foreign = ({ schemas }: Algorithm['factory']): number =>
    Object.keys(run).filter((key) => !(key in schemas)).length;
  return run.env !== undefined && foreign(alphazero) < foreign(ppo) ? 'alphazero' : 'ppo';
}

/** The environment of a run that names none: that of its dataset, or of its algorithm's first preset. */
async function usualEnv(run: Settings, { name, factory }: Algorithm, dataset?: Dataset): Promise<string> {
  if (dataset?.envId && (await isListedId(dataset.envId))) return dataset.envId;
  const [first] = Object.keys(factory.listing.presets);
  if (first !== undefined) return first;
  throw new UsageError(
    `${name} has no presets, so it has no default environment. Name one after it, as in: rl train ${run.algorithm ?? name} CartPole-v1`,
  );
}

/** What the command line says of a run. */
interface CommandLine extends Pick<SettingFlags, 'redis' | 'trust'> {
  readonly given: Settings;
  readonly assignments: readonly Assignment[];
  /** A run that goes on, and a trial of a sweep, have every setting spelled out. */
  readonly isNew: boolean;
}

/** @param chooses - Whether to choose what the settings leave open, which may play the environment. */
async function settle(line: CommandLine, written: Settings, sources: Sources, chooses: boolean): Promise<Request> {
  const { given, assignments, redis, trust, isNew } = line;
  const own = { ...applyAssignments(written, assignments), ...given };
  checkNames(own);
  const earlier = own.from as string | undefined;
  const from = earlier === undefined ? undefined : await opening('from', () => loadEarlierRun(earlier));
  const inherited = from && isNew ? inheritFrom(earlier!, own, trust) : undefined;
  const file = { ...inherited?.settings, ...written };
  const run = { ...applyAssignments(file, assignments), ...given };

  const decided = run.algorithm ?? inherited?.algorithm;
  const bare = await opening('algorithm', () => loadAlgorithm(String(decided ?? impliedAlgorithm(run))));
  checkKnown(run, bare);
  const dataset =
    run.dataset === undefined ? undefined : await opening('dataset', () => sources.dataset(String(run.dataset)));
  const envName = (run.env as string | undefined) ?? (await usualEnv(run, bare, dataset));
  const env = await opening('env', () => sources.env(envName, envOptionsIn(run)));
  if (decided === undefined && !gameRules(env)) checkKnown(run, ppo());
  const link = await linkTo(redis, envName, run);
  const command = await commandOptions({ ...run, env: envName }, sources);
  const collecting = link ? { remote: link.remote } : { workerTimeout: run.workerTimeout as number | undefined };
  const open = { ...entriesWhere(run, (key) => TRAIN_KEYS.includes(key)), env, dataset, from, ...collecting };

  // A part of an option, as in learningRate.from, is set on the value that the option would have had.
  const isOption = (key: string): boolean => !RUN_KEYS.includes(key) && !isEnvOption(key);
  const isSetInParts = (key: string): boolean =>
    isOption(key) && (file[key] ?? null) === null && assignments.some(({ keys }) => keys[0] === key && keys.length > 1);
  const wholes = entriesWhere(run, (key) => isOption(key) && !isSetInParts(key));
  const started = await withOptions(bare, wholes);
  if (bare.factory.listing.needsDataset && !dataset)
    refuseWithoutDataset({ ...open, algorithm: started }, run, envName);
  const isNamed = run.algorithm !== undefined;
  const chosen = chooses
    ? await interruptible((signal) =>
        isNamed
          ? withChoices({ ...open, algorithm: started }, { signal })
          : withChoices(open, { options: started.options, signal }),
      )
    : { request: { ...open, algorithm: started }, reasons: [] };
  const usual = planRun(chosen.request).options;
  const parts = entriesWhere(applyAssignments(file, assignments, usual), isSetInParts);
  const request = { ...chosen.request, algorithm: await withOptions(chosen.request.algorithm, parts) };
  planRun(request);
  const reasons = chosen.reasons.filter(({ settings }) => !settings.some(isSetInParts));
  return { ...request, ...command, envName, link, reasons, asked: { ...run, ...parts } };
}

/** What else decides a run, besides its command line and its file. */
interface Circumstances {
  /** What a sweep sets, after `--set`. */
  readonly varied?: readonly Assignment[];
  /** Whether to take over from an earlier run, and to choose, what the settings leave open. */
  readonly isNew?: boolean;
}

/**
 * Checks the settings of a run. The command line wins over the file, and the file over what is chosen, presets and
 * defaults. A mistake in the file is reported with its line.
 *
 * @param given - The settings of the arguments and the flags.
 */
export async function readRequest(
  given: Settings,
  flags: SettingFlags,
  file = fromFile(given, flags),
  { varied = [], isNew = false }: Circumstances = {},
): Promise<Request> {
  const { config: path, set = [], redis, trust } = flags;
  const line = { given: defined(given), assignments: [...set.map(parseAssignment), ...varied], redis, trust, isNew };
  checkAssignments(line.assignments, given);
  const sources = new Sources();
  const works = (settings: Settings): Promise<boolean> =>
    settle(line, settings, sources, false).then(Boolean, () => false);
  try {
    return await settle(line, file, sources, isNew);
  } catch (error) {
    // What fails only once the environment is played is no mistake in the file.
    if (error instanceof UsageError && path !== undefined && !(await works(file))) {
      const overridden = [...Object.keys(line.given), ...line.assignments.map(({ keys }) => keys.join('.'))];
      const place = await lineOfMistake(error, { path, settings: file, overridden, works });
      if (place !== undefined) error.message = `${place}: ${error.message}`;
    }
    await sources.close();
    throw error;
  }
}
