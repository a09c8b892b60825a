import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from '@jest/globals';
import { ndarray } from '@rl/tensor';
import { clamp, maximum, minimum, pick } from '../index.js';
import { EVERY, ints, testCases, usingRuntimes } from '../testing/harness.js';

const INPUT = {
  x: ndarray([-2, -1, 0, 1, 2]),
  zero: ndarray(0),
  odd: ndarray([NaN, Infinity, -Infinity]),
  table: ndarray([
    [1, -Infinity, 3],
    [4, 5, Infinity],
  ]),
  counts: ints([
    [1, 2, 3],
    [4, 5, 2 ** 24],
  ]),
  at: ints([2, 0]),
};
const gradients = (fn, ...xs) => ({ ...tf.grads((...ys) => tf.sum(fn(...ys)))(xs) });
const literals = (...lists) => ({ ...lists.map((list) => ndarray(list)) });

usingRuntimes(EVERY, () => {
  testCases(INPUT, {
    'clamp limits': [({ x }) => clamp(x, -1, 0.5), ndarray([-1, -1, 0, 0.5, 0.5])],
    'clamp keeps NaN': [({ odd }) => clamp(odd, -1, 1), ndarray([NaN, 1, -1])],
    'clamp passes the gradient on its limits': [
      ({ x }) => gradients((y) => clamp(y, -1, 1), x),
      literals([0, 1, 1, 1, 0]),
    ],
    'clamp sends no gradient to a limit': [
      ({ x, zero }) => gradients((y, low) => tf.add(clamp(y, low, Infinity), low), x, zero),
      literals([0, 0, 1, 1, 1], 5),
    ],
    'minimum and maximum': [
      ({ x, zero }) => tf.stack([minimum(x, zero), maximum(x, zero)]),
      ndarray([
        [-2, -1, 0, 0, 0],
        [0, 0, 0, 1, 2],
      ]),
    ],
    'minimum shares a tie': [({ x, zero }) => gradients(minimum, x, zero), literals([1, 1, 0.5, 0, 0], 2.5)],
    'maximum shares a tie': [({ x, zero }) => gradients(maximum, x, zero), literals([0, 0, 0.5, 1, 1], 2.5)],
    'minimum keeps NaN': [({ odd }) => minimum(odd, tf.reverse(odd)), ndarray([NaN, Infinity, NaN])],
    'pick passes over infinities': [({ table, at }) => pick(table, at), ndarray([3, 4])],
    'pick sends the gradient to its entry': [
      ({ table, at }) => gradients((y) => pick(y, at), table),
      literals([
        [0, 0, 1],
        [1, 0, 0],
      ]),
    ],
    'pick keeps integers': [({ counts, at }) => pick(counts, at), ints([3, 4])],
    'pick from an ensemble': [
      ({ table, at }) => pick(tf.stack([table, tf.neg(table)]), at),
      ndarray([
        [3, 4],
        [-3, -4],
      ]),
    ],
  });
});

test('pick refuses indices that would broadcast into a square', () => {
  expect(() => pick(tf.zeros([4, 3]), tf.zeros([4, 1], 'int32'))).toThrow(/int32 \[4, 1\].*float32 \[4, 3\]/);
});
