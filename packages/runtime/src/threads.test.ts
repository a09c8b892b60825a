import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from '@jest/globals';
import { assertAllClose, assertEqual } from '@rl/tensor';
import { testOnPosix } from '../../../testing/platforms.js';
import { compile, profile, scan, toArrays, toTensors, useRuntime } from './index.js';
import { runOnce, sample, usingRuntimes } from './testing/harness.js';

const input = { tall: sample([1301, 75]), wide: sample([75, 211]), stack: sample([3, 50, 70]), tiny: sample([3]) };

/** Each way in which a kernel is divided, at sizes that leave tails, and a variable that is updated in place. */
function stepOn(weights) {
  return ({ tall, wide, stack, tiny }) => {
    const hidden = tf.tanh(tf.matMul(tall, wide));
    weights.assign(tf.add(tf.mul(weights, 0.5), tf.exp(hidden)));
    return {
      deep: tf.matMul(tall, hidden, true),
      byColumns: tf.matMul(wide, wide, false, true),
      batched: tf.matMul(stack, stack, false, true),
      rowSums: tf.sum(hidden, 1),
      columnSums: tf.sum(hidden, 0),
      total: tf.sum(hidden),
      denormals: tf.mul(tf.mul(hidden, 2 ** -100), tf.mul(tf.sum(tiny), 2 ** -40)),
    };
  };
}

async function resultsOn(runtime, threads, calls) {
  await useRuntime(runtime, { threads });
  const weights = tf.variable(tf.zeros([1301, 211]));
  using step = compile(stepOn(weights));
  let result;
  for (let call = 0; call < calls; call++) result = step(input, result);
  const all = { ...result, weights: toArrays(weights) };
  weights.dispose();
  return all;
}

const timed = (run) => profile(run, { seconds: 0.01 });

usingRuntimes(['native'], () => {
  test('results have the same bits on 1, 2 and 5 threads', async () => {
    const alone = await resultsOn('native', 1, 20);
    assertAllClose(alone, await resultsOn('wasm', 1, 20), { rtol: 1e-3, atol: 5e-3 });
    for (const threads of [2, 5]) assertEqual(await resultsOn('native', threads, 20), alone);
  });

  /** Small networks that meet in a shared norm, one of them recurrent, and that are updated in place in a scan. */
  async function branchesOn(threads, use) {
    await useRuntime('native', { threads });
    const weights = [1, 2, 3].map((seed) => tf.variable(tf.mul(toTensors(sample([48, 48], seed)), 0.1)));
    const layer = (x, w) => tf.tanh(tf.matMul(x, w));
    const update = (x) => {
      const [a, b, c] = weights;
      const remembered = scan((h, step) => ({ carry: layer(tf.add(h, step), c) }), x, tf.stack([x, x])).carry;
      const hidden = [layer(layer(x, a), a), layer(layer(x, b), a), remembered];
      const changes = hidden.map((h) => tf.matMul(x, h, true));
      const norm = tf.sqrt(tf.addN(changes.map((change) => tf.sum(tf.square(change)))));
      weights.forEach((w, i) => w.assign(tf.sub(w, tf.div(changes[i], norm))));
      return norm;
    };
    using phase = compile((xs) => scan((carry, x) => ({ carry, output: update(x) }), {}, xs).output);
    const batches = sample([10, 70, 48]);
    const result = use(() => ({ norms: phase(batches), ...toArrays({ ...weights }) }));
    tf.dispose(weights);
    return result;
  }

  test('independent branches give the same bits on 1, 2 and 5 threads', async () => {
    const repeated = (run) => ({ ...Array.from({ length: 30 }, run) });
    const alone = await branchesOn(1, repeated);
    for (const threads of [2, 5]) assertEqual(await branchesOn(threads, repeated), alone);
  });

  testOnPosix('branches get threads, and their kernels are profiled as on one', async () => {
    const [one, two] = [await branchesOn(1, timed), await branchesOn(2, timed)];
    const calls = ({ kernels }) => kernels.map(({ name, calls }) => `${name} ${calls}`).sort();
    expect([one.threads, two.threads]).toEqual([1, 2]);
    expect(calls(two)).toEqual(calls(one));
  });

  test('a profiled call gives the same result, also if it is arranged for threads that it does not use', async () => {
    await useRuntime('native', { threads: 2 });
    using step = compile(({ x, w }) => [1, 2, 3, 4, 5].reduce((h, k) => tf.matMul(h, tf.mul(w, k)), x));
    const chain = { x: sample([1000, 32]), w: sample([32, 32]) };
    let profiled;
    expect(timed(() => (profiled = step(chain))).threads).toBe(1);
    assertEqual(profiled, step(chain));
  });

  testOnPosix('a profile names each kernel, and only a large step gets the threads', async () => {
    await useRuntime('native', { threads: 8 });
    const [small, large] = [8, 320].map((size) => {
      const x = sample([size, size]);
      using step = compile((a) => tf.tanh(tf.matMul(a, a)));
      const found = profile(() => step(x), { seconds: 0.01 });
      expect(found.kernels).toMatchObject([
        { name: `matmul ${size}×${size}, depth ${size}: tanh`, calls: 1, flops: 2 * size ** 3 },
      ]);
      expect(found.kernels[0].seconds).toBeGreaterThan(0);
      expect(found.kernels[0].seconds).toBeLessThan(found.seconds);
      return found.threads;
    });
    expect([small, large]).toEqual([1, 8]);
  });
});

test('a thread count below 1, and a profile without native code, are refused', async () => {
  await expect(useRuntime('wasm', { threads: 0 })).rejects.toThrow('threads');
  await useRuntime('wasm');
  expect(() => profile(() => runOnce((x) => tf.neg(x), 1), { seconds: 0.001 })).toThrow('native runtime');
});
