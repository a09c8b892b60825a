import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { UsageError } from '@rl/tensor';
import type { Baselines } from './play.js';
import type { GameResult, RunRequest } from './results.js';
import type { Task } from './tasks.js';

const RL = fileURLToPath(new URL('../../../cli/dist/bin.js', import.meta.url));
const PLAY_EXPORT = fileURLToPath(new URL('play-export.js', import.meta.url));
const PEAK_MEMORY = new URL('peak-memory.js', import.meta.url).href;

/** What is read of the output of `rl train --json`. */
type Trained = Pick<GameResult, 'steps' | 'choices'> & { readonly returnMean: number; readonly ending?: string };

/** Runs Node, and gives the JSON value that it prints last. */
async function node<T>(words: readonly string[], env = process.env): Promise<{ value: T; seconds: number }> {
  const start = performance.now();
  try {
    const { stdout } = await promisify(execFile)(process.execPath, words, { env, maxBuffer: Infinity });
    const seconds = (performance.now() - start) / 1000;
    return { value: JSON.parse(stdout.trimEnd().split('\n').at(-1)!) as T, seconds };
  } catch (cause) {
    const { code, stderr } = cause as { code?: number; stderr: string };
    throw code === 2 ? new UsageError(stderr.trim(), { cause }) : cause;
  }
}

/** Trains as a user does, in a new folder within `parent`, and scores the exported policy. */
export async function trainAndScore(
  task: Task,
  request: RunRequest,
  baselines: Baselines,
  parent: string,
): Promise<GameResult> {
  const { seed, algorithm, flags, episodes } = request;
  const folder = mkdtempSync(join(parent, `${task.label}-${seed}-`));
  const run = join(folder, 'run');
  const policy = join(folder, 'policy.mjs');
  const peakFile = join(folder, 'peak-memory.txt');

  const train = ['train', ...(algorithm === null ? [] : [algorithm]), ...task.words, ...flags, '--seed', String(seed)];
  const trained = await node<Trained>(['--import', PEAK_MEMORY, RL, ...train, '--out', run, '--json'], {
    ...process.env,
    RL_PEAK_MEMORY: peakFile,
  });
  await node([RL, 'export', run, '--format', 'js', '--output', policy, '--json']);
  const played = await node<number>([PLAY_EXPORT, task.name, policy, String(episodes)]);

  const { config } = JSON.parse(readFileSync(join(run, 'run.json'), 'utf8')) as Pick<GameResult, 'config'>;
  const { returnMean, steps, ending = 'steps', choices } = trained.value;
  return {
    request,
    score: (played.value - baselines.randomReturn) / (baselines.targetReturn - baselines.randomReturn),
    exportedReturn: played.value,
    evaluatedReturn: returnMean,
    ...baselines,
    steps,
    wallSeconds: trained.seconds,
    peakMegabytes: (Number(readFileSync(peakFile, 'utf8')) * 1024) / 1e6,
    ending,
    choices,
    config,
    playSeconds: played.seconds,
    folder,
  };
}
