import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from '@jest/globals';
import { assertAllClose, ndarray, Rng } from '@rl/tensor';
import { compile, guard, permutations, scan, tensorRng, toArrays, when } from '../index.js';
import { COMPILED, runOnce, sample, usingRuntimes } from '../testing/harness.js';

const each = (sequence, body, options?) =>
  scan((carry, x) => ({ carry, output: body(x) }), {}, sequence, options).output;
const values = (x) => [...(x.data instanceof Function ? x.dataSync() : x.data)];

usingRuntimes([...COMPILED, 'tfjs-cpu'], () => {
  test('a body assigns, also under a condition, from another variable and in an inner scan', () => {
    // They start from one tensor, which must not make them one carry.
    const zero = tf.scalar(0);
    const [sum, largest, lagging, idle] = [0, 1, 2, 3].map(() => tf.variable(zero));
    const result = runOnce(
      (rows) => {
        const before = tf.clone(sum);
        return each(rows, (row) => {
          lagging.assign(sum);
          each(row, (x) => {
            sum.assign(tf.addN([sum, x, idle, before]));
            when(tf.greater(x, largest), () => largest.assign(x));
          });
          return { sum, largest, lagging };
        });
      },
      ndarray([1, 5, 2, 3, 7, 4], { shape: [3, 2] }),
    );
    expect([result.sum, result.largest, result.lagging].map(values)).toEqual([
      [6, 11, 22],
      [5, 5, 7],
      [0, 6, 11],
    ]);
    expect([sum, largest, lagging, idle].flatMap(values)).toEqual([22, 7, 11, 0]);
  });

  test('many updates in a scan are those of as many calls, with their draws and the state that an optimizer makes', () => {
    const trained = (isOneCall) => {
      const w = tf.variable(tf.tensor1d([1, -2, 3]));
      const optimizer = tf.train.momentum(0.1, 0.5);
      using rng = tensorRng(new Rng(1));
      const recurrent = (x) => scan((h, y) => ({ carry: tf.tanh(tf.add(tf.mul(h, w), y)) }), rng.normal([3]), x).carry;
      const update = (x) => optimizer.minimize(() => tf.sum(tf.square(recurrent(x))), true, [w]);
      const batches = sample([4, 2, 3]);
      using single = compile(update);
      const losses = isOneCall
        ? values(runOnce((all) => each(all, update), batches))
        : [0, 6, 12, 18].flatMap((at) => values(single(ndarray(batches.data.slice(at, at + 6), { shape: [2, 3] }))));
      return { losses: ndarray(losses), w: toArrays(w), ...rng.saveState() };
    };
    assertAllClose(trained(true), trained(false), { rtol: 1e-6, atol: 1e-7 });
  });

  test('the first guard to fail is named with its steps, and no variable changes', () => {
    const count = tf.variable(tf.scalar(0));
    using run = compile((rows) => {
      const visit = (row) => {
        each(row, (x) => {
          count.assign(tf.add(count, 1));
          guard(tf.notEqual(x, 1), 'one', 'ONE');
          when(tf.greater(count, 1), () => guard(tf.notEqual(x, 2), 'two'));
        });
        guard(tf.less(tf.sum(row), 9), 'sum');
      };
      each(rows, visit, { reverse: true });
    });
    const failure = (entries) => {
      try {
        run(ndarray(entries, { shape: [3, 2] }));
      } catch ({ message, code, steps }) {
        return [message, code, steps];
      }
    };
    expect(failure([1, 1, 0, 2, 0, 0])).toEqual(['two', undefined, [1, 1]]);
    expect(failure([0, 1, 0, 0, 2, 0])).toEqual(['one', 'ONE', [0, 1]]);
    expect(failure([2, 1, 1, 0, 5, 5])).toEqual(['sum', undefined, [2]]);
    expect(values(count)).toEqual([0]);
    expect(failure([0, 0, 0, 0, 0, 0])).toBeUndefined();
    expect(values(count)).toEqual([6]);
  });

  test('permutations are those of eager code', () => {
    using compiled = tensorRng(new Rng(2));
    using eager = tensorRng(new Rng(2));
    const all = (rng) => ({ one: permutations(rng, 2, 1), prime: permutations(rng, 3, 101) });
    expect(runOnce(() => all(compiled))).toEqual(toArrays(all(eager)));
  });
});

test('permutations are uniform', () => {
  using rng = tensorRng(new Rng(3));
  const chiSquare = (counts, expected) => counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
  const small = new Map();
  for (const order of permutations(rng, 4800, 4).arraySync()) small.set(`${order}`, (small.get(`${order}`) ?? 0) + 1);
  expect(small.size).toBe(24);
  // Each limit is exceeded by chance once in a thousand.
  expect(chiSquare([...small.values()], 200)).toBeLessThan(49.7);

  // Neighbours in a batch are alike, so they must not tend to share a minibatch.
  const distances = new Array(16).fill(0);
  for (const order of permutations(rng, 8, 4096).arraySync()) {
    expect(new Set(order).size).toBe(4096);
    for (let i = 0; i < 4096; i += 2) distances[((order[i] >> 8) - (order[i + 1] >> 8)) & 15]++;
  }
  expect(chiSquare(distances, 1024)).toBeLessThan(37.7);
});
