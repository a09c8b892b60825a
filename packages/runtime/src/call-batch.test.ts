import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from '@jest/globals';
import { ndarray, Rng } from '@rl/tensor';
import { deviceTraffic } from '../../../testing/cuda.js';
import { ON_GPU } from '../../../testing/runtimes.js';
import { callBatch, compile, guard, GuardError, scan, tensorRng } from './index.js';
import { COMPILED, sample, usingRuntimes } from './testing/harness.js';

/** A learner with a product, a scan, a draw, a sum and a guard. Its seed is in its variables alone. */
function learner(seed) {
  const rng = tensorRng(new Rng(seed));
  const weights = tf.variable(tf.tensor(sample([20, 3], seed).data, [20, 3]));
  const step = (x) => {
    guard(tf.all(tf.less(x, 100)), 'x is too large.');
    const loss = (w) => tf.mean(tf.square(tf.sub(tf.matMul(x, w), rng.normal([2, 3]))));
    weights.assign(tf.sub(weights, tf.mul(0.1, tf.grad(loss)(weights))));
    return scan((sum, row) => ({ carry: tf.add(sum, row) }), tf.zeros([3]), weights).carry;
  };
  return { step, weights };
}

const inputOf = (seed) => sample([2, 20], seed);
const counter = (start) => {
  const x = tf.variable(tf.scalar(start));
  return { x, step: () => (x.assign(tf.add(x, 1)), tf.clone(x)) };
};

usingRuntimes([...COMPILED, 'tfjs-cpu'], (runtime) => {
  test('each function gives the bits that it gives alone, also when another fails or leaves', async () => {
    const seeds = [1, 2, 3];
    const batch = callBatch();
    const [alone, together] = [seeds.map(learner), seeds.map(learner)];
    const singles = alone.map(({ step }) => compile(step));
    const batched = together.map(({ step }) => batch.compile(step));
    const round = async (inputs) => {
      const results = await Promise.allSettled(inputs.map((x, i) => batched[i](x)));
      const expected = await Promise.allSettled(inputs.map(async (x, i) => singles[i](x)));
      expect(results).toEqual(expected);
      expect(together.map(({ weights }) => weights.dataSync())).toEqual(alone.map(({ weights }) => weights.dataSync()));
      return results;
    };
    await round(seeds.map(inputOf));
    const tooLarge = { ...inputOf(2), data: inputOf(2).data.map(() => 1000) };
    const results = await round([inputOf(4), tooLarge, inputOf(5)]);
    expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(results[1].reason).toBeInstanceOf(GuardError);
    batched[2].close();
    await round([6, 7].map(inputOf));
    for (const fn of [...singles, ...batched]) fn.close();
  });

  if (runtime === 'cuda' && !ON_GPU)
    test('a batch takes the launches and the one wait of a single call', async () => {
      const traffic = async (seeds) => {
        const batch = callBatch();
        const steps = seeds.map((seed) => batch.compile(learner(seed).step));
        const round = () => Promise.all(steps.map((step) => step(inputOf(1))));
        await round();
        const { launches, graphs, waits } = await deviceTraffic(round);
        for (const step of steps) step.close();
        return { launches, graphs, waits };
      };
      const single = await traffic([1]);
      expect(single).toMatchObject({ graphs: 1, waits: 1 });
      expect(single.launches).toBeGreaterThan(1);
      expect(await traffic([1, 2, 3, 4])).toEqual(single);
    });

  if (runtime !== 'wasm') return;

  test('a call waits until every open function has one, or until a flush', async () => {
    const batch = callBatch();
    const counters = [0, 10].map(counter);
    using first = batch.compile(counters[0].step);
    const second = batch.compile(counters[1].step);
    const values = () => counters.map(({ x }) => x.dataSync()[0]);
    const waiting = first();
    await expect(first()).rejects.toThrow('one call at a time');
    expect(values()).toEqual([0, 10]);
    await Promise.all([waiting, second()]);
    expect(values()).toEqual([1, 11]);

    const flushed = first();
    batch.flush();
    expect(await flushed).toEqual(ndarray(2));
    const released = first();
    second.close();
    expect(await released).toEqual(ndarray(3));
    await expect(second()).rejects.toThrow('has been closed');
  });

  test('closing a function drops its waiting call', async () => {
    const batch = callBatch();
    const { x, step } = counter(0);
    const [closed, other] = [batch.compile(step), batch.compile(counter(0).step)];
    const waiting = closed();
    closed.close();
    await expect(waiting).rejects.toThrow('closed while its call was waiting');
    await other();
    other.close();
    expect(x.dataSync()[0]).toBe(0);
  });

  test('functions that differ, if only in a constant, each compute their own, and a mistake stays with its function', async () => {
    const batch = callBatch();
    const adding = (values) => (x) => tf.add(x, tf.tensor(values));
    const functions = [adding([1, 2]), adding([1, 3]), adding([1, 2, 3]), tf.neg].map((fn) => batch.compile(fn));
    const results = await Promise.allSettled(functions.map((fn) => fn(ndarray([1, 1]))));
    expect(results.map(({ value }) => value && [...value.data])).toEqual([[2, 3], [2, 4], undefined, [-1, -1]]);
    for (const fn of functions) fn.close();
  });

  test('a variable may be shared only if nothing assigns it', async () => {
    const { x, step } = counter(5);
    const both = async (fn) => {
      const batch = callBatch();
      using first = batch.compile(fn);
      using second = batch.compile(fn);
      return await Promise.all([first(), second()]);
    };
    expect(await both(() => tf.neg(x))).toEqual([ndarray(-5), ndarray(-5)]);
    await expect(both(step)).rejects.toThrow('assigns a variable that another uses');
  });
});
