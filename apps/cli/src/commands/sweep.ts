import { UsageError } from '@rl/tensor';
import { checkCount } from '@rl/tensor/internal';
import { Interrupted, interruptible } from '../interrupted.js';
import { labelOf } from '../load-env.js';
import { mapModules, movedModules } from '../named-modules.js';
import { claimNewFolder } from '../new-folder.js';
import { counted, formatReturn, report, type JsonFlag } from '../output.js';
import { checkResumable, checkStartable } from '../resuming.js';
import { commandLine } from '../shell.js';
import { batchSizes } from '../sweep/batch-sizes.js';
import { writeSweepComparison } from '../sweep/comparison.js';
import { describeSettings } from '../sweep/describe.js';
import { SweepFolder } from '../sweep/folder.js';
import { onProcesses, type Runner } from '../sweep/local.js';
import type { PlanFlags } from '../sweep/plan.js';
import { formatRanking, rank } from '../sweep/ranking.js';
import { currentSpecs } from '../sweep/specs.js';
import { codeInSweep, envOptionSets, type Outcome, type SweepPlan, type Trial } from '../sweep/trials.js';
import { announceChoices } from '../train/announce.js';
import { checkTrusted, trustedEnv, trustOwnRun, type TrustFlags } from '../trust.js';

interface SweepFlags extends PlanFlags, JsonFlag, TrustFlags {
  readonly out?: string;
  readonly resume?: string;
  readonly retry?: boolean;
  readonly jobs?: number;
  readonly batchSeeds?: number;
  readonly redis?: string;
}

/** A sweep has ended, but not all of it has worked. */
class SweepError extends Error {
  override name = 'SweepError';
}

/** What may be given with `--resume`: these say where a sweep goes on, not what it tries. */
const FREE_FLAGS = ['resume', 'env', 'module', 'trust', 'retry', 'jobs', 'batchSeeds', 'redis', 'json'];

function checkFlags(algorithm: string | undefined, flags: SweepFlags): void {
  const { resume, retry, jobs, batchSeeds, redis } = flags;
  if (jobs !== undefined) checkCount('sweep', '--jobs', jobs);
  if (jobs !== undefined && redis !== undefined)
    throw new UsageError('--jobs has no effect with --redis. Give it to each rl worker.');
  if (batchSeeds !== undefined) checkCount('sweep', '--batch-seeds', batchSeeds);
  if (batchSeeds !== undefined && redis !== undefined)
    throw new UsageError('--batch-seeds has no effect with --redis, where each trial is a job of its own.');
  if (retry && resume === undefined) throw new UsageError('--retry has no effect without --resume.');
  if (resume === undefined) checkStartable(flags);
  else checkResumable('sweep', { algorithm, ...flags }, FREE_FLAGS);
}

/** The plan to go on with, once it is known that the user has chosen its code, and that its environment is as it was. */
async function planToResume({ directory, plan: stored }: SweepFolder, flags: TrustFlags): Promise<SweepPlan> {
  const env = trustedEnv(directory, { name: stored.env, options: envOptionSets(stored) }, flags);
  const move = movedModules(
    stored.configurations.map(({ settings }) => settings),
    flags.module,
  );
  const configurations = stored.configurations.map((entry) => ({
    ...entry,
    settings: mapModules(entry.settings, move),
  }));
  const plan = { ...stored, env, configurations };
  checkTrusted(directory, codeInSweep(plan), flags);
  const now = await currentSpecs(plan);
  if (now === plan.specs) return plan;
  throw new UsageError(`The sweep began with ${plan.specs}, but ${env} now has ${now}. Start a new one.`);
}

async function runnerFor(plan: SweepPlan, { redis, jobs, batchSeeds }: SweepFlags): Promise<Runner> {
  if (redis !== undefined) return (await import('../sweep/remote.js')).onWorkers(redis, plan);
  return onProcesses(plan, await batchSizes(plan, batchSeeds), jobs);
}

async function runPending(
  folder: SweepFolder,
  plan: SweepPlan,
  runner: Runner,
  modules: readonly string[] = [],
): Promise<void> {
  const { directory, trials } = folder;
  trustOwnRun(directory, { name: plan.env, options: envOptionSets(plan) });
  for (const code of codeInSweep(plan)) trustOwnRun(directory, code);
  let done = folder.results.length;
  const size = `${counted(plan.configurations.length, 'configuration')} × ${counted(plan.seeds.length, 'seed')}`;
  console.error(`Sweeping ${size} on ${labelOf(plan.env)}: ${counted(trials.length - done, 'trial')} to run.`);
  const record = (trial: Trial, outcome: Outcome): void => {
    folder.record(trial, outcome);
    const settings = describeSettings({ ...plan.configurations[trial.configuration - 1].varied, seed: trial.seed });
    const how =
      outcome.status === 'finished'
        ? `return ${formatReturn(outcome.returnMean)}`
        : `${outcome.status}. ${outcome.message}`;
    console.error(`${++done}/${trials.length}  ${settings}: ${how}`);
  };
  try {
    await interruptible((signal) => runner(folder, record, signal));
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    const moved = plan.env === folder.plan.env ? [] : ['--env', plan.env];
    moved.push(...modules.flatMap((path) => ['--module', path]));
    const recorded = `${done} of ${counted(trials.length, 'trial')} are recorded`;
    throw new Interrupted(
      error.signal,
      `${recorded}. Go on with: ${commandLine(['sweep', '--resume', directory, ...moved])}`,
    );
  }
}

function conclude(folder: SweepFolder, flags: JsonFlag): void {
  const { directory, plan, results } = folder;
  const ranking = rank(plan, results);
  const files = writeSweepComparison(folder, ranking);
  const plotted = files.length > 0 ? `, with a plot in ${files[0]}` : '';
  report(
    flags,
    { ranking, trials: results, out: directory, files },
    () => `\n${formatRanking(ranking, results)}\n\nSaved in ${directory}${plotted}`,
  );
  const failed = results.filter(({ status }) => status === 'failed');
  if (failed.length > 0) {
    const retry = commandLine(['sweep', '--resume', directory, '--retry']);
    const message = `${counted(failed.length, 'trial')} failed. To run those again: ${retry}`;
    throw failed.every((result) => 'isMistake' in result) ? new UsageError(message) : new SweepError(message);
  }
  if (ranking[0].finished === 0) throw new SweepError('Every trial diverged.');
}

export async function sweepCommand(
  algorithm: string | undefined,
  env: string | undefined,
  flags: SweepFlags,
): Promise<void> {
  checkFlags(algorithm, flags);
  const { resume, out } = flags;
  if (resume !== undefined) {
    using folder = new SweepFolder(resume, flags.retry);
    if (folder.pending.length > 0) {
      const plan = await planToResume(folder, flags);
      await runPending(folder, plan, await runnerFor(plan, flags), flags.module);
    }
    return conclude(folder, flags);
  }
  const { planSweep } = await import('../sweep/plan.js');
  const plan = await planSweep(algorithm, env, flags, (reasons) => announceChoices(reasons, 'sweep.json'));
  // Before the folder, so that a server which cannot be reached leaves none.
  const runner = await runnerFor(plan, flags);
  const create = (directory: string): SweepFolder => SweepFolder.create(directory, plan);
  using folder = out === undefined ? claimNewFolder(`sweep-${labelOf(plan.env)}`, create) : create(out);
  await runPending(folder, plan, runner);
  conclude(folder, flags);
}
