// Usage: node apps/bench/dist/buffer-memory.js [FOLDER]
// Linux only. It fills 5 GB in a new folder under FOLDER, which must be on a disk, and removes it afterwards.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { inList, inMemory, keepBest, prioritized, replayBuffer, slices, type ReplayBufferOptions } from '@rl/buffers';
import { onDisk } from '@rl/buffers/node';
import { ndarray, Rng, TensorDict, zeros, type Fields } from '@rl/tensor';

interface Setup {
  readonly rows: number;
  /** The bytes of one frame. An observation is a stack of four. */
  readonly frame: number;
  /** Whether the raw bytes count one frame a row, or all eight. */
  readonly storesFramesOnce?: boolean;
  parts(capacity: number, path: string): Omit<ReplayBufferOptions<TensorDict>, 'rng'>;
}

const STACK = 4;
const EPISODE_LENGTH = 200;
/** `score`, `episodeId` and `stepCount`. */
const OTHER_BYTES = 24;
const mostBookkeeping = { sampler: slices({ length: 8, starts: prioritized() }), writer: keepBest({ key: 'score' }) };

const SETUPS: Record<string, Setup> = {
  'memory, uniform': { rows: 2e6, frame: 4, parts: (capacity) => ({ storage: inMemory({ capacity }) }) },
  'memory, prioritized': {
    rows: 2e6,
    frame: 4,
    parts: (capacity) => ({ storage: inMemory({ capacity }), sampler: prioritized() }),
  },
  'memory, prioritized slices, keepBest': {
    rows: 2e6,
    frame: 4,
    parts: (capacity) => ({ storage: inMemory({ capacity }), ...mostBookkeeping }),
  },
  'list of records, uniform': {
    rows: 2e6,
    frame: 4,
    parts: (capacity) => ({ storage: inList({ capacity, stack: true }) }),
  },
  'memory, frames once, prioritized': {
    rows: 1e5,
    frame: 84 * 84,
    storesFramesOnce: true,
    parts: (capacity) => ({ storage: inMemory({ capacity, frames: { stack: STACK } }), sampler: prioritized() }),
  },
  ...Object.fromEntries(
    (['mapped', 'positional'] as const).map((access): [string, Setup] => [
      `disk, ${access}, prioritized`,
      {
        rows: 9e4,
        frame: 84 * 84,
        parts: (capacity, path) => ({ storage: onDisk({ capacity, path, access }), sampler: prioritized() }),
      },
    ]),
  ),
};

/** The memory of this process that no file backs. */
function ownBytes(): number {
  return 1024 * Number(/RssAnon:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1]);
}

async function settledBytes(): Promise<number> {
  for (let round = 0; round < 3; round++) await setTimeout(50, globalThis.gc!());
  return ownBytes();
}

/** Returns a function that overwrites one batch with the next episode, in which every frame is different. */
function episodeSource(frame: number): () => TensorDict {
  const [observation, next] = [0, 1].map(() => zeros([EPISODE_LENGTH, STACK, frame], 'uint8'));
  const [score, episodeId, stepCount] = [0, 1, 2].map(() => ndarray(new Float64Array(EPISODE_LENGTH).map((_, t) => t)));
  const batch = new TensorDict<Fields>({ observation, next: { observation: next }, score, episodeId, stepCount }, [
    EPISODE_LENGTH,
  ]);
  let episode = 0;
  return () => {
    for (const array of [score, episodeId]) array.data.fill(episode);
    for (const [shift, { data }] of [observation, next].entries()) {
      const words = new Int32Array(data.buffer);
      for (let i = 0; i < EPISODE_LENGTH * STACK; i++) {
        words[(i * frame) / 4] = episode * 2 * EPISODE_LENGTH + Math.floor(i / STACK) + (i % STACK) + shift;
      }
    }
    episode++;
    return batch;
  };
}

async function measure(name: string, path: string): Promise<void> {
  const { rows, frame, storesFramesOnce, parts } = SETUPS[name];
  const nextEpisode = episodeSource(frame);
  nextEpisode();
  const before = await settledBytes();
  const buffer = replayBuffer({ ...parts(rows, path), batchSize: 32, rng: new Rng(0) });
  let peak = 0;
  for (let written = 0; written < 1.1 * rows; written += EPISODE_LENGTH) {
    buffer.extend(nextEpisode());
    peak = Math.max(peak, ownBytes());
  }
  for (let round = 0; round < 2000; round++) {
    buffer.sample();
    peak = Math.max(peak, ownBytes());
  }
  const grown = (await settledBytes()) - before;
  const raw = rows * (OTHER_BYTES + frame * (storesFramesOnce ? 1 : 2 * STACK));
  const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(0)} MB`;
  const overhead = grown > raw / 2 ? `, which is raw + ${((grown - raw) / buffer.size).toFixed(0)} B a row` : '';
  console.log(
    `${name}: raw ${megabytes(raw)}; the process peaked at ${megabytes(peak)}, and grew by ${megabytes(grown)}${overhead}`,
  );
  buffer.close();
}

const { values, positionals } = parseArgs({ options: { setup: { type: 'string' } }, allowPositionals: true });
const [parent = tmpdir()] = positionals;
if (values.setup) {
  const folder = mkdtempSync(join(parent, 'rl-bench-'));
  await measure(values.setup, folder).finally(() => rmSync(folder, { recursive: true }));
} else {
  // Each gets a process of its own, so that none inherits memory that another has freed.
  for (const name of Object.keys(SETUPS)) {
    execFileSync(process.execPath, ['--expose-gc', process.argv[1], '--setup', name, parent], { stdio: 'inherit' });
  }
}
