import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { OwnRun, Settings } from './row.js';

const RL = fileURLToPath(new URL('../../cli/dist/bin.js', import.meta.url));

/** Lends `use` an empty folder. */
export function inScratchFolder<T>(use: (folder: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), 'rl-bench-'));
  try {
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Runs `rl train` with these words in a fresh process, so its time includes tracing. */
export function trainInProcess(
  words: readonly string[],
  seed: number,
  { compiled: runtime, threads }: Settings,
  nodeFlags: readonly string[] = [],
): OwnRun {
  return inScratchFolder((out) => {
    const flags = Object.entries({ runtime, seed, threads, out }).map(([flag, value]) => `--${flag}=${value}`);
    const command = [...nodeFlags, RL, 'train', ...words, ...flags, '--json'];
    return JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8', stdio: 'pipe' })) as OwnRun;
  });
}
