import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { useRuntime } from '@rl/runtime';
import { V8_FLAGS } from '../../../testing/v8-flags.mjs';
import { Measurer } from './measure.js';
import { comparison } from './report/compare.js';
import { figures } from './report/format.js';
import { readResults } from './result.js';
import { Missing } from './row.js';
import { ROWS } from './rows/all.js';
import { ppoCheck, towerCheck } from './rows/boards-and-sets.js';
import { lossAndGradient } from './rows/losses.js';
import { divideProfile } from './run-profile.js';

const BIN = fileURLToPath(new URL('../dist/bin.js', import.meta.url));
const SETTINGS = { eager: 'tfjs-cpu', compiled: 'wasm', threads: 1 };
const cwd = mkdtempSync(join(tmpdir(), 'rl-bench-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const env = { ...process.env, RL_PYTHON: join(cwd, 'no-python') };
const bench = (line) =>
  spawnSync(process.execPath, [...V8_FLAGS, BIN, ...line.split(' ')], { cwd, env, encoding: 'utf8' });
const read = (name) => readFileSync(join(cwd, name), 'utf8');

test("the rows are TorchRL's 155, 18 updates, two planners, a forward pass and seven runs, all but two with a peer", () => {
  const counts = {};
  for (const { group } of ROWS) counts[group] = (counts[group] ?? 0) + 1;
  expect(counts).toEqual({ env: 4, stepMdp: 32, collector: 6, buffer: 35, value: 12, loss: 66, update: 21, train: 7 });
  expect(new Set(ROWS.filter(({ rivals }) => rivals.length > 0).map(({ name }) => name)).size).toBe(181);
});

/** The loss and the length of its gradient, from `loss_check` of benchmarks/peers/losses.py on TorchRL 0.15.0. */
test.each([
  ['dqn', 0.4927537, 0.5286959],
  ['ddpg', 0.4989882, 0.7248037],
  ['sac', 2.135888, 7.930437],
  ['td3', 0.4761348, 0.2641801],
  ['redq', 6.643243, 7.69758],
  ['cql', -2.790718, 7.689319],
  ['a2c', 0.2078825, 0.08447686],
  ['ppo', 0.2215234, 0.1149311],
  ['reinforce', 0.2399673, 0.07843226],
  ['iql', 3.41964, 0.8513591],
])("the %s rows compute TorchRL's loss and gradient", async (name, ...recorded) => {
  await useRuntime('wasm');
  expect(lossAndGradient(name).map((value, i) => value / recorded[i])).toEqual([1, 1].map((x) => expect.closeTo(x, 4)));
  tf.disposeVariables();
});

/** From the checks of benchmarks/peers/boards_and_sets.py on PyTorch 2.16. */
test.each([
  ['board', () => ppoCheck('board'), [0.2270489, 0.4531448]],
  ['entities', () => ppoCheck('entities'), [0.2506115, 0.2919134]],
  ['residual', towerCheck, [3.119172, 1.538226]],
])("the %s row computes PyTorch's numbers", async (_, ours, recorded) => {
  await useRuntime('wasm');
  expect(ours().map((value, i) => value / recorded[i])).toEqual([1, 1].map((x) => expect.closeTo(x, 4)));
  tf.disposeVariables();
});

test('a row that fails or cannot run is listed, and the others are measured', async () => {
  const measurer = new Measurer(SETTINGS, new Map(), true);
  const results = [];
  for (const error of [new Error('broken'), new Missing('no Python'), undefined]) {
    const run = () => error && Promise.reject(error);
    results.push(
      await measurer.measure({ name: `row ${results.length}`, group: 'env', rivals: [], prepare: () => ({ run }) }),
    );
  }
  expect(results.map((result) => result?.name)).toEqual([undefined, undefined, 'row 2']);
  expect(measurer.omitted).toEqual([
    { name: 'row 0', reason: 'broken', failed: true },
    { name: 'row 1', reason: 'no Python', failed: false },
  ]);
});

const run = (trainSeconds, more) => ({ trainSeconds, returnMean: -trainSeconds, updates: 7, steps: 60, ...more });

test('every peer trains with our five seeds in turn, and the nearest comes first', async () => {
  const calls = [];
  const side = (name, train) => (seed) => (calls.push(`${name}${seed}`), train(seed));
  const peer = (name, train) => [
    name,
    {
      clear() {},
      useThreads: (count) => calls.push(`${name}×${count}`),
      prepare: () => ({ train: side(name, train) }),
    },
  ];
  const peers = new Map([
    peer('far', (seed) => run(9 * (seed + 1))),
    peer('near', (seed) => run(2 * (seed + 1))),
    peer('lazy', () => run(1, { updates: 6 })),
  ]);
  const measurer = new Measurer(SETTINGS, peers, false);
  const rivals = [...peers.keys()].map((name) => ({ peer: name }));
  const train = side('us', (seed) => run(seed + 1));
  const result = await measurer.measure({ name: 'run', group: 'train', threads: 2, rivals, train });
  expect(calls.join(' ')).toBe(
    'far×2 near×2 lazy×2 us0 us0 far0 near0 lazy0 us1 far1 near1 us2 far2 near2 us3 far3 near3 us4 far4 near4',
  );
  expect(result).toMatchObject({ peer: 'near', peers: [{ spread: [2, 2] }, { spread: [9, 9] }] });
  expect(measurer.omitted).toEqual([{ name: 'run', reason: 'lazy: it made 6 updates, and we 7', failed: true }]);
  expect(figures(result)).toMatch(
    /^`run`, on 2 threads: 20 steps a second.*; near -2.00, -4.00, -6.00, -8.00, -10.0; far/,
  );
});

test('our own other way to train fails if it gives other weights', async () => {
  const measurer = new Measurer(SETTINGS, new Map(), false);
  const baseline = { name: 'one thread', train: (seed) => run(2, { weightsSha256: Math.min(seed, 2) }) };
  const train = (seed) => run(1, { weightsSha256: seed });
  expect((await measurer.measure({ name: 'run', group: 'train', rivals: [], baseline, train })).peers).toEqual([]);
  expect(measurer.omitted).toMatchObject([{ reason: 'one thread: seed 3 gave other weights', failed: true }]);
});

test("a run's profile counts only the training loop, and what it does not know as the rest", () => {
  const node = (id, functionName, path, ...children) => ({ id, callFrame: { functionName, url: path }, children });
  const nodes = [
    node(1, '(root)', '', 2, 7, 8),
    node(2, 'play', '/trainers/dist/run/drive.js', 3, 4, 5, 9),
    node(3, 'run', '/compiler/dist/native/target.js'),
    node(4, 'step', '/envs/dist/classic/pendulum.js'),
    node(5, 'specialize', '/runtime/dist/compile.js', 6),
    node(6, 'run', '/compiler/dist/native/target.js'),
    node(7, '(garbage collector)', ''),
    node(8, 'run', '/compiler/dist/native/target.js'),
    node(9, 'log', '/trainers/dist/run/monitor.js'),
  ];
  const samples = [8, 6, 3, 7, 7, 3, 4, 9, 7, 2, 3, 8];
  expect(divideProfile({ nodes, samples, timeDeltas: samples.map(() => 1e6) })).toEqual({
    parts: { 'compiled code': 3, 'the environment': 1, tracing: 1, 'the rest': 3 },
    logging: 2,
    rest: [
      ['(garbage collector)', 2],
      ['play drive.js', 1],
    ],
  });
});

test('a change counts if it is over 5% and beyond the noise', () => {
  const results = (rows) => ({ rows: Object.entries(rows).map(([name, seconds]) => ({ name, seconds })), omitted: [] });
  const base = results({ faster: [2, 2], slower: [1, 1], slight: [1, 1], noisy: [1, 2] });
  const text = comparison(
    results({ faster: [0.9, 1.1], slower: [2, 2], slight: [1.04, 1.04], noisy: [1, 3], added: [1] }),
    base,
  );
  expect(text).toContain('Rows: 5. Improved: 1. Worsened: 1.');
  expect(text).toContain('| Name | Max | Mean | Ops | Ops on the base | Change |');
  expect(text).toContain('| `faster` | 1.10 s | 1.00 s | 1 | 0.5 | **+100.0%** |');
  expect(text).toContain('| 0.6667 | -25.0% |');
  expect(text).toContain('| new |');
});

test('the JSON of a run can be compared with, and turned into a table and a chart', () => {
  const name = 'test_dqn_speed[True-None]';
  expect(bench(`--once --runtime wasm --filter ${name} --json a.json`)).toMatchObject({ status: 0 });
  const results = JSON.parse(read('a.json'));
  expect(results.rows).toMatchObject([{ name, group: 'loss', mode: 'compiled', peer: null, ratio: null }]);
  results.rows[0].peers = [{ peer: 'torchrl', medianSeconds: 3, ratio: 2.5, spread: [2, 3] }];
  writeFileSync(join(cwd, 'b.json'), JSON.stringify(results));
  expect(bench('--from a.json b.json --markdown b.md --chart b.svg').stdout).toContain('least 2.50×');
  expect(read('b.md')).toContain('| 3.00 s | 2.50× | 2.00–3.00 |');
  expect(read('b.svg').match(/<circle/g)).toHaveLength(1);
  expect(bench('--from a.json --compare b.json').stdout).toContain('Rows: 1. Improved: 0. Worsened: 0.');
});

test.each([
  ['--filter nothing', /No row matches.*--list/],
  ['--filter [', /--filter/],
  ['--filter update --runtime wasm --peer', /cannot start.*pnpm bench:peers/],
  ['--runtime wasm --peer torchr', /torchrl/],
  ['--runtime wasm --peer torch', /does not run with --device cpu/],
  ['--compare none.json', /Cannot read none.json.*--json/],
  ['--json no/folder.json', /Cannot write/],
  ['--markdown .', /Cannot write .*a folder/],
  ['--from a.json --filter env', /--from.*cannot be used with.*--filter/],
  ['--profile --json a.json', /--profile.*cannot be used with.*--json/],
])('%s exits 2 with the fix', (line, message) => {
  expect(bench(line)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test.each([
  [{ rows: [{ name: 'a', group: 'env', medianSeconds: 1, peers: [{}] }] }, 'a peer of row 1'],
  [{ rows: [], omitted: 3 }, 'omitted'],
])('the results %j are refused', (results, message) => {
  writeFileSync(join(cwd, 'damaged.json'), JSON.stringify(results));
  expect(() => readResults(join(cwd, 'damaged.json'))).toThrow(message);
});
