import * as tf from '@tensorflow/tfjs-core';
import { expect, test } from '@jest/globals';
import { ndarray, zeros } from '@rl/tensor';
import { keyedRng, scan, traceProgram, withFrozenVariables, withSubstitutes } from '../index.js';
import {
  COMPILED,
  differentiated,
  EVERY,
  ints,
  runOnce,
  sample,
  testCases,
  usingRuntimes,
} from '../testing/harness.js';

const INPUT = {
  xs: ndarray([1, 2, 3]),
  start: sample([4]),
  steps: sample([5, 4]),
  grid: sample([3, 2, 4]),
  matrix: sample([4, 4]),
  empty: zeros([3, 0]),
};
const [weight, target] = [1, 2].map((seed) => tf.variable(tf.tensor(sample([4], seed).data)));

const horner = (sum, x) => ({ carry: tf.add(tf.mul(sum, 10), x), output: sum });
const cell = (w) => (h, x) => ({ carry: tf.tanh(tf.add(tf.mul(h, w), x)), output: tf.mul(h, x) });
const both = ({ carry, output }) => tf.add(output, carry);
const forWeight = (loss) => tf.variableGrads(() => tf.add(tf.sum(loss()), tf.sum(weight)), [weight]).grads[weight.name];

usingRuntimes(EVERY, () => {
  testCases(INPUT, {
    forward: [({ xs }) => scan(horner, tf.scalar(0), xs), { carry: ndarray(123), output: ndarray([0, 1, 12]) }],
    reverse: [
      ({ xs }) => scan(horner, tf.scalar(0), xs, { reverse: true }),
      { carry: ndarray(321), output: ndarray([32, 3, 0]) },
    ],
    'a gradient worked out by hand': [
      ({ xs }) => tf.grad((x) => scan(horner, tf.scalar(0), x).carry)(xs),
      ndarray([100, 10, 1]),
    ],
    'integer carries that trade places': [
      ({ xs }) =>
        scan(
          ({ a, b }) => ({ carry: { a: b, b: tf.add(a, b) }, output: a }),
          { a: tf.scalar(2, 'int32'), b: tf.scalar(3, 'int32') },
          xs,
        ),
      { carry: { a: ints(8), b: ints(13) }, output: ints([2, 3, 5]) },
    ],
    'a bool carry': [
      ({ xs }) =>
        tf.cast(scan((flag) => ({ carry: tf.logicalNot(flag), output: flag }), tf.scalar(true), xs).output, 'int32'),
      ints([1, 0, 1]),
    ],
    'no carry': [
      ({ xs }) => scan((carry, x) => ({ carry, output: tf.neg(x) }), {}, xs),
      { carry: {}, output: ndarray([-1, -2, -3]) },
    ],
  });
});

usingRuntimes(COMPILED, () => {
  testCases(INPUT, {
    'gradients for the carry, the sequence and a captured tensor': ({ start, steps }) =>
      differentiated((h, x, w) => both(scan(cell(w), h, x)), start, steps, tf.neg(start)),
    'gradients in reverse': ({ start, steps }) =>
      differentiated((h, x) => both(scan(cell(h), h, x, { reverse: true })), start, steps),
    'length 1': ({ start, steps }) => differentiated((h, x) => both(scan(cell(h), h, x)), start, tf.slice(steps, 2, 1)),
    'a captured variable': ({ start, steps }) => forWeight(() => both(scan(cell(weight), start, steps))),
    'a frozen variable': ({ start, steps }) =>
      forWeight(() => withFrozenVariables(() => both(scan(cell(weight), start, steps)))),
    'a substitute in the body': ({ start, steps }) =>
      differentiated(
        (h) => both(scan((c, x) => withSubstitutes([[weight, target]], () => cell(weight)(c, x)), h, steps)),
        start,
      ),
    'a matrix product on the carry': ({ matrix, steps }) =>
      differentiated(
        (m, xs) => scan((h, x) => ({ carry: tf.tanh(tf.add(tf.matMul(h, tf.transpose(h)), x)) }), m, xs).carry,
        tf.div(matrix, 4),
        steps,
      ),
    'a carry that is transposed in place': ({ matrix, xs }) =>
      scan((h) => ({ carry: tf.transpose(h), output: h }), matrix, xs),
    nested: ({ start, grid }) => {
      const outer = (w) => (h, rows) => scan(cell(w), h, rows, { reverse: true });
      return differentiated((h, x, w) => both(scan(outer(w), h, x)), start, grid, tf.neg(start));
    },
    'a variable in a nested body': ({ start, grid }) =>
      forWeight(() => both(scan((h, rows) => scan(cell(weight), h, rows), start, grid))),
    'records with an integer among them': ({ start, steps }) => {
      const body = ({ state: { h }, count }, { x, index }) => ({
        carry: { state: { h: tf.sin(tf.add(h, x)) }, count: tf.add(count, index) },
        output: { scaled: tf.mul(h, tf.cast(count, 'float32')), count },
      });
      const run = (h, x) =>
        scan(body, { state: { h }, count: tf.scalar(1, 'int32') }, { x, index: tf.range(0, 5, 1, 'int32') });
      return differentiated((h, x) => run(h, x).output.scaled, start, steps);
    },
    'an integer result that is cast to float32': ({ xs }) => {
      const body = ({ n, h }, x) => ({ carry: { n: tf.add(n, n), h: tf.mul(h, x) } });
      const product = ({ n, h }) => tf.mul(tf.cast(n, 'float32'), h);
      return differentiated((x) => product(scan(body, { n: tf.scalar(1, 'int32'), h: tf.scalar(1) }, x).carry), xs);
    },
    // A count is constant between whole numbers. Eager tfjs passes gradients through a cast to int32, so it is no guide.
    'only integer results': [
      ({ xs }) => {
        const count = (x) =>
          scan((n, y) => ({ carry: tf.add(n, tf.cast(y, 'int32')) }), tf.scalar(0, 'int32'), x).carry;
        return tf.grad((x) => tf.cast(count(x), 'float32'))(xs);
      },
      zeros([3]),
    ],
    'values passed straight through': ({ start, steps }) =>
      differentiated(
        (h, xs, w) => both(scan((carry, x) => ({ carry: x, output: w }), h, xs)),
        start,
        steps,
        tf.neg(start),
      ),
    'empty slices and carries': [
      ({ empty, xs }) =>
        scan(
          ({ n, e }, { x, y }) => ({ carry: { n: tf.add(n, x), e: tf.add(e, y) }, output: y }),
          { n: tf.scalar(0), e: tf.zeros([0]) },
          { x: xs, y: empty },
        ),
      { carry: { n: ndarray(6), e: zeros([0]) }, output: zeros([3, 0]) },
    ],
  });

  test('what a loop cannot do is refused', () => {
    const key = tf.tensor1d([1, 2], 'int32');
    const inBody = (action) => (x) => scan((carry, step) => (action(step), { carry }), x.start, x.steps).carry;
    for (const keys of [key, tf.variable(key, false)]) {
      const drawing = inBody(() => keyedRng(keys).normal([1]));
      expect(() => runOnce(drawing, INPUT)).toThrow('the same random draws');
    }
    const assigning = inBody((x) => weight.assign(x));
    expect(() => runOnce((x) => forWeight(() => assigning(x)), INPUT)).toThrow('Take the gradient inside the body');
  });
});

test('the graph does not grow with the length', () => {
  const fn = ({ x }) => ({ dx: tf.grad((xs) => scan(horner, tf.scalar(0), xs).carry)(x) });
  const [short, long] = [5, 500].map((length) => traceProgram(fn, { x: zeros([length]) }).graph.nodes.length);
  expect(long).toBe(short);
});

test('a body of thousands of ops has a gradient', () => {
  const body = (sum, x) => ({ carry: tf.square(new Array(4000).fill(x).reduce((y, term) => tf.add(y, term), sum)) });
  const loss = (xs) => scan(body, tf.scalar(0), xs).carry;
  const { graph } = traceProgram(({ x }) => ({ dx: tf.grad(loss)(x) }), { x: zeros([2]) });
  expect(graph.nodes.filter(({ op }) => op === 'scan')).toHaveLength(2);
});

test('sequences and carries are checked', () => {
  const [zero, xs] = [tf.scalar(0), tf.ones([2])];
  expect(() => scan(horner, zero, tf.zeros([0]))).toThrow('length 1 or more');
  expect(() => scan(horner, zero, { a: xs, b: tf.ones([3]) })).toThrow('one first axis');
  expect(() => scan(() => ({ carry: xs }), zero, xs)).toThrow('starts as float32 [] but comes back float32 [2]');
  expect(() => scan(({ a }) => ({ carry: { a, b: a } }), { a: zero }, xs)).toThrow('has no initial value');
});

test('the caller owns a carry that was passed through', () => {
  const zero = tf.scalar(0);
  scan((carry) => ({ carry }), zero, tf.ones([2])).carry.dispose();
  expect(zero.isDisposed).toBe(false);
});
