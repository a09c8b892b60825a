import { spawn, type ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { UsageError } from '@rl/tensor';

/** A script of benchmarks/peers, in the Python that `RL_PYTHON` names. It is idle while our side is timed. */
export class Peer {
  private readonly child: ChildProcess;
  private readonly replies: AsyncIterator<string>;

  constructor(private readonly script: string) {
    const env = { ...process.env, OMP_NUM_THREADS: '1', MKL_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };
    const path = fileURLToPath(new URL(`../../peers/${script}`, import.meta.url));
    this.child = spawn(process.env.RL_PYTHON ?? 'python3', [path], { env, stdio: ['pipe', 'pipe', 'inherit'] });
    // Either failure also ends the replies, which `ask` reports.
    for (const source of [this.child, this.child.stdin!]) source.on('error', () => undefined);
    this.replies = createInterface({ input: this.child.stdout! })[Symbol.asyncIterator]();
  }

  /** As in `torchrl 0.15.0, torch 2.16.0`. */
  async versions(): Promise<string> {
    return Object.entries(await this.ask<object>({}))
      .map((entry) => entry.join(' '))
      .join(', ');
  }

  async prepare(workload: string, options: object): Promise<void> {
    await this.ask({ workload, options });
  }

  /** The prepared workload as a contestant. */
  readonly turn = (seconds: number): Promise<number> => this.ask({ seconds });

  /** Runs the prepared workload once, and gives its result. */
  once<Result>(): Promise<Result> {
    return this.ask({ once: true });
  }

  close(): void {
    this.child.stdin!.end();
  }

  private async ask<T>(request: object): Promise<T> {
    this.child.stdin!.write(`${JSON.stringify(request)}\n`);
    const reply = await this.replies.next();
    if (!reply.done) return JSON.parse(reply.value) as T;
    throw new UsageError(
      `${this.script} stopped. Set RL_PYTHON to a Python with benchmarks/peers/requirements.txt installed.`,
    );
  }
}
