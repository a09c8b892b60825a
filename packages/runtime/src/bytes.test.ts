import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from '@jest/globals';
import { loadProgram } from '@rl/compiler';
import { bounded, Rng, zeros } from '@rl/tensor';
import { compile, scan, traceProgram } from './index.js';
import { COMPILED, ints, testCases, usingRuntimes } from './testing/harness.js';

const bytes = (...shape) => bounded({ shape, dtype: 'uint8', low: 0, high: 255 }).sample(new Rng(1));
const float = (x) => tf.cast(x, 'float32');

usingRuntimes(COMPILED, () => {
  testCases(
    { x: bytes(5, 37), one: bytes(), words: ints([[300, -1, 7]]), three: bytes(1, 3) },
    {
      'uint8 as it is': ({ x }) => x,
      'uint8 with tails, strides and repeats': ({ x, one }) => ({
        scaled: tf.div(float(x), 255),
        turned: tf.transpose(x),
        strided: tf.stridedSlice(x, [4, 35], [0, 0], [-1, -3]),
        repeated: tf.add(tf.slice(x, [0, 1], [5, 1]), tf.add(x, one)),
      }),
      'uint8 and int32 in kernels that are otherwise equal': ({ words, three }) => ({
        words: tf.cumsum(words, 1),
        three: tf.cumsum(three, 1),
      }),
      'uint8 in reductions, products and look-ups': ({ x }) => ({
        rows: tf.sum(x, 1),
        columns: tf.max(x, 0),
        product: tf.matMul(float(x), float(x), false, true),
        rowsAt: tf.gather(x, tf.tensor([4, 0], [2], 'int32')),
        indices: tf.gather(tf.range(0, 512, 2), tf.reshape(x, [-1])),
      }),
      'uint8 in a scan': ({ x }) =>
        scan((sum, row) => ({ carry: tf.add(sum, row), output: tf.mul(sum, row) }), tf.zeros([37], 'int32'), x),
    },
  );

  test('one function takes uint8 and then int32', () => {
    using step = compile((x) => tf.add(x, x));
    const small = { ...zeros([1], 'uint8'), data: Uint8Array.of(200) };
    expect([small, ints([1000]), small].map((x) => step(x).data[0])).toEqual([400, 2000, 400]);
  });
});

test('a program keeps uint8 as bytes, and refuses wider numbers in their place', () => {
  const program = traceProgram(({ x }) => ({ y: float(x) }), { x: bytes(2) });
  expect(program.graph.inputs).toEqual([{ shape: [2], dtype: 'int32', bytes: true }]);
  using loaded = loadProgram(program);
  expect(() => loaded.run({ x: ints([1, 256]) })).toThrow('as uint8 [2], but it is int32 [2]');
});
