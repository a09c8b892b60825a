import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, jest, test } from '@jest/globals';
import { useRuntime } from '@rl/runtime';
import { reportDataIn } from '@rl/viewer/internal/report';
import { describeIf } from '../../../../../testing/runtimes.js';
import { ppo, train } from '../../index.js';
import { claimRunFolder } from '../../node.js';
import { echo, TINY } from '../../testing/tasks.js';
import { LogFiles } from './log-files.js';

const root = fs.mkdtempSync(join(tmpdir(), 'rl-logs-'));
afterAll(() => fs.rmSync(root, { recursive: true }));
afterEach(() => void jest.restoreAllMocks());

const config = { algorithm: 'ppo', steps: 2 ** 40, seed: 0, episodes: 1, workers: 0, options: {} };
const entry = (steps, metrics = {}, more = {}) => ({ steps, updates: 1, episodes: 2, seconds: 0.5, metrics, ...more });
const textOf = (directory, name) => fs.readFileSync(join(directory, name), 'utf8');
const rowsOf = (directory) => textOf(directory, 'log.jsonl').trim().split('\n').map(JSON.parse);
/** Without the column of the time. */
const tableOf = (directory) =>
  textOf(directory, 'log.csv')
    .replace(/^(\w+),[^,]+/gm, '$1')
    .trim()
    .split('\n');

function opened(directory = fs.mkdtempSync(join(root, 'run-')), steps = 0, about = {}) {
  const warnings = [];
  const log = new LogFiles(directory, about, (message) => warnings.push(message));
  log.start({ config, steps });
  return { directory, log, warnings };
}

test('the table gains a column when a value first appears, and leaves blank what is missing or not finite', () => {
  const { directory, log } = opened();
  log.log(entry(10));
  log.log(entry(20, { 'loss.actor': -0.25 }, { recentReturn: 3 }));
  log.log(entry(30, { 'loss.actor': NaN }, { recentReturn: 4 }));
  expect(tableOf(directory)).toEqual([
    'steps,seconds,updates,episodes,recentReturn,loss.actor',
    '10,0.5,1,2,,',
    '20,0.5,1,2,3,-0.25',
    '30,0.5,1,2,4,',
  ]);
  expect(rowsOf(directory).map((row) => row['loss.actor'])).toEqual([undefined, -0.25, null]);
});

test("a user's text stays text in the table and in the report", () => {
  const names = ['=1+1', '@SUM(A1)', '-2', '\t=3', 'a,"b"', '<script>alert(1)</script>'];
  const { directory, log } = opened(undefined, 0, { env: '"><img src=x onerror=alert(1)>' });
  log.log(entry(1, Object.fromEntries(names.map((name) => [name, 1]))));
  log.report({ config: { ...config, options: { '<b>': '</table><i>' } } });
  expect(tableOf(directory)[0]).toContain(`,"'=1+1","'@SUM(A1)","'-2","'\t=3","a,""b""",`);
  const page = textOf(directory, 'report.html');
  expect(page).not.toMatch(/<(script>alert|img src=x|\/table><i>|b><td)/);
  expect(page).toContain('&#60;img src=x');
  expect(Object.keys(reportDataIn(page).curves.rows[0])).toEqual([...names, 'steps']);
});

test('on a full disk it warns once and goes on, and the files are whole again afterwards', () => {
  const { directory, log, warnings } = opened();
  log.log(entry(1));
  const append = fs.appendFileSync;
  const full = () => {
    throw new Error('ENOSPC: no space left on device');
  };
  jest.spyOn(fs, 'appendFileSync').mockImplementation((path, text) => full(append(path, text.slice(0, 5))));
  jest.spyOn(fs, 'writeFileSync').mockImplementation(full);
  [2, 3].forEach((steps) => log.log(entry(steps)));
  jest.restoreAllMocks();
  log.log(entry(4));
  expect(warnings).toEqual([expect.stringContaining('no space left')]);
  expect(rowsOf(directory).map(({ steps }) => steps)).toEqual([1, 2, 3, 4]);
  expect(tableOf(directory)).toHaveLength(5);
});

test('a run that is killed and resumed has the log of an unbroken one, and a report', async () => {
  await useRuntime('wasm');
  const attempt = async (directory, diesAt) => {
    using folder = claimRunFolder(directory, { resume: true });
    const { load, save } = folder.checkpoints;
    const checkpoints = { store: { load, save: (state) => state.steps <= 48 && save(state) }, seconds: 0 };
    const dying = { log: ({ steps }) => (steps === diesAt ? Promise.reject(new Error('killed')) : undefined) };
    const run = { algorithm: ppo(TINY.ppo), env: echo, steps: 160, episodes: 1, evaluation: { every: 64 } };
    folder.save(await train({ ...run, checkpoints, loggers: [folder.logger, dying] }));
  };
  const [whole, broken] = ['whole', 'broken'].map((name) => join(root, name));
  await attempt(whole);
  await expect(attempt(broken, 96)).rejects.toThrow('killed');
  expect(textOf(broken, 'report.html')).toContain('Not finished: at step 96 of 160.');
  fs.appendFileSync(join(broken, 'log.jsonl'), '{"steps":112,"ti');
  await attempt(broken);
  const timeless = (directory) => rowsOf(directory).map(({ time, seconds, ...row }) => row);
  expect(timeless(broken)).toEqual(timeless(whole));
  expect(timeless(whole)).toHaveLength(10);
  expect(fs.readdirSync(broken).filter((name) => name.includes('tfevents'))).toHaveLength(1);
  expect(textOf(broken, 'report.html')).toMatch(
    /A mean return of .* after 160 steps[^]*clipEpsilon[^]*evaluation\.returnMean/,
  );
});

const PYTHON = process.env.RL_PYTHON ?? 'python3';
const READER = `
import json, sys
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
events = EventAccumulator(sys.argv[1]).Reload()
print(json.dumps({tag: [[e.step, str(e.value), e.wall_time] for e in events.Scalars(tag)] for tag in events.Tags()["scalars"]}))`;

describeIf(
  spawnSync(PYTHON, ['-c', 'import tensorboard']).status === 0,
  'RL_PYTHON lacks tensorboard',
  'TensorBoard',
  () => {
    test('reads every value at its step, also after a resume', () => {
      const first = opened();
      [1, 200, 300].forEach((steps) => first.log.log(entry(steps, { 'loss.actor': -steps })));
      const { directory, log } = opened(first.directory, 200);
      const long = `größe${'x'.repeat(200)}`;
      log.log(entry(250, { 'loss.actor': NaN }));
      log.log(entry(2 ** 40, { [long]: 0.125 }, { evaluation: { returnMean: 500 } }));
      const read = JSON.parse(execFileSync(PYTHON, ['-c', READER, directory], { encoding: 'utf8', stdio: 'pipe' }));
      const pairs = (tag) => read[tag].map((event) => event.slice(0, 2));
      expect(pairs('loss/actor')).toEqual([
        [1, '-1.0'],
        [200, '-200.0'],
        [250, 'nan'],
      ]);
      expect([pairs('evaluation/returnMean'), pairs(long)]).toEqual([[[2 ** 40, '500.0']], [[2 ** 40, '0.125']]]);
      expect(read.updates.map(([, , time]) => time)).toEqual(rowsOf(directory).map(({ time }) => time));
    });
  },
);
