// Times `rl train` with and without --watch, in turns, while a client keeps the agent playing:
// pnpm bench:watch [--run "ppo CartPole-v1"] [--seconds N] [--rounds N] [--threads N] [--chromium]
// The client makes the page's calls at the page's pace. With --chromium it is the page itself, whose painting then
// shares the processor with the run too.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { checkCount, checkNumber } from '@rl/tensor/internal';
import { launchChromium, visit, type Visit } from './browser/chromium.js';
import { median } from './median.js';

const COMMAND = fileURLToPath(new URL('../../apps/cli/dist/bin.js', import.meta.url));
const POLL_MS = 1000;

/** Watches until the signal comes. Returns how many stretches of play it was sent. */
type Client = (url: string, signal: AbortSignal) => Promise<number>;

interface Stretch {
  readonly episode: number;
  readonly stepsPerSecond: number;
  readonly steps: readonly unknown[];
  readonly isLast: boolean;
}

interface Timed {
  readonly trainSeconds: number;
  readonly compileSeconds: number;
  readonly steps: number;
  readonly weightsSha256: string;
  /** From the command's start to its result. */
  readonly seconds: number;
  readonly stretches: number;
}

const callingClient: Client = async (url, signal) => {
  const call = async <T>(path: string, request: object): Promise<T> => {
    const headers = { Origin: new URL(url).origin };
    const response = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(request), signal });
    if (!response.ok) throw new Error(await response.text());
    return response.json() as Promise<T>;
  };
  let stretches = 0;
  const poll = async (): Promise<never> => {
    for (let version: string | undefined; ; await sleep(POLL_MS, undefined, { signal }))
      ({ version } = await call<{ version: string }>('run', { version }));
  };
  const play = async (): Promise<never> => {
    for (let episode: number | undefined; ;) {
      const stretch = await call<Stretch>('steps', { episode });
      episode = stretch.isLast ? undefined : stretch.episode;
      stretches++;
      await sleep((1000 * stretch.steps.length) / stretch.stepsPerSecond, undefined, { signal });
    }
  };
  await Promise.all([poll(), play()]).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  return stretches;
};

/** The tab is there for both runs of a pair, and only the watched one pays for loading the page into it. */
function pageClient({ page }: Visit): Client {
  let stretches = 0;
  page.on('response', (response) => void (response.ok() && response.url().endsWith('/steps') && stretches++));
  return async (url, signal) => {
    stretches = 0;
    await page.goto(url);
    if (!signal.aborted) await once(signal, 'abort');
    await page.goto('about:blank');
    return stretches;
  };
}

async function time(words: readonly string[], client?: Client): Promise<Timed> {
  const folder = mkdtempSync(join(tmpdir(), 'rl-bench-'));
  const flags = ['--set', 'episodes=1', '--json', '--out', folder, ...(client ? ['--watch', '--port', '0'] : [])];
  const start = performance.now();
  const child = spawn(process.execPath, [COMMAND, 'train', ...words, ...flags]);
  const over = new AbortController();
  const said: string[] = [];
  let watching: Promise<number> | undefined;
  let result: Omit<Timed, 'stretches'> | undefined;
  createInterface(child.stderr).on('line', (line) => {
    said.push(line);
    const url = /^Watch it at (\S+)/.exec(line)?.[1];
    if (url) watching = client?.(url, over.signal);
  });
  createInterface(child.stdout).on('line', (line) => {
    result = { ...JSON.parse(line), seconds: (performance.now() - start) / 1000 };
    over.abort();
  });
  await once(child, 'close');
  over.abort();
  rmSync(folder, { recursive: true, force: true });
  if (!result) throw new Error(said.join('\n'));
  return { ...result, stretches: (await watching) ?? 0 };
}

const { values } = parseArgs({
  options: {
    run: { type: 'string', default: 'Muncher-v0' },
    seconds: { type: 'string', default: '30' },
    rounds: { type: 'string', default: '4' },
    threads: { type: 'string', default: String(availableParallelism()) },
    chromium: { type: 'boolean', default: false },
  },
});
const seconds = checkNumber('bench:watch', '--seconds', Number(values.seconds), { min: 1 });
const rounds = checkCount('bench:watch', '--rounds', Number(values.rounds));
const run = [...values.run.split(' '), '--threads', values.threads];

// This run shows the pace, and fills the compiler's cache.
const pace = await time([...run, '--minutes', String(seconds / 5 / 60)]);
const steps = Math.ceil((seconds * pace.steps) / (pace.trainSeconds - pace.compileSeconds));
const words = [...run, '--steps', String(steps)];
console.log(`${cpus()[0]?.model.trim()}, ${availableParallelism()} cores: rl train ${words.join(' ')}`);

const browser = values.chromium ? await launchChromium() : undefined;
const client = browser ? pageClient(await visit(browser, 'about:blank')) : callingClient;
const pairs: Record<'alone' | 'watched', Timed>[] = [];
try {
  for (let round = 0; round < rounds; round++) {
    // Each goes first in turn, so that a drift of the machine's speed favours neither.
    const first = round % 2 === 0 ? await time(words) : undefined;
    const watched = await time(words, client);
    const alone = first ?? (await time(words));
    if (watched.weightsSha256 !== alone.weightsSha256) throw new Error('--watch has changed the weights.');
    if (watched.stretches === 0) throw new Error('The client was sent no play. Give more --seconds.');
    pairs.push({ alone, watched });
    const [without, within] = [alone, watched].map(({ trainSeconds }) => trainSeconds.toFixed(2));
    console.log(`${without} s alone, ${within} s watched, with ${watched.stretches} stretches of play shown`);
  }
} finally {
  await browser?.close();
}
const slowdown = (key: 'trainSeconds' | 'seconds'): string =>
  `${(100 * (median(pairs.map(({ alone, watched }) => watched[key] / alone[key])) - 1)).toFixed(1)}%`;
console.log(`Median slowdown: ${slowdown('trainSeconds')} of training, ${slowdown('seconds')} of the whole command.`);
