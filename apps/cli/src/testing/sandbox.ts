import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect } from '@jest/globals';

export const inRepository = (path: string): string => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));

/** A folder outside the checkout, in which `rl` runs as a child process. */
export function sandbox() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'rl-cli-')));
  afterAll(() => rmSync(folder, { recursive: true }));

  function write(name: string, content: string | Buffer): string {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** A string is split at its spaces. */
  function rl(command: string | string[], { node = [] as string[], env = process.env } = {}) {
    const words = typeof command === 'string' ? command.split(' ') : command;
    const bin = inRepository('apps/cli/dist/bin.js');
    return spawnSync(process.execPath, [...node, bin, ...words], { cwd: folder, env, encoding: 'utf8' });
  }

  /** The value that a command which must succeed prints with `--json`. */
  function json(command: string | string[]) {
    const { status, stdout, stderr } = rl(typeof command === 'string' ? `${command} --json` : [...command, '--json']);
    expect(status === 0 ? 'done' : stderr).toBe('done');
    return JSON.parse(stdout);
  }

  return { folder, write, rl, json };
}
