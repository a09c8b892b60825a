import { dirname, resolve } from 'node:path';
import type { Dataset } from '@rl/datasets';
import type { Traffic } from '@rl/distributed';
import { useRuntime, type RuntimeName } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { checkCount, checkNumber, unknownName } from '@rl/tensor/internal';
import { algorithmNamed, ALGORITHMS, planRun, train, type RunRequest } from '@rl/trainers';
import { claimRunFolder, loadRun, loadRunPlan, type RunFolder, type SavedRun } from '@rl/trainers/node';
import { assigned, defined, parseAssignment, readConfig, type Settings } from '../config.js';
import { interruptible } from '../interrupted.js';
import { isEnvId, isModulePath, labelOf, LISTED_ENVS, loadEnv } from '../load-env.js';
import { claimNewFolder } from '../new-folder.js';
import { formatCount, formatScore, report, type JsonFlag } from '../output.js';
import { drawCurve, progressLine } from '../progress.js';
import { formatTraffic, linkTo, REMOTE_KEYS, type Link } from '../remote.js';
import { CheckpointLog, planOf, settingsToResume } from '../resuming.js';

interface TrainFlags extends JsonFlag {
  readonly config?: string;
  readonly set?: readonly string[];
  readonly out?: string;
  readonly resume?: string;
  readonly checkpointSeconds?: number;
  readonly steps?: number;
  readonly seed?: number;
  readonly runtime?: string;
  readonly threads?: number;
  readonly workers?: number;
  readonly shards?: number;
  readonly dataset?: string;
  readonly redis?: string;
}

/** The settings that belong to the run and not to its algorithm. */
const RUN_KEYS = [
  'algorithm',
  'env',
  'dataset',
  'steps',
  'seed',
  'episodes',
  'runtime',
  'threads',
  'shards',
  'workers',
  'workerTimeout',
  'selfPlay',
  ...REMOTE_KEYS,
  'checkpointSeconds',
];

interface Request extends RunRequest {
  readonly dataset?: Dataset;
  readonly envName: string;
  readonly link?: Link;
  readonly runtime: RuntimeName | 'auto';
  readonly threads?: number;
  readonly checkpointSeconds?: number;
  /** Every setting that was not left to its default. */
  readonly asked: Settings;
}

const isRunKey = (key: string): boolean => RUN_KEYS.includes(key);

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

async function loadDataset(path: string): Promise<Dataset> {
  return (await import('@rl/datasets')).openDataset(path);
}

/** Arguments and flags win over `--set`, that over the file, and the file over presets and defaults. */
export async function readRequest(
  given: Settings,
  { config, set = [], redis }: TrainFlags,
  file = fromFile(config),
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
  const unknown = Object.keys(run).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    throw new UsageError(
      `${Object.hasOwn(file, unknown) ? config : '--set'}: ${unknownName(`${bare.name} option`, unknown, known)}`,
    );
  }
  const dataset = run.dataset === undefined ? undefined : await loadDataset(String(run.dataset));
  const recordedIn = LISTED_ENVS.find(({ id }) => id === dataset?.envId)?.id;
  const envName = String(run.env ?? recordedIn ?? Object.keys(presets)[0]);
  const env = await loadEnv(envName);
  const link = await linkTo(redis, envName, run);
  // A part of an option, as in learningRate.from, is set on the value that the option would have had.
  const settings = apply(file, planRun({ algorithm: bare, env, dataset, remote: link?.remote }).options);
  const options = Object.fromEntries(Object.entries(settings).filter(([key]) => !isRunKey(key)));
  const { steps, seed, episodes, workers, workerTimeout, runtime = 'auto', threads } = run as Partial<Request>;
  const algorithm = algorithmNamed(bare.name, options);
  if (threads !== undefined) checkCount('train', 'threads', threads);
  const { checkpointSeconds, selfPlay, shards } = run as Partial<Request>;
  if (checkpointSeconds !== undefined) checkNumber('train', 'checkpointSeconds', checkpointSeconds, { min: 0 });
  const kept = { checkpointSeconds, shards, asked: { ...run, ...options } };
  const collecting = link ? { workers, link, remote: link.remote } : { workers, workerTimeout };
  return {
    algorithm,
    env,
    envName,
    dataset,
    steps,
    seed,
    episodes,
    selfPlay,
    ...collecting,
    runtime,
    threads,
    ...kept,
  };
}

function describeWorkers(used: number, allowed = used): string {
  if (used === allowed) return `Collecting on ${used === 1 ? '1 worker' : `${used} workers`}.`;
  return `Collecting on ${used} of the ${allowed} workers allowed, as each takes whole environments. For more, raise envs.`;
}

function reportRun({ summary, curve }: SavedRun, directory: string, flags: JsonFlag, traffic?: Traffic): void {
  report(flags, { ...summary, traffic, out: directory }, () =>
    [
      `\n${drawCurve(curve, summary.steps)}\n`,
      `Trained in ${summary.trainSeconds.toFixed(1)} s, of which ${summary.compileSeconds.toFixed(1)} s compiling: ${formatCount(summary.updates)} updates.`,
      ...(traffic ? [formatTraffic(traffic)] : []),
      `Evaluation: ${formatScore(summary)}.`,
      `Saved in ${directory}`,
    ].join('\n'),
  );
}

/** @param settings - What stands for a config file. */
export async function trainCommand(
  algorithm: string | undefined,
  env: string | undefined,
  flags: TrainFlags,
  settings?: Settings,
): Promise<void> {
  const given = {
    algorithm,
    env,
    dataset: flags.dataset,
    steps: flags.steps,
    seed: flags.seed,
    runtime: flags.runtime,
    threads: flags.threads,
    shards: flags.shards,
    workers: flags.workers,
    checkpointSeconds: flags.checkpointSeconds,
  };
  const { resume } = flags;
  const earlier = resume === undefined ? settings : settingsToResume(resume, { algorithm, ...flags });
  if (resume !== undefined && loadRunPlan(resume).isFinished) {
    console.error('This run has finished already.');
    return reportRun(loadRun(resume), resume, flags);
  }
  const {
    envName,
    link,
    runtime: runtimeName,
    threads,
    checkpointSeconds,
    asked,
    ...request
  } = await readRequest(given, flags, earlier);
  using dataset = request.dataset;
  const config = planRun(request);
  await link?.check();
  const runtime = await useRuntime(runtimeName, { threads });
  const label = labelOf(envName);
  const claim = (directory: string): RunFolder =>
    claimRunFolder(directory, { resume: resume !== undefined, plan: planOf(directory, config, envName, asked) });
  const out = resume ?? flags.out;
  const folder = out === undefined ? claimNewFolder(`${config.algorithm}-${label}`, claim) : claim(out);
  const progress = progressLine();
  const { onEvent, rethrow } = new CheckpointLog(folder.directory, progress.say, config.remote);
  const checkpoints = { store: folder.checkpoints, seconds: checkpointSeconds, onEvent };
  try {
    const length = dataset
      ? `${formatCount(config.steps)} updates from ${formatCount(dataset.steps)} recorded steps`
      : `${formatCount(config.steps)} steps`;
    console.error(`Training ${config.algorithm} on ${label} for ${length}, seed ${config.seed}.`);
    console.error(`Runtime: ${runtime.name} (${runtime.description}).`);
    if ((request.shards ?? 1) > 1)
      console.error(`Learning on ${request.shards} threads, each with a shard of the batch.`);
    if (config.workers > 0) console.error(describeWorkers(config.workers, request.workers));
    link?.tellTo(progress.say);
    const agent = await interruptible((signal) =>
      train({ ...request, signal, checkpoints, onProgress: progress.update }),
    )
      .catch(rethrow)
      .finally(progress.close);
    folder.save(agent);
    reportRun(agent, folder.directory, flags, link?.traffic());
  } finally {
    folder.release();
  }
}
