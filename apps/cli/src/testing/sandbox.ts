import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect } from '@jest/globals';
import { createSyncFn } from 'synckit';
import { V8_FLAGS } from '../../../../testing/v8-flags.mjs';

export const inRepository = (path: string): string => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));

interface Outcome {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** For a test of what a new process can do, or of what two processes agree on. */
export const OWN_PROCESS: ProcessOptions = {};

/** A command that is given these gets a process of its own. */
interface ProcessOptions {
  /** Node's own flags. */
  readonly node?: string[];
  readonly env?: NodeJS.ProcessEnv;
  /** What it reads from standard input. */
  readonly input?: string;
}

/**
 * A folder outside the checkout, in which `rl` runs in a child process. Its commands share one, since starting it takes
 * longer than most of them do. With `RL_OWN_PROCESSES=1`, each has its own.
 */
export function sandbox() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'rl-cli-')));
  let shared: ((request: object | 'stop') => Outcome) | undefined;
  afterAll(() => {
    shared?.('stop');
    rmSync(folder, { recursive: true });
  });

  function write(name: string, content: string | Buffer): string {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** A string is split at its spaces. */
  function rl(command: string | string[], options?: ProcessOptions): Outcome {
    const words = typeof command === 'string' ? command.split(' ') : command;
    if (!options && !process.env.RL_OWN_PROCESSES) {
      shared ??= createSyncFn(inRepository('apps/cli/src/testing/command-relay.mjs'));
      return shared({ words, cwd: folder, env: { ...process.env } });
    }
    const { node = [], env = process.env, input } = options ?? {};
    const bin = inRepository('apps/cli/dist/bin.js');
    return spawnSync(process.execPath, [...V8_FLAGS, ...node, bin, ...words], {
      cwd: folder,
      env,
      input,
      encoding: 'utf8',
    });
  }

  /** The value that a command which must succeed prints with `--json`. */
  function json(command: string | string[], options?: ProcessOptions) {
    const words = typeof command === 'string' ? `${command} --json` : [...command, '--json'];
    const { status, stdout, stderr } = rl(words, options);
    expect(status === 0 ? 'done' : stderr).toBe('done');
    return JSON.parse(stdout);
  }

  return { folder, write, rl, json };
}
