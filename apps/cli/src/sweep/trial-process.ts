import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '@rl/tensor';
import { messageOf, unknownName } from '@rl/tensor/internal';
import { lockFolder } from '@rl/tensor/internal/node';
import { seedBatch, type train } from '@rl/trainers';
import { holdsRun } from '@rl/trainers/internal/node';
import { trainCommand } from '../commands/train.js';
import { Interrupted } from '../interrupted.js';
import { isMistake } from '../mistake.js';
import { RUN_KEYS, TRAIN_KEYS } from '../settings-schema.js';
import type { Message, Order, Reply, Run } from './run-trial.js';

/* The program of a trial, or of a batch of them: `rl train` on an order from its parent, to which it replies. */

/** The settings of a run that a worker takes from a server, beside the algorithm's options. Its modules are its own by now. */
const PORTABLE_KEYS = [
  ...['algorithm', 'env', ...TRAIN_KEYS],
  ...['runtime', 'threads', 'workerTimeout', 'checkpointSeconds', 'logEvery', 'evaluation'],
];
const LOCK_WAIT_SECONDS = 60;

/** The trial of a sweep that was killed may take a moment to notice. */
async function untilFree(out: string): Promise<void> {
  for (let second = 0; second < LOCK_WAIT_SECONDS && existsSync(out); second++) {
    try {
      return lockFolder(out).release();
    } catch {
      await sleep(1000);
    }
  }
}

/** `train` for the runs of one batch. A signal reaches only one of them, which stops the others. */
function batchTrainer(): typeof train {
  const batch = seedBatch();
  const stop = new AbortController();
  // Each run listens for signals.
  process.setMaxListeners(0);
  return ({ signal, ...options }) => {
    signal?.addEventListener('abort', () => stop.abort(signal.reason));
    return batch.train({ ...options, signal: stop.signal });
  };
}

async function obey({ settings, out }: Run, { threads, isForeign }: Order, trainer?: typeof train): Promise<Reply> {
  try {
    const refused = RUN_KEYS.find((key) => isForeign && key in settings && !PORTABLE_KEYS.includes(key));
    if (refused !== undefined) throw new UsageError(unknownName('option', refused, PORTABLE_KEYS));
    await untilFree(out);
    const flags = { json: true, threads: (settings.threads as number | undefined) ?? threads };
    await trainCommand(
      undefined,
      undefined,
      { ...flags, ...(holdsRun(out) ? { resume: out } : { out }) },
      { settings, isForeign, train: trainer },
    );
    return { status: 'finished' };
  } catch (error) {
    console.error(error);
    if (error instanceof Interrupted) return { status: 'stopped' };
    const status = (error as Error)?.name === 'GuardError' ? 'diverged' : 'failed';
    return { status, message: messageOf(error), ...(isMistake(error) && { isMistake: true }) };
  }
}

process.once('message', async (order: Order) => {
  const quit = (): void => {
    if (order.isForeign) rmSync(dirname(order.runs[0].out), { recursive: true, force: true });
    process.exit(1);
  };
  // The parent may have died while this module was loading.
  if (process.connected) process.once('disconnect', quit);
  else quit();
  // Otherwise the channel would keep a trial waiting for a promise that never settles.
  process.channel?.unref();
  const trainer = order.runs.length > 1 ? batchTrainer() : undefined;
  const send = (message: Message): Promise<unknown> => new Promise((sent) => process.send!(message, sent));
  await Promise.all(order.runs.map(async (run) => send({ out: run.out, reply: await obey(run, order, trainer) })));
  // An environment may leave a timer or a socket behind.
  process.exit();
});
