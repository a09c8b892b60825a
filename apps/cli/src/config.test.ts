import { expect, test } from '@jest/globals';
import { assigned, parseAssignment, readConfig } from './config.js';
import { sandbox } from './testing/sandbox.js';

const { write } = sandbox();
const read = (content) => readConfig(write('config.yaml', content));
const TEXT = 'steps: 100_000\nlearningRate:\n  from: 3e-4\n  to: 0\nmaxGradientNorm: null\nenv: "1e3"\n';
const SETTINGS = { steps: 100_000, learningRate: { from: 3e-4, to: 0 }, maxGradientNorm: null, env: '1e3' };

test.each([
  ['YAML', TEXT],
  ['JSON', JSON.stringify(SETTINGS, null, '\t')],
  ['a byte-order mark and CRLF', `\ufeff${TEXT.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['no-break spaces', TEXT.replaceAll(' ', '\u00a0')],
])('reads %s', (_, content) => {
  expect(read(content)).toEqual(SETTINGS);
});

test.each([
  ['', 'it is empty'],
  ['# steps: 5\n', 'it is empty'],
  ['steps: 5\nalgorithm:\n', 'algorithm has no value'],
  ['temperature: { max }', 'max has no value'],
  ['steps: 5\nsteps: 6', 'unique at line 2'],
  ['steps: 5\n---\nseed: 6', 'multiple documents'],
  ['- steps', 'settings by name'],
])('refuses %j', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('an assignment replaces one part of a setting', () => {
  const { keys, value } = parseAssignment('learningRate.to=1e-5');
  expect(assigned(SETTINGS, keys, value)).toEqual({ ...SETTINGS, learningRate: { from: 3e-4, to: 1e-5 } });
  expect(parseAssignment('hidden=[8, 8]').value).toEqual([8, 8]);
  expect(() => parseAssignment('gamma')).toThrow('KEY=VALUE');
  expect(() => parseAssignment('gamma= ')).toThrow('it is empty');
});
