import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { connect, serverAt } from '@rl/distributed/internal';
import { dispatchTrials, type Delivery } from '@rl/distributed/internal/sweeps';
import { UsageError, type State } from '@rl/tensor';
import { replaceRun } from '@rl/trainers/internal/node';
import { DATA_KEYS } from '../data-paths.js';
import { envOptionsIn } from '../env-options.js';
import { loadEnv } from '../load-env.js';
import { codeIn } from '../named-modules.js';
import { RELEASE } from '../release.js';
import { planOf } from '../run-settings.js';
import { sharedName, withSharedModules } from '../served-envs.js';
import { trustOwnRun } from '../trust.js';
import type { SweepFolder } from './folder.js';
import type { Runner } from './local.js';
import { readReport, type Assignment, type Report } from './messages.js';
import { envOptionSets, settingsOf, type SweepPlan, type Trial } from './trials.js';

/** A copy of a sweep's folder is another sweep. */
function idOf({ id, directory }: SweepFolder): string {
  return createHash('sha256').update(id).update(realpathSync(directory)).digest('hex').slice(0, 16);
}

/** Makes the run folder that the trial would have left on this machine. All but its results come from the plan. */
function saveTrial(folder: SweepFolder, plan: SweepPlan, trial: Trial, { outcome, run }: Report): void {
  if (outcome.status !== 'finished' || !run) return;
  const [{ status, ...summary }, directory] = [outcome, folder.folderOf(trial)];
  const config = { ...plan.configurations[trial.configuration - 1].config, seed: trial.seed };
  const settings = settingsOf(plan, trial);
  replaceRun(directory, { ...planOf(directory, config, plan.env, settings), ...run, summary });
  trustOwnRun(directory, { name: plan.env, options: [envOptionsIn(settings)] });
  for (const code of codeIn({ ...settings, env: plan.env })) trustOwnRun(directory, code);
}

/**
 * Runs trials on the workers of a server, as BullMQ jobs. It fails within seconds unless the server lets it in. Later it
 * waits for a lost server, and adds again the jobs that the server has lost.
 *
 * The trials of a worker that stops go back to the queue at once, and those of one that is killed within 20 s. They start
 * again from step 0, and a trial that loses three workers, or gets three malformed results, has failed. A worker with
 * another release, other specs or no such environment leaves the sweep to others. Ctrl-C stops the sweep's trials and
 * deletes its keys. If the sweep is killed, workers start no more of its trials after 30 s.
 */
export async function onWorkers(url: string, plan: SweepPlan): Promise<Runner> {
  const file = DATA_KEYS.find((key) => plan.configurations.some(({ settings }) => key in settings));
  if (file !== undefined)
    throw new UsageError(`A worker opens no file that a server names, so a sweep with --${file} cannot use --redis.`);
  const server = serverAt(url);
  (await connect(server)).disconnect();
  // A worker shows with the first configuration that it has the same environment.
  const envOptions = envOptionSets(plan)[0] as State;
  const terms = {
    release: RELEASE,
    envName: sharedName(plan.env),
    envOptions,
    env: await loadEnv(plan.env, envOptions),
  };
  return async (folder, record, signal) => {
    const pending = new Map(folder.pending.map((trial) => [trial.name, trial]));
    const assignmentOf = (trial: Trial): Assignment => ({
      settings: withSharedModules(settingsOf(plan, trial)),
      trialTimeout: plan.trialTimeout,
    });
    console.error(`The trials run on the workers of ${server.label}.`);
    const dropped = await dispatchTrials({
      ...{ ...terms, server, signal, id: idOf(folder), read: readReport, log: console.error },
      trials: new Map([...pending].map(([name, trial]) => [name, assignmentOf(trial)])),
      record(name, delivery: Delivery<Report>) {
        const trial = pending.get(name)!;
        if ('lost' in delivery) return record(trial, { status: 'failed', message: delivery.lost });
        saveTrial(folder, plan, trial, delivery.result);
        record(trial, delivery.result.outcome);
      },
    });
    if (dropped > 0) console.error(`Malformed or oversized results that were dropped: ${dropped}.`);
  };
}
