import { expect, test } from '@jest/globals';
import * as v from 'valibot';
import { CHECK, REPORT } from './reports.js';

const event = (fields: object) => ({ kind: 'event', event: fields });

test.each([
  ['nothing', null],
  ['an unknown kind', { kind: 'navigate' }],
  ['a message that is no text', { kind: 'crash', problem: { message: { length: 1 } } }],
  ['a row without steps', event({ kind: 'row', row: { recentReturn: 1 } })],
  ['a row with text', event({ kind: 'row', row: { steps: 1, recentReturn: '<b>' } })],
  ['a row with an infinity', event({ kind: 'row', row: { steps: 1, recentReturn: Infinity } })],
  ['a policy as text', event({ kind: 'policy', steps: 1, policy: 'export function createPolicy() {}' })],
])('a report of %s is refused', (_, report) => {
  expect(v.is(REPORT, report)).toBe(false);
});

test('long texts and lists are cut, and unknown fields dropped', () => {
  const errors = Array(1000).fill({ message: 'x'.repeat(5000), html: '<b>' });
  expect(v.parse(CHECK, { errors, warnings: [] }).errors).toEqual(Array(100).fill({ message: `${'x'.repeat(2000)}…` }));
});

test('a policy is copied out of its buffer', () => {
  const policy = new Uint8Array(1000).subarray(0, 4);
  expect(v.parse(REPORT, event({ kind: 'policy', steps: 1, policy })).event.policy.buffer.byteLength).toBe(4);
});
