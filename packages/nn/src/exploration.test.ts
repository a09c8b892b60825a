import { beforeAll, expect, test } from '@jest/globals';
import { compile, useRuntime } from '@rl/runtime';
import { ndarray, Rng, zeros } from '@rl/tensor';
import { expectValues, valuesOf } from '../../../testing/tensors.js';
import { categoricalActor, defineNetwork, epsilonGreedy, gaussianNoise, greedyActor, mlp } from './index.js';
import { ornsteinUhlenbeck, policy } from './index.js';

beforeAll(() => useRuntime('wasm'));

const shown = defineNetwork({ parts: {}, apply: ({ values }) => values });
const rng = new Rng(0);
const mean = (values) => values.reduce((sum, x) => sum + Number(x), 0) / values.length;

function input(rows, values, { legal, isFirst = zeros([rows, 1], 'bool') } = {}) {
  const each = (row, dtype) => ndarray(Array(rows).fill(row), { dtype });
  const key = ndarray(
    new Int32Array(2 * rows).map(() => rng.integer(2 ** 31)),
    { shape: [rows, 2] },
  );
  return { observation: { values: each(values), ...(legal && { actionMask: each(legal, 'bool') }) }, isFirst, key };
}

function actions(fn, ...given) {
  using run = compile(fn);
  return valuesOf(run(input(...given)).action);
}

const shares = (chosen, count) => ({ data: Array.from({ length: count }, (_, i) => mean(chosen.map((x) => x === i))) });
const exploring = (epsilon) => policy(greedyActor(shown), 'random', epsilonGreedy({ actions: 4, epsilon }));

test('ε = 0.1 explores a tenth of the time, evenly', () => {
  expectValues(shares(actions(exploring(0.1), 100_000, [0, 1, 0, 0]), 4), [0.025, 0.925, 0.025, 0.025], 2);
});

test.each([
  ['exploration', () => exploring(1), [0.5, 0, 0.5, 0]],
  ['greedy choice', () => exploring(0), [1, 0, 0, 0]],
  ['sampling', () => policy(categoricalActor(shown), 'random'), [0.75, 0, 0.25, 0]],
  ['the most likely action', () => policy(categoricalActor(shown), 'deterministic'), [1, 0, 0, 0]],
])('%s keeps to the action mask', (_, make, wanted) => {
  const chosen = actions(make(), 100_000, [Math.log(3), 9, 0, 0], { legal: [1, 0, 1, 0] });
  expect(chosen.filter((action) => action % 2 === 1)).toEqual([]);
  expectValues(shares(chosen, 4), wanted, 2);
  expect(() => actions(make(), 1, [0, 0, 0, 0], { legal: [0, 0, 0, 0] })).toThrow('allows no action');
});

test('a schedule counts steps, and goes on from saved state', () => {
  const make = () => epsilonGreedy({ actions: 4, epsilon: { from: 1, to: 0.1, steps: 100 } });
  const explored = (exploration, rows) =>
    actions(policy(greedyActor(shown), 'random', exploration), rows, [1, 0, 0, 0]);
  const [first, atLoad, later] = [make(), make(), make()];
  explored(first, 50);
  [atLoad, later].forEach((exploration) => exploration.restoreState(first.saveState()));
  explored(later, 10);
  expectValues(later.variables.policySteps, [60]);
  // A quarter of the random actions are the greedy one.
  const epsilons = [atLoad, later].map((exploration) => mean(explored(exploration, 200_000).map(Boolean)) / 0.75);
  expectValues({ data: epsilons }, [0.55, 0.46], 2);
});

test('Gaussian noise is independent in each dimension, and stays within the bounds', () => {
  const noisy = actions(policy(shown, 'random', gaussianNoise({ sigma: 0.1 })), 100_000, [0, 0, 0.9]);
  const [x, y, z] = [0, 1, 2].map((dimension) => noisy.filter((_, i) => i % 3 === dimension).map((v) => v * 10));
  expect(mean(x.map((v) => v * v))).toBeCloseTo(1, 1);
  expect(Math.abs(mean(x.map((v, i) => v * y[i])))).toBeLessThan(0.015);
  expect(z.reduce((a, b) => Math.max(a, b))).toBe(10);
});

test('Ornstein-Uhlenbeck noise fades by θ, and is cleared for each environment that starts an episode', () => {
  const noise = ornsteinUhlenbeck({ sigma: { from: 0.2, to: 0, steps: 2 }, theta: 0.25, envs: 2, size: 1 });
  const act = (options) => actions(policy(shown, 'random', noise), 2, [0], options);
  const first = act();
  expect(new Set([0, ...first]).size).toBe(3);
  expectValues({ data: act({ isFirst: ndarray([[0], [1]], { dtype: 'bool' }) }) }, [0.75 * first[0], 0], 6);
});

test('the deterministic mode turns exploration and noisy layers off', () => {
  const network = mlp({ inputs: 1, hidden: [4], outputs: 1, noise: 0.5, rng });
  const distinct = (...parts) => new Set(actions(policy(...parts), 50, [1])).size;
  expect(distinct(network, 'random')).toBe(50);
  expect(distinct(network, 'deterministic', gaussianNoise({ sigma: 0.1 }))).toBe(1);
});
