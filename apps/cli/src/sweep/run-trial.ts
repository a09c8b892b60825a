import { fork } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { withFiles } from '@rl/tensor/internal/node';
import { loadRun } from '@rl/trainers/node';
import type { Settings } from '../config.js';
import { readOutcome, type Failure, type Outcome } from './trials.js';

/** One run of a process. */
export interface Run {
  /** Those of `rl train`. */
  readonly settings: Settings;
  /** The run's folder. A run that it holds is resumed. */
  readonly out: string;
}

/** What a process is to do. */
export interface Order<R extends Run = Run> {
  /** Several train as one batch. What the process prints goes to the first one's `out` with `.log` added. */
  readonly runs: readonly R[];
  /** Unless the settings say. */
  readonly threads: number;
  /** The order came through a server. Its settings are not trusted, and the folder around `out` is temporary. */
  readonly isForeign?: boolean;
}

export type Reply = { readonly status: 'finished' } | { readonly status: 'stopped' } | Failure;

/** What a process sends when one of its runs has ended. */
export type Message = { readonly out: string; readonly reply: Reply };

const PROGRAM = new URL('./trial-process.js', import.meta.url);
const ATTEMPTS = 3;
/** How long a process that has run out of time has to write its checkpoint. */
const STOP_MS = 30_000;
const TIMED_OUT = Symbol('trialTimeout');

/** The threads that each of `jobs` processes gets. */
export const threadsEach = (jobs: number): number => Math.max(Math.floor(availableParallelism() / jobs), 1);

/** Runs one process to its end. Returns the replies by their runs' folders, and how it ended. */
async function attempt(order: Order, signal: AbortSignal): Promise<{ replies: Map<string, Reply>; end: string }> {
  const path = `${order.runs[0].out}.log`;
  const log = withFiles(`write ${path}`, () => openSync(path, 'a'));
  // In a group of its own, it hears of Ctrl-C only from here, and so only once.
  const child = fork(PROGRAM, { stdio: ['ignore', log, log, 'ipc'], detached: process.platform !== 'win32' });
  closeSync(log);
  const replies = new Map<string, Reply>();
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    child.kill('SIGTERM');
    // A trial that the user stops may take its time, since a checkpoint can be large.
    if (order.isForeign || signal.reason === TIMED_OUT)
      timer = setTimeout(() => child.kill('SIGKILL'), order.isForeign ? STOP_MS / 10 : STOP_MS);
  };
  signal.addEventListener('abort', stop);
  try {
    // A process that is gone before the order arrives shows by its end.
    child.on('message', ({ out, reply }: Message) => replies.set(out, reply)).send(order, () => {});
    const [code, killer] = await once(child, 'close');
    return { replies, end: killer ? `was killed by ${killer}` : `exited with status ${code}` };
  } finally {
    signal.removeEventListener('abort', stop);
    clearTimeout(timer);
  }
}

/**
 * Trains in another process, so that this one's event loop stays free and a crash takes only its trials with it. A
 * process that is lost is started again, from the checkpoints. If the signal comes first, this rejects with its reason.
 */
export async function runTrials<R extends Run>(
  order: Order<R>,
  record: (run: R, outcome: Outcome) => void,
  signal: AbortSignal,
  timeout?: number,
): Promise<void> {
  signal.throwIfAborted();
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const timer = timeout === undefined ? undefined : setTimeout(() => stop.abort(TIMED_OUT), 1000 * timeout);
  signal.addEventListener('abort', abort);
  try {
    const left = new Set(order.runs);
    for (let attempts = 1; left.size > 0; attempts++) {
      const { replies, end } = await attempt({ ...order, runs: [...left] }, stop.signal);
      for (const run of left) {
        const reply = replies.get(run.out);
        if (!reply || reply.status === 'stopped') continue;
        left.delete(run);
        record(run, reply.status === 'finished' ? readOutcome({ ...loadRun(run.out).summary, ...reply }) : reply);
      }
      if (left.size > 0) signal.throwIfAborted();
      if (!stop.signal.aborted && attempts < ATTEMPTS) continue;
      for (const run of left) {
        const how = replies.has(run.out) ? 'was stopped by a signal' : end;
        const message = stop.signal.aborted
          ? `It took longer than trialTimeout, ${timeout} s.`
          : `Its process was lost ${ATTEMPTS} times. The last one ${how}.`;
        record(run, { status: 'failed', message });
      }
      return;
    }
  } finally {
    signal.removeEventListener('abort', abort);
    clearTimeout(timer);
  }
}
