import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from '@jest/globals';
import { assertAllClose, assertEqual, decodeState, encodeState, Rng } from '@rl/tensor';
import { compile, keyedRng, tensorRng } from '../index.js';
import { eagerly, EVERY, ints, runOnce, usingRuntimes } from '../testing/harness.js';

const COUNT = 20_000;
const moment = (data, power) => data.reduce((sum, x) => sum + x ** power, 0) / data.length;
const drawing = (rng) => () => ({ normal: rng.normal([COUNT]), uniform: rng.uniform([COUNT]) });

usingRuntimes(EVERY, () => {
  test('draws are those of eager code, call after call, and have the moments of their laws', () => {
    using rng = tensorRng(new Rng(1));
    using twin = tensorRng(new Rng(1));
    using step = compile(drawing(rng));
    const [first, second] = [step(), step()];
    for (const drawn of [first, second]) {
      const expected = eagerly(drawing(twin), {});
      assertEqual(drawn.uniform, expected.uniform);
      assertAllClose(drawn.normal, expected.normal, { rtol: 1e-6, atol: 3e-6 });
    }
    // Each bound is four standard errors, from the variance of the term that is averaged.
    const near = (got, mean, variance) => expect(Math.abs(got - mean)).toBeLessThan(4 * Math.sqrt(variance / COUNT));
    near(moment(first.normal.data, 1), 0, 1);
    near(moment(first.normal.data, 2), 1, 2);
    near(moment(first.normal.data, 4), 3, 96);
    near(moment(first.uniform.data, 1), 1 / 2, 1 / 12);
    near(moment(first.uniform.data, 2), 1 / 3, 4 / 45);
    near(
      moment(
        first.normal.data.map((x, i) => x * second.normal.data[i]),
        1,
      ),
      0,
      1,
    );
    expect(first.uniform.data.every((x) => x > 0 && x < 1)).toBe(true);
  });

  test('saved state repeats the draws, and the counter carries into its second word', () => {
    using rng = tensorRng(new Rng(2));
    using step = compile(drawing(rng));
    step();
    const saved = encodeState(rng.saveState());
    const next = step();
    rng.restoreState(decodeState(saved));
    assertEqual(step(), next);
    rng.restoreState({ key: ints([2 ** 30 - 2, 2 ** 29 + 1]) });
    step();
    assertEqual(rng.saveState(), { key: ints([0, 2 ** 29 + 2]) });
  });

  test("a keyed row does not depend on its batch, and a generator's draws differ", () => {
    using step = compile((keys) => {
      const rng = keyedRng(keys);
      return tf.stack([rng.normal([keys.shape[0], 3]), rng.normal([keys.shape[0], 3])], 1);
    });
    const keys = Array.from({ length: 7 }, (_, i) => [-(2 ** 31) + i, 2 ** 31 - 1]);
    const { data } = step(ints(keys));
    expect(keys.flatMap((key) => [...step(ints([key])).data])).toEqual([...data]);
    expect(new Set(data).size).toBe(data.length);
  });

  test('keys and shapes are checked', () => {
    expect(() => runOnce((x) => keyedRng(x).normal([1]), 1)).toThrow('keys must be int32 [..., 2]');
    expect(() => runOnce((keys) => keyedRng(keys).normal([2]), ints([[1, 2]]))).toThrow(
      'must start with the batch shape',
    );
  });
});
