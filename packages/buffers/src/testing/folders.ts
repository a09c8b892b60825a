import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from '@jest/globals';

/** Gives a new path on every call. All are removed after the file's tests. */
export function scratchPaths(): () => string {
  const root = mkdtempSync(join(tmpdir(), 'rl-buffers-'));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  let count = 0;
  return () => join(root, String(count++));
}
