import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { hashCode } from './own-code.js';

const folder = mkdtempSync(join(tmpdir(), 'rl-code-'));
afterAll(() => rmSync(folder, { recursive: true }));
mkdirSync(join(folder, 'passes'));
const file = join(folder, 'passes', 'fuse.js');
const hash = () => hashCode(folder, '.js', Infinity);

test('the hash follows the content and the name of every file of code, and nothing else', () => {
  writeFileSync(file, 'one');
  const first = hash();
  writeFileSync(file, 'two');
  expect(hash()).not.toBe(first);
  writeFileSync(file, 'one');
  writeFileSync(join(folder, 'notes.txt'), '');
  expect(hash()).toBe(first);
  renameSync(file, join(folder, 'fuse.js'));
  expect(hash()).not.toBe(first);
});

test('code that changed after it may have been loaded has no hash, nor has code that cannot be read', () => {
  writeFileSync(file, 'rebuilt');
  expect(hashCode(folder, '.js', Date.now() - 60_000)).toBeUndefined();
  expect(hashCode(join(folder, 'absent'), '.js', Infinity)).toBeUndefined();
});
