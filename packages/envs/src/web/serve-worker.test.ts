import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { useWebWorkers } from '../index.js';
import { OWN, serveWorker } from './serve-worker.js';

const SOURCE = new URL('..', import.meta.url);
const NAMING = /import\.meta\.url, (?:export: )?'(\w+)'|const name = '(\w+)'/gi;

test('a Web Worker has every export that a source of this package names', () => {
  const files = readdirSync(SOURCE, { recursive: true }).filter((file) => /(?<!\.test)\.ts$/.test(file));
  const texts = files.map((file) => readFileSync(new URL(file, SOURCE), 'utf8'));
  const code = texts
    .filter((text) => text.includes('import.meta.url'))
    .map((text) => text.replace(/\/\*[^]*?\*\//g, ''));
  const names = [...code.join().matchAll(NAMING)].map(([, direct, constant]) => direct ?? constant);
  expect(names).toEqual(expect.arrayContaining(['reopenBuiltIn', 'frameSkip', 'frameStack']));
  // One error message shows users a source of their own, with a default export.
  expect(names.filter((name) => name !== 'default' && !OWN.some((module) => name in module))).toEqual([]);
});

test('Node refuses both ends of a Web Worker', () => {
  expect(() => serveWorker()).toThrow("call it in a Web Worker's script");
  expect(() => useWebWorkers(() => undefined)).toThrow('In Node, workers start by themselves');
});
