import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { sandbox } from '../testing/sandbox.js';

const { folder, write, rl, json } = sandbox();
const read = (path) => readFileSync(join(folder, path), 'utf8');

/** Writes the manifest of a run that ended with this return. */
function saved(
  directory,
  returnMean,
  { env = 'CartPole-v1', algorithm = 'ppo', seed = 0, options = {}, ...more } = {},
) {
  const { settings, ...summary } = more;
  const manifest = {
    ...{ format: 'rl.run', version: 2, env, settings, config: { algorithm, steps: 10, seed, options } },
    summary: { returnMean, randomReturnMean: 0, steps: 10, weightsSha256: `${returnMean}`, ...summary },
    curve: [
      { steps: 5, returnMean: 0 },
      { steps: 10, returnMean },
    ],
  };
  write(`${directory}/run.json`, JSON.stringify(manifest));
}
const seeds = (directory, returns, run = {}) =>
  returns.forEach((value, seed) => saved(`${directory}/${seed}`, value, { ...run, seed }));
const rows = (command) =>
  json(command).scores.map(({ configuration, runs, interquartileMean }) => [configuration, runs, interquartileMean]);

test('runs that differ only in their seeds are pooled, and only five or more get an interval', () => {
  seeds('a/fast', [10, 90, 20, 30, 40], { options: { gamma: 0.9, epochs: 4 } });
  seeds('a/slow', [1, 2, 6], { options: { gamma: 0.99, epochs: 4 } });
  saved('a/dqn', 50, { algorithm: 'dqn' });
  saved('a/copy', 50, { algorithm: 'dqn', settings: { threads: 1 } });
  write('a/stopped/run.json', '{ "format": "rl.run", "version": 2 }');
  const { stdout, stderr } = rl('compare a a/fast --out a');
  expect(stderr).toMatch(/stopped is left out, since it has not finished/);
  expect(stdout.split('\n').slice(0, 5)).toEqual([
    'CartPole-v1',
    'Configuration   Return (IQM)  95% interval  Range         Runs',
    'dqn             50.0          -             -             1',
    'ppo gamma=0.9   30.0          13.3 to 73.3  10.0 to 90.0  5',
    'ppo gamma=0.99  3             -             1 to 6        3',
  ]);
  expect(read('a/scores.csv')).toContain('\n"CartPole-v1","ppo gamma=0.99",3,3,,,1,6\n');
  expect(read('a/curves.csv')).toContain('\n"CartPole-v1","ppo gamma=0.99",10,3,3,,,1,6\n');
  expect(read('a/comparison.svg').match(/<polyline/g)).toHaveLength(3);
  expect(rl('compare a/slow --out a').stdout + read('a/comparison.svg')).not.toContain('95%');
});

test('settings that each seed chose do not part the runs, but a repeated seed with other weights does', () => {
  const choices = [{ settings: ['algorithm', 'memory'], message: '' }];
  saved('b/0', 1, { seed: 0, options: { memory: null }, choices });
  saved('b/1', 3, { seed: 1, options: { memory: 'gru' }, choices });
  expect(rows('compare b')).toEqual([['ppo', 2, 2]]);
  seeds('before', [1, 2]);
  seeds('after', [3, 4]);
  expect(rows('compare before after')).toEqual([
    ['ppo in after', 2, 3.5],
    ['ppo in before', 2, 1.5],
  ]);
});

test('returns of several environments are pooled only as scores', () => {
  seeds('c/pole', [100, 200]);
  seeds('c/swing', [-8, -2], { env: 'Pendulum-v1', randomReturnMean: -10 });
  saved('c/one', 150, { algorithm: 'dqn' });
  // The scores are 0.5, 1, 0.25 and 1.
  expect(json('compare c').scores.filter(({ env }) => env === 'All environments')).toMatchObject([
    { configuration: 'ppo', runs: 4, interquartileMean: 0.75 },
  ]);
});

test("a run's text stays text", () => {
  saved('d', 1, { algorithm: '=1+<script>\u001b', env: '"&' });
  expect(rl('compare d --out d').stdout).not.toContain('\u001b');
  expect(read('d/comparison.svg')).toContain('=1+&#60;script&#62;?');
  expect(read('d/scores.csv')).toContain(`\n"""&","'=1+<script>`);
});

test.each([
  ['compare nowhere', 'nowhere is not a folder'],
  ['compare notes', 'notes holds no run'],
  ['compare stopped', 'No run has finished'],
  ['compare damaged', 'run.json is damaged'],
  ['compare whole --out notes', 'Choose another --out'],
])('%s exits 2', (command, message) => {
  write('notes/scores.csv', 'mine');
  write('stopped/run.json', '{ "format": "rl.run", "version": 2 }');
  saved('damaged', 'high');
  saved('whole', 1);
  expect(rl(command)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(read('notes/scores.csv')).toBe('mine');
});

test('a configuration keeps its colour, a curve of one point shows, and a missing overall score is explained', () => {
  saved('e/1', 2, { algorithm: 'dqn' });
  saved('e/2', 1);
  saved('e/3', -2, { algorithm: 'dqn', env: 'Acrobot-v1' });
  saved('e/4', -1, { env: 'Acrobot-v1' });
  write('e/4/run.json', read('e/4/run.json').replace('{"steps":5,"returnMean":0},', ''));
  expect(rl('compare e --out e').stdout).toContain('since no run on Acrobot-v1 is known to beat random play');
  const svg = read('e/comparison.svg');
  const legend = [...svg.matchAll(/fill="(#\w+)"\/>\n<text[^>]*>(\w+) \(1 run/g)].map(
    ([, color, name]) => name + color,
  );
  expect(legend).toEqual(['dqn#0072b2', 'ppo#d55e00', 'ppo#d55e00', 'dqn#0072b2']);
  expect(svg).toContain('r="3" fill="#d55e00"');
});
