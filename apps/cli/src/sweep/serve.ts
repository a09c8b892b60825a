import { mkdtempSync, rmSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { serverAt } from '@rl/distributed/internal';
import { serveTrials } from '@rl/distributed/internal/sweeps';
import { messageOf } from '@rl/tensor/internal';
import { loadRun } from '@rl/trainers/node';
import type { Settings } from '../config.js';
import { RELEASE } from '../release.js';
import { servedEnvs, servedNames, withServedModules } from '../served-envs.js';
import { readAssignment, writeReport, type Assignment } from './messages.js';
import { runTrials, threadsEach } from './run-trial.js';
import type { Failure, Outcome } from './trials.js';

interface Service {
  readonly url: string;
  /** The modules and ids on the worker's command line. */
  readonly named: readonly string[];
  readonly jobs: number;
  readonly signal: AbortSignal;
}

/** It names the machine, since that may be what is wrong. */
const failure = (outcome: Omit<Failure, 'status'>): unknown =>
  writeReport({ outcome: { ...outcome, status: 'failed', message: `On ${hostname()}: ${outcome.message}` } });

/** The part of `rl worker` that runs the trials of sweeps, each in a process and a temporary folder of its own. */
export async function serveSweeps({ url, named, jobs, signal }: Service): Promise<void> {
  const ownNames = await servedNames(named);
  async function run(envName: string, sent: unknown, stop: AbortSignal): Promise<unknown> {
    let assignment: Assignment;
    let settings: Settings;
    try {
      assignment = readAssignment(sent);
      settings = withServedModules(assignment.settings, ownNames.get(envName)!, ownNames);
    } catch (error) {
      return failure({ message: messageOf(error) });
    }
    const scratch = mkdtempSync(join(tmpdir(), 'rl-trial-'));
    try {
      const out = join(scratch, 'run');
      const order = { runs: [{ settings, out }], threads: threadsEach(jobs), isForeign: true };
      let outcome!: Outcome;
      await runTrials(order, (_, ended) => (outcome = ended), stop, assignment.trialTimeout);
      if (outcome.status === 'failed') return failure(outcome);
      return writeReport({ outcome, run: outcome.status === 'finished' ? loadRun(out) : undefined });
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
  const envs = servedEnvs(ownNames);
  return serveTrials({ server: serverAt(url), release: RELEASE, envs, jobs, run, signal, log: console.error });
}
