import { beforeAll, expect, test } from '@jest/globals';
import { compile, useRuntime } from '@rl/runtime';
import { assertAllClose, ndarray } from '@rl/tensor';
import { pqnLoss, qLambda } from '../index.js';

beforeAll(() => useRuntime('wasm'));

const column = (values, dtype = 'float32') => ndarray(values, { shape: [values.length, 1], dtype });
const flags = (values) => column(values, 'bool');
const pairs = (values, dtype = 'float32') => ndarray(values, { shape: [values.length / 2, 2], dtype });

/** The best next values are 4, 8 and 16. */
function targets(more, lambda = 0.25) {
  using run = compile((steps) => qLambda(steps, { gamma: 0.5, lambda }));
  const none = flags([0, 0, 0]);
  const nextActionValues = pairs([4, 0, 2, 8, 16, -4]);
  return run({ reward: column([1, 2, 3]), terminated: none, done: none, nextActionValues, ...more });
}

const SECOND = flags([0, 1, 0]);

test.each([
  // 3 + 16/2 = 11; 2 + (¾·8 + ¼·11)/2 = 6.375; 1 + (¾·4 + ¼·6.375)/2
  ['mixes the best next value with the later return', {}, [3.296875, 6.375, 11]],
  ['bootstraps wholly at a time limit', { done: SECOND }, [3.25, 6, 11]],
  ['bootstraps nothing from a terminal state', { done: SECOND, terminated: SECOND }, [2.75, 2, 11]],
  ['takes the best legal action', { nextActionMask: pairs([1, 1, 1, 0, 0, 1], 'bool') }, [2.859375, 2.875, 1]],
  [
    'lets a terminal state allow no action',
    { done: SECOND, terminated: SECOND, nextActionMask: pairs([1, 1, 0, 0, 1, 1], 'bool') },
    [2.75, 2, 11],
  ],
])('Q(λ) %s', (_, more, wanted) => assertAllClose(targets(more), column(wanted)));

test('Q(0) is the target of Q-learning, and Q(1) the whole return', () => {
  assertAllClose(targets({}, 0), column([3, 6, 11]));
  assertAllClose(targets({}, 1), column([4.75, 7.5, 11]));
});

test('Q(λ) refuses a live state with no legal action, and values of other steps', () => {
  expect(() => targets({ done: SECOND, nextActionMask: pairs([1, 1, 0, 0, 1, 1], 'bool') })).toThrow(
    'allows no action',
  );
  expect(() => targets({ nextActionValues: pairs([1, 2]) })).toThrow('reward is [3, 1] but the best');
});

test("pqnLoss is the mean squared error of the taken actions' values, over the valid steps", () => {
  using run = compile((batch) => pqnLoss({ critic: (values) => values })(batch));
  const { losses, metrics } = run({
    observation: pairs([1, 5, 2, 7, 100, 100]),
    action: ndarray([1, 0, 0], { dtype: 'int32' }),
    valueTarget: column([2, 3, 0]),
    valid: flags([1, 1, 0]),
  });
  expect([losses.critic.data[0], metrics.value.data[0]]).toEqual([5, 3.5]);
});
