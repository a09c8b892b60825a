import { join } from 'node:path';
import { useRuntime } from '@rl/runtime';
import { UsageError } from '@rl/tensor';
import { planRun, tensorEnvReason, train } from '@rl/trainers';
import { claimRunFolder, loadRun, loadRunPlan, type RunFolder } from '@rl/trainers/node';
import { readArguments } from '../arguments.js';
import type { SettingFlags } from '../config-file.js';
import type { Settings } from '../config.js';
import { envOptionsIn } from '../env-options.js';
import { interruptible } from '../interrupted.js';
import { labelOf } from '../load-env.js';
import { codeIn } from '../named-modules.js';
import { claimNewFolder } from '../new-folder.js';
import type { JsonFlag } from '../output.js';
import { evaluationLines, progressLine } from '../progress.js';
import { readRequest, type Request } from '../request.js';
import { checkConfigIsReplaceable, resolvedConfigWriter } from '../resolved-config.js';
import { checkStartable } from '../resuming.js';
import { planOf } from '../run-settings.js';
import { commandLine } from '../shell.js';
import type { Order, Run } from '../sweep/run-trial.js';
import { announceChoices, announceRun } from '../train/announce.js';
import { budgetWords, mayEndEarly, type BudgetFlags } from '../train/budget.js';
import { CheckpointLog } from '../train/checkpoint-log.js';
import { reportRun } from '../train/result.js';
import { goesOn, resumedPlan, settingsToResume } from '../train/resuming.js';
import { trustOwnRun, type TrustFlags } from '../trust.js';
import { LivePage } from '../watch/live-page.js';

interface TrainFlags extends JsonFlag, SettingFlags, TrustFlags, BudgetFlags {
  readonly out?: string;
  readonly resume?: string;
  readonly from?: string;
  readonly checkpointSeconds?: number;
  readonly seed?: number;
  readonly actions?: string;
  readonly runtime?: string;
  readonly threads?: number;
  readonly workers?: number;
  readonly shards?: number;
  readonly dataset?: string;
  readonly watch?: boolean;
  readonly port?: number;
}

/** A trial of a sweep, whose settings stand for a config file. */
interface Trial extends Pick<Run, 'settings'>, Pick<Order, 'isForeign'> {
  /** For a trial that is one of a batch. */
  readonly train?: typeof train;
}

function settingsIn(flags: TrainFlags): Settings {
  const { dataset, from, steps, minutes, until, seed, actions, runtime, threads, shards, workers } = flags;
  const computing = { runtime, threads, shards, workers, checkpointSeconds: flags.checkpointSeconds };
  return { dataset, from, steps, minutes, stopAtReturn: until, seed, actions, ...computing };
}

async function trainAndSave(asking: Request, flags: TrainFlags, trial?: Trial, page?: LivePage): Promise<void> {
  const {
    envName,
    link,
    runtime: runtimeName,
    threads,
    checkpointSeconds,
    asked,
    reasons: chosen,
    ...request
  } = asking;
  using dataset = request.dataset;
  const { resume, out = resume } = flags;
  await link?.check();
  const runtime = await useRuntime(runtimeName, { threads });
  // Only now, since a search takes a worker for each thread.
  const config = planRun(request);
  const progress = await progressLine(mayEndEarly(config));
  const onWarning = (message: string): void => progress.say(`warning: ${message}`);
  const reasons = chosen.concat(tensorEnvReason(request, config) ?? []);
  const choices = resume === undefined ? (reasons.length > 0 ? reasons : undefined) : loadRunPlan(resume).choices;
  const claim = (directory: string): RunFolder => {
    const plan = { ...planOf(directory, config, envName, asked), choices };
    const terms = { keepCheckpoint: !trial, replays: !trial, onWarning };
    if (resume !== undefined)
      return claimRunFolder(directory, { ...terms, resume: true, plan: resumedPlan(directory, plan) });
    checkConfigIsReplaceable(directory);
    return claimRunFolder(directory, { ...terms, plan });
  };
  using folder = out === undefined ? claimNewFolder(`${config.algorithm}-${labelOf(envName)}`, claim) : claim(out);
  const { directory } = folder;
  const code = [{ name: envName, options: [envOptionsIn(asked)] }, ...codeIn({ ...asked, env: envName })];
  if (!trial?.isForeign) for (const named of code) trustOwnRun(directory, named);
  announceChoices(
    reasons.map(({ message }) => message),
    join(directory, 'config.yaml'),
  );
  announceRun(config, asking, runtime);
  page?.open({ directory, envName, envOptions: envOptionsIn(asked) });
  link?.tellTo(progress.say);
  const { onEvent, rethrow } = new CheckpointLog(directory, progress.say, config.remote);
  const configFile = resolvedConfigWriter(directory, onWarning, resume === undefined ? undefined : budgetWords(flags));
  const agent = await interruptible((signal) =>
    (trial?.train ?? train)({
      ...request,
      dataset,
      signal,
      checkpoints: { store: folder.checkpoints, seconds: checkpointSeconds, onEvent },
      loggers: [configFile, folder.logger, evaluationLines(progress.say)],
      onProgress(now, run) {
        progress.update(now);
        page?.offer(now, run);
      },
    }),
  )
    .catch(rethrow)
    .finally(progress.close);
  const run = { ...agent, summary: { ...agent.summary, ...(choices && { choices }) } };
  folder.save(run);
  reportRun(run, directory, flags, link?.traffic());
}

export async function trainCommand(
  first: string | undefined,
  second: string | undefined,
  flags: TrainFlags,
  trial?: Trial,
): Promise<void> {
  const { resume, watch, port } = flags;
  if (port !== undefined && !watch) throw new UsageError('--port has no effect without --watch.');
  if (resume === undefined) checkStartable(flags);
  else if (!goesOn(resume, first, flags)) {
    if (watch) throw new UsageError(`This run has finished already. To see it, run: ${commandLine(['watch', resume])}`);
    console.error('This run has finished already. To make it longer, add --steps or --minutes.');
    return reportRun(loadRun(resume), resume, flags);
  }
  using page = watch ? await LivePage.start(port) : undefined;
  const earlier = resume === undefined ? trial?.settings : settingsToResume(resume, flags, trial?.settings);
  const given = { ...(await readArguments(first, second)), ...settingsIn(flags) };
  const request = await readRequest(given, flags, earlier, { isNew: earlier === undefined });
  try {
    await trainAndSave(request, flags, trial, page);
  } catch (error) {
    await page?.fail(error);
    throw error;
  }
  await page?.finish();
}
