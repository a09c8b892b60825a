import { expect, test } from '@jest/globals';
import { reportDataIn } from '@rl/viewer/internal/report';
import { NO_STEP_LIMIT } from '../../run/budget/options.js';
import { reportOf } from './report.js';

const rows = [1, 2].map((i) => ({ steps: 50 * i, time: 0, recentReturn: 4 + 3 * i, entropy: 1 }));
const RESULT = { returnMean: 10, episodes: 5, steps: 100 };
const page = (summary) => reportOf(rows, { env: '../../src/game.ts', summary: { ...RESULT, ...summary } });
const withoutScripts = (text) => text.slice(text.indexOf('<body>'), text.indexOf('<script'));

test('a report has the result, random play, the findings and the choices, all as text', () => {
  const text = page({
    randomReturnMean: -10,
    findings: [{ kind: 'still-rising', message: 'It <i>rose</i>.', steps: 200 }],
    choices: [{ settings: ['<i>inputs'], message: 'A <i>board</i>.' }],
  });
  expect(text).toContain('<h1>A run on game.ts</h1>');
  expect(text).toMatch(/return of 10 .* Random play returns −10\./);
  expect(reportDataIn(text)).toMatchObject({
    curves: { randomReturn: -10 },
    advice: [{ message: 'It <i>rose</i>. In this folder, run:', command: 'rl train --resume . --steps 200' }],
    choices: [{ message: 'A <i>board</i>. (<i>inputs)' }],
  });
  expect(text).not.toMatch(/<i>(rose|inputs|board)/);
});

test('a run that was stored without those has its result and its warning', () => {
  const text = withoutScripts(page({ warning: 'It failed.' }));
  expect(text).toContain(
    '<p><strong>It failed.</strong></p>\n<p>A mean return of 10 over 5 episodes, after 100 steps.</p>',
  );
  expect(text).not.toMatch(/undefined|NaN/);
});

test.each([
  [5000, '5000'],
  [NO_STEP_LIMIT, 'no limit'],
])('the settings show a limit of %d steps as %s', (steps, text) => {
  expect(reportOf(rows, { config: { steps, minutes: 1 } })).toContain(`>steps<td>${text}\n`);
});

test('the last evaluation is on the curve, and the figures have titles', () => {
  const text = reportOf([{ steps: 4000, time: 0, 'loss.actor': 1 }], {
    summary: { ...RESULT, steps: 4000, trainSeconds: 1.84209, info: { 'coins.sum': -2.5 } },
  });
  expect(reportDataIn(text).curves.rows).toEqual([{ steps: 4000, 'loss.actor': 1, 'evaluation.returnMean': 10 }]);
  expect(text).toMatch(/Steps<td>4,000\n.*training<td>1\.84\n.*>coins per episode<td>−2\.5</);
});

test('the ratings are those of the log, until the run has its own list', () => {
  const rated = [0, 120].map((rating, i) => ({ steps: 50 * (i + 1), time: 0, rating, entropy: 1 }));
  const charted = (text) => reportDataIn(text).curves.rows.map(({ steps, rating }) => `${steps}: ${rating}`);
  expect(charted(reportOf(rated, {}))).toEqual(['50: 0', '100: 120']);
  const ratings = [0, 250].map((rating, i) => ({ steps: 100 * i, rating }));
  const text = reportOf(rated, { summary: { ...RESULT, ratings } });
  expect(charted(text)).toEqual(['0: 0', '50: undefined', '100: 250']);
  expect(text).toContain('rating is 250');
});

test('a long log is thinned, but keeps its last row and its evaluations', () => {
  const long = Array.from({ length: 6000 }, (_, i) => ({ steps: i, time: 0, recentReturn: i }));
  long[1234]['evaluation.returnMean'] = 7;
  const shown = reportDataIn(reportOf(long, {})).curves.rows;
  expect([shown.length, shown.at(-1).steps]).toEqual([601, 5999]);
  expect(shown).toContainEqual({ steps: 1234, recentReturn: 1234, 'evaluation.returnMean': 7 });
});
