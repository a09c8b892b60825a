import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import type { SweepFolder } from './folder.js';
import { runTrials, threadsEach } from './run-trial.js';
import { settingsOf, type Outcome, type SweepPlan, type Trial } from './trials.js';

/** What runs the pending trials of a sweep. It settles once nothing of them is left running on this machine. */
export type Runner = (
  folder: SweepFolder,
  record: (trial: Trial, outcome: Outcome) => void,
  signal: AbortSignal,
) => Promise<void>;

/** Each configuration's trials in batches of its size, in the order of their first trials. */
function inBatches(trials: readonly Trial[], sizes: readonly number[]): Trial[][] {
  const batches: Trial[][] = [];
  const latest = new Map<number, Trial[]>();
  for (const trial of trials) {
    const batch = latest.get(trial.configuration);
    if (batch && batch.length < sizes[trial.configuration - 1]) batch.push(trial);
    else latest.set(trial.configuration, batches[batches.push([trial]) - 1]);
  }
  return batches;
}

/**
 * Runs trials as processes of this machine.
 *
 * @param sizes - For each configuration, the most seeds that train as one batch, in one process.
 * @param jobs - How many processes run at once. By default there is about one trial for each core.
 */
export function onProcesses(plan: SweepPlan, sizes: readonly number[], jobs?: number): Runner {
  return async (folder, record, signal) => {
    const batches = inBatches(folder.pending, sizes);
    const largest = Math.max(...batches.map(({ length }) => length));
    const queue = batches.values();
    const lanes = Math.min(jobs ?? Math.ceil(availableParallelism() / largest), batches.length);
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    signal.addEventListener('abort', () => stop.abort(signal.reason));
    const work = async (): Promise<void> => {
      for (const batch of queue) {
        const runs = batch.map((trial) => {
          return { trial, settings: { ...settingsOf(plan, trial), env: plan.env }, out: folder.folderOf(trial) };
        });
        const order = { runs, threads: threadsEach(lanes) };
        await runTrials(order, ({ trial }, outcome) => record(trial, outcome), stop.signal, plan.trialTimeout);
      }
    };
    await Promise.all(Array.from({ length: lanes }, () => work().catch((error: unknown) => stop.abort(error))));
    stop.signal.throwIfAborted();
  };
}
