import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UsageError } from '@rl/tensor';
import { messageOf, unknownName } from '@rl/tensor/internal';
import { lockFolder } from '@rl/tensor/internal/node';
import { holdsRun } from '@rl/trainers/internal/node';
import { trainCommand } from '../commands/train.js';
import { Interrupted } from '../interrupted.js';
import { isMistake } from '../mistake.js';
import { RUN_KEYS, TRAIN_KEYS } from '../settings-schema.js';
import type { Order, Reply } from './run-trial.js';

/* The program of one trial: `rl train` on an order from its parent, to which it replies. */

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

async function obey({ settings, out, threads, isForeign }: Order): Promise<Reply> {
  try {
    const refused = RUN_KEYS.find((key) => isForeign && key in settings && !PORTABLE_KEYS.includes(key));
    if (refused !== undefined) throw new UsageError(unknownName('option', refused, PORTABLE_KEYS));
    await untilFree(out);
    const flags = { json: true, threads: (settings.threads as number | undefined) ?? threads };
    await trainCommand(
      undefined,
      undefined,
      { ...flags, ...(holdsRun(out) ? { resume: out } : { out }) },
      { settings, isForeign },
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
    if (order.isForeign) rmSync(dirname(order.out), { recursive: true, force: true });
    process.exit(1);
  };
  // The parent may have died while this module was loading.
  if (process.connected) process.once('disconnect', quit);
  else quit();
  // Otherwise the channel would keep a trial waiting for a promise that never settles.
  process.channel?.unref();
  const reply = await obey(order);
  process.channel?.ref();
  // An environment may leave a timer or a socket behind.
  process.send!(reply, () => process.exit());
});
