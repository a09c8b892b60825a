import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { loadRun, type SavedRun } from '@rl/trainers/node';
import type { Task } from './tasks.js';

const RL = fileURLToPath(new URL('../../../apps/cli/dist/bin.js', import.meta.url));

/** Runs the command in a process of its own. */
export const rl = (...words: string[]): Promise<unknown> => promisify(execFile)(process.execPath, [RL, ...words]);

/** Makes a folder unless it exists. It appears whole or not at all, so an interrupted command can be run again. */
export async function once(directory: string, make: (into: string) => Promise<unknown>): Promise<string> {
  if (existsSync(directory)) return directory;
  const partial = `${directory}.partial`;
  rmSync(partial, { recursive: true, force: true });
  await make(partial);
  renameSync(partial, directory);
  return directory;
}

/** The run of `rl train ALGORITHM ENV --seed N`, from `root` if it has been made before. */
export async function runOf(root: string, task: Task, seed: number, dataset?: string): Promise<SavedRun> {
  const { algorithm, env, settings } = task;
  const digest = createHash('sha256').update(settings).digest('hex').slice(0, 8);
  const flags = ['--seed', String(seed), '--threads', '1', ...(dataset ? ['--dataset', dataset] : [])];
  const train = (out: string): Promise<unknown> => rl('train', algorithm, env, ...flags, '--out', out);
  return loadRun(await once(join(root, `${algorithm}-${env.replace(':', '-')}-${digest}-${seed}`), train));
}
