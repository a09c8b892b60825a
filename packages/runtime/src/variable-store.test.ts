import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from '@jest/globals';
import { assertEqual, Rng, zeros } from '@rl/tensor';
import fc from 'fast-check';
import { deviceTraffic } from '../../../testing/cuda.js';
import { onEmulator, onRuntimes } from '../../../testing/runtimes.js';
import { compile, toArrays, useRuntime, when } from './index.js';
import { COMPILED, EVERY, runOnce, usingRuntimes } from './testing/harness.js';

const counter = () => tf.variable(tf.tensor1d([0, 10]));
const incrementing = (v) => compile(() => v.assign(tf.add(v, 1)));
const reading = (v) => compile(() => tf.neg(v));

/** Ways to compute a variable's next value. All keep small whole numbers, so every runtime is exact. */
const RECIPES = [
  (a) => a,
  (a) => tf.transpose(a),
  (a) => tf.reverse(a, 0),
  (a, b) => tf.sub(a, b),
  (a, b) => tf.add(tf.transpose(a), b),
  (a, b) => tf.clipByValue(tf.matMul(a, b), -9, 9),
  (a, b) => tf.sub(a, tf.max(b, 0)),
  (a, b) => tf.sub(a, tf.slice(b, [1, 1], [1, 1])),
  (a, b) => tf.concat([tf.slice(a, 1), tf.slice(b, 0, 1)]),
  (a) => tf.clipByValue(tf.cumsum(a, 1), -9, 9),
  (a) => tf.gather(a, tf.range(a.shape[0] - 1, -1, -1, 'int32')),
];

/** Some variables, and a function that assigns them from each other at random. */
function randomAssignments(seed) {
  const start = new Rng(seed);
  const side = [2, 5, 9, 17][start.integer(4)];
  const variables = [0, 1, 2].map(() =>
    tf.variable(
      tf.tensor(
        Array.from({ length: side * side }, () => start.integer(7) - 3),
        [side, side],
      ),
    ),
  );
  const fn = () => {
    const rng = start.split('choices');
    const choose = (list) => list[rng.integer(list.length)];
    const values = variables.map((variable) => tf.clone(variable));
    for (let count = 2 + rng.integer(6); count > 0; count--) {
      const value = tf.clone(choose(RECIPES)(choose([...variables, ...values]), choose([...variables, ...values])));
      const variable = choose(variables);
      if (rng.integer(4) > 0) variable.assign(value);
      else when(tf.greater(tf.sum(choose(values)), 0), () => variable.assign(value));
      values.push(value);
    }
    return choose(values);
  };
  return { variables, fn };
}

usingRuntimes(EVERY, () => {
  test('functions share a variable, and eager code and compiled code see what the other wrote', () => {
    const v = counter();
    using increment = incrementing(v);
    using read = reading(v);
    increment();
    increment();
    assertEqual(read(), [-2, -12]);
    expect(tf.mul(v, 2).arraySync()).toEqual([4, 24]);
    increment();
    expect(v.arraySync()).toEqual([3, 13]);
    v.assign(tf.tensor1d([7, 8]));
    assertEqual(read(), [-7, -8]);
    increment();
    increment.close();
    assertEqual(read(), [-8, -9]);
    read.close();
    expect(v.arraySync()).toEqual([8, 9]);
  });

  test('nothing that was taken from a variable, or given to it, changes afterwards', async () => {
    const given = tf.tensor1d([0, 10]);
    const [v, other] = [tf.variable(given), counter()];
    using increment = incrementing(v);
    const takers = [
      () => given,
      () => tf.clone(v),
      () => tf.reshape(v, [2]),
      () => v.dataSync(),
      () => v.data(),
      () => (other.assign(v), other),
      () => tf.variable(v),
    ];
    const taken = [];
    for (const take of takers) {
      taken.push(await take());
      increment();
    }
    expect(taken.map((x) => (x instanceof tf.Tensor ? x.dataSync() : x)[0])).toEqual([0, 1, 2, 3, 4, 5, 6]);
  });

  test('variables of each dtype can be swapped', () => {
    const pairs = ['float32', 'int32', 'bool'].map((dtype) =>
      [0, 1].map((value) => tf.variable(tf.scalar(value, dtype))),
    );
    runOnce(() => {
      for (const [a, b] of pairs) {
        const old = tf.clone(a);
        a.assign(b);
        b.assign(old);
      }
    });
    expect(pairs.flat().map((variable) => variable.arraySync())).toEqual([1, 0, 1, 0, 1, 0]);
  });
});

usingRuntimes(COMPILED, (runtime) => {
  test('random assignments leave what eager tfjs leaves', async () => {
    const agrees = async (seeds) => {
      const outcomes = [];
      for (const name of ['tfjs-cpu', runtime]) {
        await useRuntime(name);
        const cases = seeds.map(randomAssignments);
        using step = compile(() => ({ ...cases.map(({ fn }) => fn()) }));
        const variables = cases.flatMap((one) => one.variables);
        outcomes.push({ first: step(), second: step(), variables: toArrays({ ...variables }) });
        variables.forEach((variable) => variable.dispose());
      }
      assertEqual(outcomes[1], outcomes[0]);
    };
    const seeds = fc.array(fc.noBias(fc.nat()), { minLength: 10, maxLength: 10 });
    await fc.assert(fc.asyncProperty(seeds, agrees), {
      seed: 1,
      numRuns: runtime === 'native' ? 3 : 20,
      endOnFailure: true,
    });
  });

  test('a disposed variable is named', () => {
    const v = counter();
    using increment = incrementing(v);
    increment();
    v.dispose();
    expect(() => increment()).toThrow(`the disposed variable ${v.name}`);
  });
});

onRuntimes(['native', 'cuda'], (other) => {
  test('a function shares a variable with one on wasm', async () => {
    const v = counter();
    const [increment, read] = [{}, {}];
    for (const name of [other, 'wasm']) {
      await useRuntime(name);
      [increment[name], read[name]] = [incrementing(v), reading(v)];
    }
    [other, other, 'wasm', 'wasm', other, 'wasm'].forEach((name, i) => {
      increment[name]();
      for (const reader of [other, 'wasm']) assertEqual(read[reader](), [-1 - i, -11 - i]);
    });
  });
});

onEmulator(() => {
  test.each([1, 4])('a variable that the processor reads after %i runs costs no wait of its own', async (runs) => {
    const v = counter();
    await useRuntime('wasm');
    using read = reading(v);
    await useRuntime('cuda');
    using increment = incrementing(v);
    let total = 0;
    const round = (count) => {
      for (let run = 0; run < count; run++) increment();
      total += count;
      assertEqual(read(), [-total, -10 - total]);
    };
    round(runs);
    expect(await deviceTraffic(() => round(runs))).toMatchObject({ waits: runs });
    // Out of step, it is fetched when it is read, and comes back only around the run that was expected.
    expect(await deviceTraffic(() => round(20))).toMatchObject({ waits: 21, downloads: runs > 1 ? 4 : 3 });
    v.assign(tf.tensor1d([7, 8]));
    increment();
    assertEqual(read(), [-8, -9]);
  });
});

test("weights stay right when WebAssembly's memory grows", async () => {
  await useRuntime('wasm');
  const v = counter();
  using increment = incrementing(v);
  using read = reading(v);
  for (let round = 1; round <= 3; round++) {
    increment();
    assertEqual(
      runOnce((x) => tf.add(tf.sum(x), v), zeros([round * 2 ** 22])),
      [round, 10 + round],
    );
    assertEqual(read(), [-round, -10 - round]);
  }
  expect(v.arraySync()).toEqual([3, 13]);
});
