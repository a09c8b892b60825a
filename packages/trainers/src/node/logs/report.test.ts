import { expect, test } from '@jest/globals';
import { reportOf } from './report.js';

const rows = [1, 2].map((i) => ({ steps: 50 * i, time: 0, recentReturn: 4 + 3 * i, entropy: 1 }));
const RESULT = { returnMean: 10, episodes: 5, steps: 100 };
const page = (summary) => reportOf(rows, { env: './game.ts', summary: { ...RESULT, ...summary } });

test('a report begins with the result, random play, the findings and the choices, all as text', () => {
  const text = page({
    randomReturnMean: -10,
    findings: [{ kind: 'still-rising', message: 'It <i>rose</i>.', steps: 200 }],
    choices: [{ settings: ['<i>inputs'], message: 'A <i>board</i>.' }],
  });
  expect(text).toMatch(
    /return of 10 .* Random play returns -10\.[^]*rose.*rl train --resume \. --steps 200[^]*inputs.*board[^]*<h2>Returns/,
  );
  expect(text).not.toMatch(/<i>|"kind"|&#34;/);
});

test('random play is a line on the chart of returns, also where it is far below them', () => {
  const lines = page({ randomReturnMean: -10 }).match(/<line [^>]*>/g);
  expect(lines).toEqual(['<line x1="48" x2="348" y1="148.0" y2="148.0"/>']);
});

test('a run that was stored without those has its result and its warning', () => {
  const text = page({ warning: 'It failed.' });
  expect(text).toContain(
    '<p><strong>It failed.</strong></p>\n<p>A mean return of 10 over 5 episodes, after 100 steps.</p>',
  );
  expect(text).not.toMatch(/undefined|NaN|<line|Findings|chose/);
});

test('a rating has the first chart, from the log until the run has its own list', () => {
  const rated = [0, 120].map((rating, i) => ({ steps: 50 * (i + 1), time: 0, rating, entropy: 1 }));
  expect(reportOf(rated, {})).toMatch(/<h2>Elo rating.*\n.*<b>rating<\/b> 120<[^]*<h2>Losses/);
  const ratings = [0, 250].map((rating, i) => ({ steps: 100 * i, rating }));
  const text = reportOf(rated, { summary: { ...RESULT, ratings } });
  expect(text.match(/rating is \d+|<b>rating<\/b> \d+|Returns|ratings/g)).toEqual([
    'rating is 250',
    '<b>rating</b> 250',
  ]);
});
