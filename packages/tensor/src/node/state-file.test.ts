import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { encodeState, ndarray } from '../index.js';
import { readStateFile, writeStateFile } from '../node.js';

const state = { step: 3, weights: ndarray([1, 2, 3]) };
let folder: string;
let path: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'rl-state-'));
  path = join(folder, 'run.safetensors');
});
afterEach(() => rmSync(folder, { recursive: true }));

test('a file holds the bytes of encodeState, and replaces the one before', () => {
  writeStateFile(path, { old: true });
  writeStateFile(path, state);
  expect([...readFileSync(path)]).toEqual([...encodeState(state)]);
  expect(readStateFile(path)).toEqual(state);
  expect(readdirSync(folder)).toEqual(['run.safetensors']);
});

test('a write that fails leaves the old file, and no draft', () => {
  writeStateFile(path, state);
  expect(() => writeStateFile(path, { bad: undefined } as never)).toThrow('cannot hold');
  mkdirSync(join(folder, 'taken'));
  expect(() => writeStateFile(join(folder, 'taken'), state)).toThrow();
  expect(readStateFile(path)).toEqual(state);
  expect(readdirSync(folder).sort()).toEqual(['run.safetensors', 'taken']);
});

test('a missing file, a folder and a shortened file are refused by name', () => {
  expect(() => readStateFile(path)).toThrow(`Cannot open ${path}`);
  expect(() => readStateFile(folder)).toThrow(folder);
  writeStateFile(path, state);
  truncateSync(path, encodeState(state).length - 1);
  expect(() => readStateFile(path)).toThrow(`${path} is damaged`);
});
