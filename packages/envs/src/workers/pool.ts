import { UsageError, type State } from '@rl/tensor';
import { checkNumber, messageOf } from '@rl/tensor/internal';
import { quietly } from '../awaitable.js';
import type { ModuleExport } from '../module-export.js';
import { DEFAULT_TIMEOUT_SECONDS, TIMEOUT_RANGE } from '../option-schemas.js';
import type { Opening } from './serve.js';
import type { Listener, Report, Transport, Workers } from './transport.js';
import { unpackError, WorkerError, type PackedError } from './worker-error.js';

/** Silence is counted in ticks of a timer, so that time in which the whole process stood still does not count. */
const TICKS_PER_TIMEOUT = 8;
const LONGEST_PULSE_MS = 100;
/** How long closing waits for workers to close their environments, and then again for them to be stopped. */
const GRACE_MS = 2000;

/** Returns the option `workerTimeout`, or its default. */
export function checkTimeout(where: string, seconds: number | undefined): number {
  return checkNumber(where, 'workerTimeout', seconds ?? DEFAULT_TIMEOUT_SECONDS, TIMEOUT_RANGE);
}

interface Pending {
  readonly onValue: (value: never) => void;
  /** Without it, an error ends the pool. */
  readonly onError?: (error: Error) => void;
}

interface Member {
  /** Its unanswered requests, oldest first. */
  readonly pending: Pending[];
  silentTicks: number;
  status: 'starting' | 'running' | 'hung' | 'gone';
}

/**
 * Workers that each run a service. Every request ends in a reply, an error, an exit or a deadline; any but the first
 * stops all the workers and fails every later call. Idle workers have no deadline, and do not keep a process alive.
 */
export class WorkerPool {
  /** Settles once every worker has started. */
  readonly ready: Promise<void>;
  /** How often a worker has answered, or said that it has finished a step. */
  reports = 0;
  private readonly members: Member[];
  private readonly workers: Workers;
  private readonly watchdog: ReturnType<typeof setInterval>;
  private sleepers: (() => void)[] = [];
  private failure?: Error;
  private closing?: Promise<void>;

  /** @param setups - One for each worker. */
  constructor(
    transport: Transport,
    service: ModuleExport,
    setups: readonly unknown[],
    private readonly timeoutSeconds: number,
  ) {
    const tickMs = (1000 * timeoutSeconds) / TICKS_PER_TIMEOUT;
    this.members = setups.map(() => ({ pending: [], silentTicks: 0, status: 'starting' }));
    this.workers = transport.start(setups.length, {
      report: (worker, report) => this.receive(worker, report),
      ended: (worker, how) => this.bury(worker, how),
    });
    this.watchdog = setInterval(() => this.tick(), tickMs);
    this.watchdog.unref?.();
    try {
      this.members.forEach((member, worker) => {
        const opening: Opening = { service, setup: setups[worker], pulseMs: Math.min(tickMs, LONGEST_PULSE_MS) };
        this.post(worker, 'open', opening, () => (member.status = 'running'));
      });
    } catch (cause) {
      void this.close();
      throw new UsageError(`Only plain data can be sent to a worker: ${messageOf(cause)}`, { cause });
    }
    this.ready = quietly(this.until(() => this.members.every(({ status }) => status !== 'starting')));
  }

  /** Sends a request. Use {@link until} to wait for what its callbacks do. */
  post(
    worker: number,
    method: string,
    argument: unknown,
    onValue: Pending['onValue'],
    onError?: Pending['onError'],
  ): void {
    if (this.failure) return;
    this.workers.send(worker, [method, argument]);
    this.members[worker].pending.push({ onValue, onError });
  }

  /** Waits until replies have made a condition true. If the pool has failed, it rejects once the workers are gone. */
  async until(isMet: () => boolean): Promise<void> {
    while (!this.failure && !isMet()) if (!this.workers.poll(true)) await this.news();
    if (!this.failure) return;
    await this.closing;
    throw this.failure;
  }

  /**
   * Calls a method in every worker, and returns the results in their order.
   *
   * @param mayRefuse - An error leaves the worker as it was. It is thrown as it is, and the pool goes on.
   */
  async all<T>(method: string, argumentFor?: (worker: number) => unknown, mayRefuse = false): Promise<T[]> {
    const values = new Array<T>(this.members.length);
    let [missing, refusal]: [number, Error?] = [values.length];
    const onError = (error: Error): void => void ((refusal ??= error), missing--);
    for (let worker = 0; worker < values.length; worker++) {
      const onValue = (value: T): void => void ((values[worker] = value), missing--);
      this.post(worker, method, argumentFor?.(worker), onValue, mayRefuse ? onError : undefined);
    }
    await this.until(() => missing === 0);
    if (refusal) throw refusal;
    return values;
  }

  /** What each service's `saveState` gives. */
  saveStates(): Promise<State[]> {
    return this.all('saveState', undefined, true);
  }

  /** Calls each service's `restoreState`. If one refuses, none is left changed. */
  async restoreStates(states: readonly unknown[]): Promise<void> {
    const before = await this.saveStates();
    try {
      await this.all('restoreState', (worker) => states[worker], true);
    } catch (error) {
      await this.all('restoreState', (worker) => before[worker]);
      throw error;
    }
  }

  /** Always resolves, within a few seconds. It may be called twice. */
  close(): Promise<void> {
    this.failure ??= new UsageError('The workers have been closed.');
    return (this.closing ??= this.stop());
  }

  private async stop(): Promise<void> {
    const { members } = this;
    this.wake();
    members.forEach((_, worker) => this.workers.send(worker, ['close']));
    await this.atMost(GRACE_MS, () => members.every(({ status }) => status === 'gone' || status === 'hung'));
    this.workers.terminate();
    // A thread that is stuck inside a system call cannot be stopped.
    await this.atMost(GRACE_MS, () => members.every(({ status }) => status === 'gone'));
    clearInterval(this.watchdog);
  }

  private async atMost(milliseconds: number, isMet: () => boolean): Promise<void> {
    let isLate = false;
    const timer = setTimeout(() => ((isLate = true), this.wake()), milliseconds);
    while (!isLate && !isMet()) await this.news();
    clearTimeout(timer);
  }

  /** Resolves on the next event, and keeps the process alive until then. */
  private news(): Promise<void> {
    this.watchdog.ref?.();
    return new Promise((resume) => this.sleepers.push(resume));
  }

  private wake(): void {
    if (this.sleepers.length === 0) return;
    this.watchdog.unref?.();
    for (const resume of this.sleepers.splice(0)) resume();
  }

  private receive(worker: number, [kind, content]: Report): void {
    const member = this.members[worker];
    member.silentTicks = 0;
    this.reports++;
    if (kind === 'alive' || this.failure) return;
    const { onValue, onError } = member.pending.shift()!;
    if (kind === 'value') onValue(content as never);
    else {
      const error = unpackError(content as PackedError);
      if (onError) onError(error);
      else this.fail(worker, `failed: ${error.message}`, error);
    }
    this.wake();
  }

  private bury(worker: number, how: Parameters<Listener['ended']>[1]): void {
    this.members[worker].status = 'gone';
    if ('error' in how) this.fail(worker, `crashed: ${messageOf(how.error)}`, how.error);
    else this.fail(worker, `exited with code ${how.code}. An environment must not call process.exit().`);
    this.wake();
  }

  private tick(): void {
    this.workers.poll(false);
    this.members.forEach((member, worker) => {
      if (this.failure || member.pending.length === 0) return;
      const isStarting = member.status === 'starting';
      const limit = isStarting ? Math.max(this.timeoutSeconds, DEFAULT_TIMEOUT_SECONDS) : this.timeoutSeconds;
      if (member.silentTicks++ < (TICKS_PER_TIMEOUT * limit) / this.timeoutSeconds) return;
      member.status = 'hung';
      const what = isStarting ? 'did not start' : 'finished no step';
      this.fail(worker, `hung: it ${what} in ${limit} s. If the environment is really so slow, raise workerTimeout.`);
    });
  }

  private fail(worker: number, what: string, cause?: unknown): void {
    this.failure ??= new WorkerError(worker, this.members.length, what, cause);
    void this.close();
  }
}
