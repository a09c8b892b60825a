import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from '@jest/globals';
import { baselines, exportedReturn } from './play.js';
import { formatTable } from './table.js';
import { tasksNamed } from './tasks.js';
import withoutPreset from './without-preset.js';

const folder = mkdtempSync(join(tmpdir(), 'rl-bench-games-'));
afterAll(() => rmSync(folder, { recursive: true }));

const BIN = fileURLToPath(new URL('../../dist/games/bin.js', import.meta.url));
const bench = (...words) => spawnSync(process.execPath, [BIN, ...words], { cwd: folder, encoding: 'utf8' });

const GUESS = `
  import { categorical, defineEnv } from '@rl/envs';
  export const rules = {
    observation: categorical(2),
    action: categorical(2),
    maxSteps: 10,
    reset: (rng) => ({ side: rng.integer(2) }),
    observe: ({ side }) => side,
    step: ({ side }, guess) => ({ reward: guess === side ? 3 : 1, terminated: false }),
  };
  export const scripted = ({ side }) => side;
  export default defineEnv(rules);`;

test('it trains on a module, scores the export, and does not repeat the run', () => {
  writeFileSync(join(folder, 'guess.mjs'), GUESS);
  const words = 'guess.mjs --seeds 4 --algorithm ppo --steps 4096 --threads 1 --set runtime=wasm'.split(' ');
  const first = bench(...words);
  expect(first.stderr).toMatch(/^guess.mjs, seed 4: 1.00 in/);
  const result = JSON.parse(readFileSync(join(folder, 'runs/games/results.jsonl'), 'utf8'));
  expect(result).toMatchObject({ score: 1, exportedReturn: 30, targetReturn: 30, config: { seed: 4, steps: 4096 } });
  expect(result.randomReturn).toBeCloseTo(20, 0);
  expect(result.peakMegabytes).toBeGreaterThan(30);
  expect(first.stdout).toContain('| 30.0 | 30.0 | 1.00 | 1.00 |');
  expect(bench(...words)).toMatchObject({ status: 0, stdout: first.stdout, stderr: '' });
});

test('an unknown game is wrong usage', () => {
  expect(bench('heldout')).toMatchObject({ status: 2, stderr: expect.stringContaining('held-out') });
});

test("a policy's memory is reset for each episode", async () => {
  const [task] = await tasksNamed('Signpost-v0');
  let turn;
  const policy = {
    reset: () => (turn = undefined),
    act({ sign, atFork }) {
      turn ??= sign[0];
      return atFork[0] ? turn : 0;
    },
  };
  expect(exportedReturn(task, { createPolicy: () => policy }, 20)).toBe(1);
});

test('a classic task has no id when it is trained, and is held to its threshold', async () => {
  const tasks = await tasksNamed('classic');
  expect(tasks).toHaveLength(5);
  expect(withoutPreset({ task: tasks[0].name })).toMatchObject({ id: undefined, maxSteps: 500 });
  expect((await baselines(tasks[0], 2)).targetReturn).toBe(475);
});

test('the table has medians over the seeds, and then over the games', () => {
  const row = (label, scores) => ({
    label,
    group: 'some',
    runs: scores.map((score, i) => ({
      score,
      randomReturn: 0,
      targetReturn: 50,
      exportedReturn: 50 * score,
      steps: 1000 * (i + 1),
      wallSeconds: 9.5 - i,
      peakMegabytes: 100 + i,
      ending: i === 0 ? 'cap' : 'plateau',
    })),
  });
  const lines = formatTable([row('A', [0.1, 1, 0.8]), row('B', [0.2]), row('C', [0.9])]).split('\n');
  expect(lines[2]).toBe('| A | 0.00 | 50.0 | 40.0 | 0.80 | 0.10, 1.00, 0.80 | 2,000 | 10 | 102 | cap, plateau |');
  expect(lines.at(-1)).toBe('- some (3): median 0.80, lowest 0.20');
});
