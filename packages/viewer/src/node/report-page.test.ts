import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { packReplay, unpackReplay } from './report-page.js';

const replayOf = (length, callsAt) => ({
  stepsPerSecond: 5,
  return: length,
  steps: Array.from({ length }, (_, step) => ({
    step,
    return: step,
    picture: { width: 9, height: 9, calls: callsAt(step) },
    observation: [],
    decisions: [],
    reward: 1,
  })),
});

test('a large board of which little changes is packed small, and comes back whole', () => {
  const board = (step) =>
    Array.from({ length: 3000 - (step % 3) }, (_, i) => ['fillRect', i, i === step ? 1 : 0, 1, 1]);
  const replay = replayOf(12, board);
  const packed = packReplay(replay);
  expect(packed.length).toBeLessThan(1.2 * packReplay(replayOf(1, board)).length);
  expect(JSON.stringify(unpackReplay(packed))).toBe(
    JSON.stringify({ stepsPerSecond: 5, steps: replay.steps, return: 12 }),
  );
});

test('a replay that does not shrink loses its later steps', () => {
  const noise = (step) =>
    Array.from({ length: 2000 }, (_, i) => ['lineTo', Math.sin(step + 99 * i), Math.cos(step * i)]);
  const packed = packReplay(replayOf(12, noise));
  const { steps, return: sum } = unpackReplay(packed);
  expect(packed.length).toBeLessThanOrEqual(400_000);
  expect([steps.length > 1, steps.length < 12, sum]).toEqual([true, true, steps.length]);
});

test('a few bytes that stand for too many calls are refused', () => {
  const short = replayOf(1000, (step) => (step === 0 ? Array(20_000).fill(['fill']) : [20_000]));
  expect(() => unpackReplay(gzipSync(JSON.stringify(short)).toString('base64'))).toThrow('too large');
});
