import { spawn, type ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { UsageError } from '@rl/tensor';

/** Those that run on each device. */
export const PEERS_ON = {
  cpu: ['torchrl', 'rltools', 'pufferlib', 'rejax', 'sb3', 'sbx', 'tianshou', 'numpy'],
  cuda: ['torch'],
} as const;
export const PEERS = [...PEERS_ON.cpu, ...PEERS_ON.cuda] as const;
export type PeerName = (typeof PEERS)[number];
/** Those of `pnpm bench:search`. */
export const SEARCH_PEERS = ['mctx', 'openspiel'] as const;
export type SearchPeerName = (typeof SEARCH_PEERS)[number];

const inPeers = (path: string): string => fileURLToPath(new URL(`../../../benchmarks/peers/${path}`, import.meta.url));

/** The Python that `RL_PYTHON` names, or else the one that `pnpm bench:peers` set up. */
export function python(): string {
  return process.env.RL_PYTHON ?? [inPeers('.venv/bin/python')].find(existsSync) ?? 'python3';
}

function environmentFor(threads: number): NodeJS.ProcessEnv {
  const limits = ['OMP_NUM_THREADS', 'MKL_NUM_THREADS', 'OPENBLAS_NUM_THREADS', 'NPROC'];
  return {
    TORCHINDUCTOR_CACHE_DIR: inPeers('.cache'),
    ...process.env,
    ...Object.fromEntries(limits.map((name) => [name, String(threads)])),
    JAX_PLATFORMS: 'cpu',
  };
}

/** A workload that a peer has set up. */
export interface Prepared {
  turn(seconds: number): Promise<number>;
  /** Runs it once, and gives its result. */
  once<Result>(): Promise<Result>;
  /** For a training run: makes it with this seed. */
  train<Result>(seed: number): Promise<Result>;
}

/** A script of benchmarks/peers, which speaks the protocol of serve.py. It is idle while another side is timed. */
export class Peer {
  private running?: { readonly child: ChildProcess; readonly replies: AsyncIterator<string>; errors: string };
  private readonly slots = new Map<string, number>();
  private nextSlot = 0;

  constructor(
    private readonly name: PeerName | SearchPeerName,
    private threads: number,
  ) {}

  /** As in `torchrl 0.15.0, torch 2.16.0`. A peer that is not installed is a `UsageError`. */
  async versions(): Promise<string> {
    const versions = await this.ask<object>({}).catch((cause: Error) => {
      const fix = 'Install the peers with "pnpm bench:peers", or set RL_PYTHON to a Python that has them.';
      throw new UsageError(`The peer ${this.name} cannot start: ${cause.message}. ${fix}`, { cause });
    });
    return Object.entries(versions)
      .map((entry) => entry.join(' '))
      .join(', ');
  }

  /** Sets a workload up, unless that has been done since the last `clear`. */
  async prepare(workload: string, options: object): Promise<Prepared> {
    const key = JSON.stringify([workload, options]);
    const slot = this.slots.get(key) ?? this.nextSlot++;
    if (!this.slots.has(key)) await this.ask({ workload, options, slot });
    this.slots.set(key, slot);
    return {
      turn: (seconds) => this.ask({ slot, seconds }),
      once: () => this.ask({ slot }),
      train: (seed) => this.ask({ slot, seed }),
    };
  }

  /** Libraries read their number of threads as they load, so a change starts the script again. */
  useThreads(threads: number): void {
    if (threads !== this.threads) this.close();
    this.threads = threads;
  }

  async clear(): Promise<void> {
    if (this.slots.size === 0) return;
    this.slots.clear();
    await this.ask({ clear: true });
  }

  close(): void {
    this.running?.child.stdin!.end();
    this.running = undefined;
    this.slots.clear();
  }

  private start(): NonNullable<Peer['running']> {
    const child = spawn(python(), [inPeers(`${this.name}_peer.py`)], { env: environmentFor(this.threads) });
    const running = { child, replies: createInterface({ input: child.stdout })[Symbol.asyncIterator](), errors: '' };
    const keep = (text: unknown): void => void (running.errors = `${running.errors}${text}`.slice(-2000));
    child.stderr.on('data', keep);
    // Either failure also ends the replies, which `ask` reports.
    child.on('error', keep);
    child.stdin.on('error', () => undefined);
    return running;
  }

  /** After a crash, the next request starts the script again. */
  private async ask<T>(request: object): Promise<T> {
    const running = (this.running ??= this.start());
    running.child.stdin!.write(`${JSON.stringify(request)}\n`);
    const reply = await running.replies.next();
    if (reply.done) {
      this.close();
      throw new Error(running.errors.trim().split('\n').at(-1) || 'it stopped');
    }
    const { value, error } = JSON.parse(reply.value) as { value: T; error?: string };
    if (error !== undefined) throw new Error(error);
    return value;
  }
}
