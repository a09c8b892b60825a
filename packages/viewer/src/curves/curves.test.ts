import { expect, test } from '@jest/globals';
import { describeCurve, measuredColumns, smoothed } from './columns.js';
import { columnTitle } from './titles.js';

test.each([
  ['klApprox', 'Policy change per update'],
  ['loss.actor', 'Policy loss'],
  ['loss.chasers.critic', 'Critic loss (chasers)'],
  ['chasers.entropy', 'Policy entropy (chasers)'],
  ['loss.replayCritic', 'Replay critic loss'],
  ['info.myApples.sum', 'myApples per episode'],
  ['evaluation.info.a.b.last', 'a.b at the end, in evaluation'],
  ['evaluation.pushesRight', 'Pushes right, in evaluation'],
  ['constructor', 'Constructor'],
])('the column %s is called "%s"', (column, title) => {
  expect(columnTitle(column).title).toBe(title);
});

test('counters, and columns that are never finite, have no chart', () => {
  const rows = [
    { steps: 1, time: 9, episodes: 1, late: null, never: null },
    { steps: 2, time: 9, episodes: 2, late: 5, never: NaN },
  ];
  expect([...measuredColumns(rows)]).toEqual([['late', [null, 5]]]);
});

test('smoothing leaves a short line alone, and keeps the ends and the gaps of a long one', () => {
  expect(smoothed([1, null, 9, 2])).toEqual([1, null, 9, 2]);
  const line = smoothed([null, ...Array.from({ length: 80 }, (_, index) => (index % 2) * 3)]);
  expect([...line.slice(0, 4), line.at(-1)]).toEqual([null, 0, 1, 2, 3]);
});

test('the words for a curve tell of a peak that it has lost', () => {
  const steps = [1000, 2000, 3000, 4000];
  expect(describeCurve('It', steps, [1, 9, 4, null])).toBe('It went from 1 to 4 in 3,000 steps. Its highest was 9.');
  expect(describeCurve('It', steps, [null, 9, null, null])).toBe('It was 9 after 2,000 steps.');
});
