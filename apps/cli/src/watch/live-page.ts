import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants, setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';
import type { LiveRun, Progress } from '@rl/trainers';
import { commandLine } from '../shell.js';
import { Interrupted, untilStopped } from '../interrupted.js';
import type { Greeting, Leaving, Opening, ToServer } from './messages.js';

/** After a copy of the policy, the run trains for this many times as long as one takes before it makes another. */
const TRAINING_PER_COPYING = 100;
/** A server that takes longer to leave is stuck in the game's code. */
const LEAVING_MS = 5000;

/**
 * The page of `rl train --watch`. Another process serves it and plays the game, so that neither a page nor the game's
 * drawing can hold up the run, end it, or touch the state of its modules.
 */
export class LivePage implements Disposable {
  /** Once the run has one. */
  private directory?: string;
  private isWanted = false;
  /** By `performance.now()`. */
  private nextCopyAt = 0;
  /** Of the quickest copy, since one that the system has held up says nothing of the next. */
  private copyMs = Infinity;

  private constructor(
    private readonly server: ChildProcess,
    private readonly url: string,
    private readonly ended: Promise<unknown>,
  ) {
    server.on('message', () => (this.isWanted = true));
  }

  /** Takes the port, or throws. */
  static async start(port: number | undefined): Promise<LivePage> {
    // What the game prints would break up the progress line, and the run's own copy of it prints the same.
    const server = fork(new URL('./server-process.js', import.meta.url), port === undefined ? [] : [String(port)], {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    try {
      // Before it starts its threads: on Linux each has a priority of its own.
      setPriority(server.pid!, constants.priority.PRIORITY_BELOW_NORMAL);
    } catch {
      // The run has a lower priority than that already, which the server shares.
    }
    const ended = new Promise<[]>((resolve) => server.on('exit', () => resolve([])));
    const [greeting] = (await Promise.race([once(server, 'message'), ended])) as Greeting[];
    if (greeting === undefined) throw new Error("The page's server ended as it started. Train without --watch.");
    if ('url' in greeting) return new LivePage(server, greeting.url, ended);
    server.kill();
    throw new UsageError(greeting.mistake);
  }

  /** Shows the run in a folder. */
  open(run: Opening): void {
    this.directory = run.directory;
    this.send({ open: run });
    console.error(`Watch it at ${this.url}`);
  }

  /** For `onProgress`. It costs nothing unless a page has asked for a newer policy. */
  offer({ steps }: Progress, run: LiveRun): void {
    const start = performance.now();
    if (!this.isWanted || start < this.nextCopyAt) return;
    this.isWanted = false;
    const { observation: _, action: __, ...policy } = run.policy();
    this.send({ snapshot: { steps, policy } });
    // The first is slow, and comes when the policy changes fastest.
    const isFirst = this.copyMs === Infinity;
    this.copyMs = Math.min(this.copyMs, performance.now() - start);
    if (!isFirst) this.nextCopyAt = performance.now() + TRAINING_PER_COPYING * this.copyMs;
  }

  /** After the run. A person at a terminal keeps the page, while a script goes on to its next command. */
  async finish(): Promise<void> {
    if (process.stdout.isTTY && this.server.connected) {
      console.error(`The page is still at ${this.url}\nPress Ctrl-C to stop.`);
      await untilStopped(this.ended);
      return this.leave({ tellsPage: false });
    }
    console.error(`To see the page again: ${commandLine(['watch', this.directory!])}`);
    await this.leave({ tellsPage: true });
  }

  /** In place of {@link finish}. Whoever has stopped a run is not kept waiting for the page to hear of that. */
  async fail(error: unknown): Promise<void> {
    if (this.directory === undefined) return;
    await this.leave(
      error instanceof Interrupted ? { tellsPage: false } : { tellsPage: true, failure: messageOf(error) },
    );
  }

  [Symbol.dispose](): void {
    this.server.kill('SIGKILL');
  }

  private async leave(leave: Leaving): Promise<void> {
    this.send({ leave });
    await Promise.race([this.ended, sleep(LEAVING_MS, undefined, { ref: false })]);
  }

  /** The callback takes the error if the server has gone, which is no reason to end a run. */
  private send(message: ToServer): void {
    this.server.send(message, () => {});
  }
}
