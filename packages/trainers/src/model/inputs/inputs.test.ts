import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { defineAgentsEnv } from '@rl/envs';
import { compile, useRuntime } from '@rl/runtime';
import { assertAllClose, bounded, categorical, composite, ndarray, Rng, unbounded } from '@rl/tensor';
import { dqn, ppo, train } from '../../index.js';
import { asCodes, codes, field, mixedField, painted, pointing, switches } from '../../testing/layouts.js';
import { memoryStore } from '../../testing/memory-store.js';
import { smallRun } from '../../testing/small-runs.js';
import { featureExtractor } from '../feature-extractor.js';
import { Preprocessor } from '../preprocessor.js';
import { PartRegistry } from '../registry.js';

beforeAll(() => useRuntime('wasm'));

const preprocessorFor = (spec, inputs) =>
  new Preprocessor(new PartRegistry(), spec, { normalizeObservation: true, imageEncoder: {}, inputs });
const batchOf = (spec, rows) => ndarray(Float32Array.from(rows.flat()), { shape: [rows.length, ...spec.shape] });

/** What the layers get of each of some boards. */
function prepared(spec, input, boards) {
  const preprocessor = preprocessorFor(spec, { observation: { as: 'board', ...input } });
  const { data, shape } = compile((x) => preprocessor.apply(x).arrays[0])(batchOf(spec, boards));
  return boards.map((_, i) => [...data.subarray(i * shape[1], (i + 1) * shape[1])]);
}

test('a centred board shows each thing in the band of its offset from the player, wherever that stands', () => {
  const size = { width: 12, height: 7 };
  const bands = { 0: 0, 1: 1, 2: 2, 3: 3, 4: 4, 5: 4, 6: 5, 7: 5, 8: 5, 9: 5, 10: 6, 11: 6 };
  const band = (offset) => Math.sign(offset) * bands[Math.abs(offset)];
  const rng = new Rng(0);
  const cell = () => [rng.integer(size.width), rng.integer(size.height)];
  const cases = Array.from({ length: 200 }, () => [cell(), cell()]).filter(([a, b]) => a.join() !== b.join());
  const input = { codes: [[0, 1, 2]], player: { channel: 0, codes: [2] } };
  const boards = cases.map(([player, apple]) =>
    painted(
      [
        [apple, 1],
        [player, 2],
      ],
      size,
    ),
  );
  prepared(unbounded({ shape: [7, 12] }), input, boards).forEach((row, i) => {
    const [[x, y], [appleX, appleY]] = cases[i];
    const place = (dx, dy) => 2 * ((band(dx) + 6) * 11 + band(dy) + 5);
    const view = 13 * 11 * 2;
    const wanted = [place(appleX - x, appleY - y), place(0, 0) + 1, view + y, view + 7 + x];
    const lit = row.slice(0, view + 7 + 12).flatMap((value, at) => (value === 0 ? [] : [[at, value]]));
    expect(lit).toEqual(wanted.sort((a, b) => a - b).map((at) => [at, 1]));
    const outside = row.slice(view + 7 + 12).filter((value, at) => at % 3 === 2 && value === 1).length;
    const inside = (at, side) => Math.min(at + 2, side - 1) - Math.max(at - 2, 0) + 1;
    expect(outside).toBe(25 - inside(x, 12) * inside(y, 7));
  });
});

test.each([
  [
    { channel: 0, codes: [1], otherwise: [2] },
    [
      [0, 2],
      [3, 1],
    ],
    3,
  ],
  [{ channel: 0, codes: [1], otherwise: [2] }, [[0, 2]], 0],
  [{ anyOf: [1, 2].map((code) => ({ channel: 0, codes: [code] })) }, [[4, 2]], 4],
  [
    { highestOf: 0 },
    [
      [0, 7],
      [1, 8],
    ],
    1,
  ],
])('the player %j among %j is in column %d', (player, marks, column) => {
  const board = painted(marks.map(([x, code]) => [[x, 1], code]));
  const [row] = prepared(unbounded({ shape: [4, 5] }), { codes: [[0, 1, 2]], player }, [board]);
  const view = 9 * 7 * 2;
  expect([row.slice(view, view + 4).indexOf(1), row.slice(view + 4, view + 9).indexOf(1)]).toEqual([1, column]);
});

test('coordinates in pixels give the view that those in cells do', () => {
  const spec = composite({ at: unbounded({ shape: [2] }), map: unbounded({ shape: [4, 5] }) });
  const view = (at, scale = {}) => {
    const [column, row] = [0, 1].map((index) => ({ array: 'observation.at', index, ...scale }));
    const inputs = { 'observation.map': { as: 'board', codes: [[0, 1]], player: { row, column } } };
    const preprocessor = preprocessorFor(spec, inputs);
    const observation = {
      at: batchOf(spec.entries.at, [at]),
      map: batchOf(spec.entries.map, [painted([[[1, 1], 1]])]),
    };
    return compile((x) => preprocessor.apply(x).arrays[0])(observation);
  };
  expect(view([200, 5], { start: 20, unit: 40 })).toEqual(view([4, 0]));
  expect(view([3, 0])).not.toEqual(view([4, 0]));
});

test('every tile from 2 to 131,072 has a plane of its own, and any other value counts as the nearest', () => {
  const tiles = Array.from({ length: 17 }, (_, i) => 2 ** (i + 1));
  const boards = [...tiles, 0, 70_000, 1e9].map((tile) => [tile, 0, 0, 0]);
  const rows = prepared(unbounded({ shape: [2, 2] }), { codes: [[0, ...tiles]] }, boards);
  const lit = rows.map((row) => row.slice(0, 17).flatMap((value, plane) => (value ? [plane] : [])));
  expect(lit).toEqual([...tiles.map((_, i) => [i]), [], [15], [16]]);
});

test('channels first and last give the same planes', () => {
  const values = Array.from({ length: 24 }, (_, i) => (i * 7) % 3);
  const turned = values.map((_, i) => values[(i % 12) * 2 + Math.floor(i / 12)]);
  const input = {
    codes: [
      [0, 1, 2],
      [0, 1, 2],
    ],
  };
  expect(prepared(unbounded({ shape: [2, 3, 4] }), { ...input, channels: 'first' }, [turned])).toEqual(
    prepared(unbounded({ shape: [3, 4, 2] }), input, [values]),
  );
});

describe('a list', () => {
  const [A, B, NONE] = [
    [10, 20],
    [300, 50],
    [-1, -1],
  ];
  const player = [0, 1].map((index) => ({ array: 'observation.player', index }));
  const features = (lists, unit = 1, none = NONE) => {
    const spec = composite({ player: unbounded({ shape: [2] }), things: unbounded({ shape: [lists[0].length, 2] }) });
    const inputs = {
      'observation.things': { as: 'list', padding: none === NONE ? -unit : none, position: [0, 1], player },
    };
    const preprocessor = preprocessorFor(spec, inputs);
    const observed = (rows) => ({
      player: batchOf(
        spec.entries.player,
        rows.map(() => [100 * unit, 30 * unit]),
      ),
      things: batchOf(
        spec.entries.things,
        rows.map((list) => list.flat().map((x) => x * unit)),
      ),
    });
    preprocessor.observe(observed([[A, B, ...lists[0].slice(2).fill(none)]]));
    const extractor = featureExtractor(preprocessor, new Rng(0));
    const rows = compile((x) => ({ ...tf.unstack(extractor.apply(preprocessor.apply(x))) }))(observed(lists));
    return Object.values(rows);
  };

  test('gives the same features in any order, with any padding and in any unit', () => {
    const [usual, shuffled, other, empty] = features([
      [A, B, NONE],
      [NONE, B, A],
      [A, A, NONE],
      [NONE, NONE, NONE],
    ]);
    expect(shuffled).toEqual(usual);
    expect(other).not.toEqual(usual);
    expect([...empty.data.subarray(2)]).toEqual(Array(32).fill(0));
    assertAllClose(features([[NONE, B, NONE, NONE, A]])[0], usual, { atol: 1e-6 });
    assertAllClose(features([[A, B, NONE]], 1024)[0], usual, { atol: 1e-6 });
    assertAllClose(features([[A, B, [-9, 10]]], 1, [-9, 10])[0], usual, { atol: 1e-6 });
  });
});

test.each([
  [{ 'observation.bord': { as: 'board', codes: [[0, 1]] } }, /observation\.bord.*observation\.board/s],
  [{ 'observation.board': { as: 'board', codes: [] } }, /codes for each of its 1 channels/],
  [{ 'observation.player': { as: 'list' } }, /a list is \[slots, columns\]/],
  [{ 'observation.things': { as: 'list', position: [3] } }, /position must name columns/],
  [{ 'observation.board': { as: 'board', codes: [[0, 1]], player: { channel: 0, codes: [3] } } }, /player's codes/],
  [{ 'observation.board': { as: 'board', codes: [[0, 1]], player: { highestOf: 1 } } }, /has no channel 1/],
  [{ 'observation.board': { as: 'board', codes: [[0, 1]], actions: { kinds: 1, order: ['row'] } } }, /once each/],
  [{ 'observation.things': { as: 'list', padding: [0, 0] } }, /each of the 3 columns/],
])('the inputs %j are refused', async (inputs, message) => {
  await expect(train({ algorithm: ppo({ inputs }), env: mixedField(), steps: 1 })).rejects.toThrow(message);
});

// With 36 actions and 2,000 steps, each is rewarded about once by chance, so only a shared output learns them all.
test.each([
  ['ppo, cells', ppo({ epochs: 4, stepsPerEnv: 16, batchSize: 64, learningRate: 1e-2 }), pointing([6, 6])],
  [
    'ppo, two boards of actions by columns',
    ppo({ epochs: 4, stepsPerEnv: 16, batchSize: 64, learningRate: 1e-2 }),
    switches(2, (a) => (a < 24 ? -1 : (a % 4) * 6 + ((a - 24) >> 2))),
  ],
  ['dueling dqn, slots', dqn({ dueling: true, warmupSteps: 500, updatesPerStep: 0.2 }), pointing([36, 2], 'list')],
])('%s: what is learned of one action holds for all', async (_, algorithm, env) => {
  const { summary } = await train({ algorithm, env, steps: 2000 });
  expect(summary.returnMean).toBeGreaterThan(0.9);
});

test('ppo learns to walk to a goal in a few thousand steps', async () => {
  const size = { width: 9, height: 9 };
  const env = field(codes([9, 9], 3), (state) => asCodes(state, size), size);
  const { summary } = await train({
    algorithm: ppo({ epochs: 2, learningRate: 3e-3, gamma: 0.9, batchSize: 64 }),
    env,
    steps: 20_000,
  });
  expect(summary.returnMean).toBeGreaterThan(0.8);
});

const STEERING = bounded({ shape: [2], low: -1, high: 1 });
const team = defineAgentsEnv({
  agents: { team: { count: 2, observation: codes([4, 5], 3), action: categorical(2) } },
  maxSteps: 5,
  reset: (rng) => ({ cells: [0, 1].map(() => [rng.integer(5), rng.integer(4)]) }),
  observe: {
    team: ({ cells }, i) =>
      painted([
        [cells[1 - i], 1],
        [cells[i], 2],
      ]),
  },
  step({ cells }, actions) {
    cells.forEach((cell, i) => (cell[0] = (cell[0] + actions.team[i]) % 5));
    return { reward: { team: [0, 1] }, terminated: false };
  },
});

test.each([
  ['c51', mixedField(), {}],
  ['sac', mixedField(STEERING), {}],
  ['bc', mixedField(), {}],
  ['mappo', team, { sharedWeights: false }],
])('%s reads boards and lists', async (name, env, options) => {
  const { config, summary } = await train({ ...smallRun(name, env, options), episodes: 1 });
  expect(Object.keys(config.options.inputs)).toEqual(
    env.agents ? ['observation.team'] : ['observation.board', 'observation.things'],
  );
  expect(summary.updates).toBeGreaterThan(0);
});

test('with memory too, a stopped run goes on to the same weights', async () => {
  const run = { ...smallRun('ppo', mixedField(), { memory: 'gru' }), episodes: 1 };
  const saved = [];
  const whole = await train({ ...run, checkpoints: { ...memoryStore(saved).options, seconds: 0 } });
  const again = await train({ ...run, checkpoints: memoryStore(saved.slice(0, 3)).options });
  expect(saved.length).toBeGreaterThan(3);
  expect(again.summary.weightsSha256).toBe(whole.summary.weightsSha256);
});
