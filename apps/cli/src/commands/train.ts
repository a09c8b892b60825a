import { useRuntime } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { planRun, train } from '@rl/trainers';
import { claimRunFolder, loadRun, loadRunPlan, type RunFolder } from '@rl/trainers/node';
import { readArguments } from '../arguments.js';
import type { SettingFlags } from '../config-file.js';
import type { Settings } from '../config.js';
import { envOptionsIn, withEnvOptions } from '../env-options.js';
import { interruptible } from '../interrupted.js';
import { labelOf } from '../load-env.js';
import { codeIn, namesModule } from '../named-modules.js';
import { claimNewFolder } from '../new-folder.js';
import { formatCount, type JsonFlag } from '../output.js';
import { evaluationLines, progressLine } from '../progress.js';
import { readRequest } from '../request.js';
import { checkConfigIsReplaceable, resolvedConfigWriter } from '../resolved-config.js';
import { CheckpointLog, checkStartable, planOf, settingsToResume } from '../resuming.js';
import { describeSettings } from '../sweep/describe.js';
import type { Order } from '../sweep/run-trial.js';
import { reportRun } from '../train/result.js';
import { checkTrusted, trustedEnv, trustOwnRun, type TrustFlags } from '../trust.js';

interface TrainFlags extends JsonFlag, SettingFlags, TrustFlags {
  readonly out?: string;
  readonly resume?: string;
  readonly checkpointSeconds?: number;
  readonly steps?: number;
  readonly seed?: number;
  readonly actions?: string;
  readonly runtime?: string;
  readonly threads?: number;
  readonly workers?: number;
  readonly shards?: number;
  readonly dataset?: string;
}

function describeWorkers(used: number, allowed = used): string {
  if (used === allowed) return `Collecting on ${used === 1 ? '1 worker' : `${used} workers`}.`;
  return `Collecting on ${used} of the ${allowed} workers allowed, as each takes whole environments. For more, raise envs.`;
}

/** The settings to go on with, once it is known that the user has chosen the code in them. */
function trusted(directory: string, stored: Settings, flags: TrustFlags, trial?: Pick<Order, 'settings'>): Settings {
  if (trial) {
    // The sweep's code is what was checked, whatever the folder of its trial says.
    const isCode = ([key, value]: [string, unknown]): boolean =>
      ['algorithm', 'env', 'evaluation'].includes(key) || namesModule(key, value);
    const own = Object.entries(withEnvOptions(stored, envOptionsIn(trial.settings))).filter((entry) => !isCode(entry));
    return Object.fromEntries([...own, ...Object.entries(trial.settings).filter(isCode)]);
  }
  trustedEnv(directory, { name: String(stored.env), options: [envOptionsIn(stored)] }, flags);
  checkTrusted(directory, codeIn(stored), flags);
  return stored;
}

/** @param trial - For a trial of a sweep, whose settings stand for a config file. */
export async function trainCommand(
  first: string | undefined,
  second: string | undefined,
  flags: TrainFlags,
  trial?: Pick<Order, 'settings' | 'isForeign'>,
): Promise<void> {
  const given = {
    dataset: flags.dataset,
    steps: flags.steps,
    seed: flags.seed,
    actions: flags.actions,
    runtime: flags.runtime,
    threads: flags.threads,
    shards: flags.shards,
    workers: flags.workers,
    checkpointSeconds: flags.checkpointSeconds,
  };
  const { resume } = flags;
  if (resume === undefined) checkStartable(flags);
  let earlier = trial?.settings;
  if (resume !== undefined) {
    const stored = settingsToResume(resume, { algorithm: first, ...flags });
    if (loadRunPlan(resume).isFinished) {
      if (flags.actions !== undefined)
        throw new UsageError(
          `The run in ${resume} has finished, and has saved only one policy. Train again with --actions.`,
        );
      console.error('This run has finished already.');
      return reportRun(loadRun(resume), resume, flags);
    }
    earlier = trusted(resume, stored, flags, trial);
  }
  const {
    envName,
    link,
    runtime: runtimeName,
    threads,
    checkpointSeconds,
    asked,
    ...request
  } = await readRequest({ ...(await readArguments(first, second)), ...given }, flags, earlier);
  using dataset = request.dataset;
  const config = planRun(request);
  await link?.check();
  const runtime = await useRuntime(runtimeName, { threads });
  const [label, envOptions] = [labelOf(envName), envOptionsIn(asked)];
  const progress = progressLine();
  const onWarning = (message: string): void => progress.say(`warning: ${message}`);
  const claim = (directory: string): RunFolder => {
    if (resume === undefined) checkConfigIsReplaceable(directory);
    return claimRunFolder(directory, {
      resume: resume !== undefined,
      plan: planOf(directory, config, envName, asked),
      onWarning,
    });
  };
  const out = resume ?? flags.out;
  const folder = out === undefined ? claimNewFolder(`${config.algorithm}-${label}`, claim) : claim(out);
  const { onEvent, rethrow } = new CheckpointLog(folder.directory, progress.say, config.remote);
  const checkpoints = { store: folder.checkpoints, seconds: checkpointSeconds, onEvent };
  try {
    const code = [{ name: envName, options: [envOptions] }, ...codeIn({ ...asked, env: envName })];
    if (!trial?.isForeign) for (const named of code) trustOwnRun(folder.directory, named);
    const length = dataset
      ? `${formatCount(config.steps)} updates from ${formatCount(dataset.steps)} recorded steps`
      : `${formatCount(config.steps)} steps`;
    const variant = Object.keys(envOptions).length === 0 ? '' : ` with ${describeSettings(envOptions)}`;
    console.error(`Training ${config.algorithm} on ${label}${variant} for ${length}, seed ${config.seed}.`);
    console.error(`Runtime: ${runtime.name} (${runtime.description}).`);
    if ((request.shards ?? 1) > 1)
      console.error(`Learning on ${request.shards} threads, each with a shard of the batch.`);
    if (config.workers > 0) console.error(describeWorkers(config.workers, request.workers));
    link?.tellTo(progress.say);
    const agent = await interruptible((signal) =>
      train({
        ...request,
        signal,
        checkpoints,
        loggers: [resolvedConfigWriter(folder.directory, onWarning), folder.logger, evaluationLines(progress.say)],
        onProgress: progress.update,
      }),
    )
      .catch(rethrow)
      .finally(progress.close);
    folder.save(agent);
    reportRun(agent, folder.directory, flags, link?.traffic());
  } finally {
    folder.close();
  }
}
