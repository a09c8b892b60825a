import * as tf from '@tensorflow/tfjs-core';
import { beforeAll, expect, test } from '@jest/globals';
import { ndarray } from '@rl/tensor';
import { COMPILED, runOnce, usingRuntimes } from '../../testing/harness.js';

const spaced = (low, high, count) => Array.from({ length: count }, (_, i) => low + ((high - low) * i) / (count - 1));
const SIZES = [
  ...spaced(-37, 38.5, 3000).map((power) => 10 ** power),
  ...spaced(0.001, 1, 1000),
  ...spaced(1, 110, 3000),
];
const SPECIAL = [NaN, Infinity, -Infinity, 0, -0, 1, -1];
const XS = [...SPECIAL, ...SIZES, ...SIZES.map((x) => -x)].map(Math.fround);
const SMALLEST_NORMAL = 2 ** -126;

/** erf x = 2/√π · e^(−x²) · Σ 2ⁿ·x^(2n+1)/(2n+1)!!, whose terms share one sign. */
function erf(x) {
  if (!(Math.abs(x) < 6) || x === 0) return Math.sign(x);
  let [sum, term] = [0, x];
  for (let n = 0; n < 200; n++) [sum, term] = [sum + term, (term * 2 * x * x) / (2 * n + 3)];
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}

const periodic = { atol: 2e-7, limit: 1e5 };
/** The relative error is at most 1e-6 unless an entry says otherwise. These are the bounds in docs/runtimes.md. */
const FUNCTIONS = {
  ...Object.fromEntries(
    'exp expm1 log log1p sqrt tanh atan asin acos asinh acosh atanh'
      .split(' ')
      .map((name) => [name, { exact: Math[name] }]),
  ),
  erf: { exact: erf },
  rsqrt: { exact: (x) => 1 / Math.sqrt(x) },
  sigmoid: { exact: (x) => 1 / (1 + Math.exp(-x)) },
  softplus: { exact: (x) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x))) },
  floor: { exact: Math.floor, rtol: 0 },
  ceil: { exact: Math.ceil, rtol: 0 },
  sinh: { exact: Math.sinh, rtol: 1e-5 },
  cosh: { exact: Math.cosh, rtol: 1e-5 },
  sin: { exact: Math.sin, ...periodic },
  cos: { exact: Math.cos, ...periodic },
  tan: { exact: Math.tan, limit: 1.5 },
};

const OPERANDS = [...SPECIAL, 0.5, -0.5, 2, -2, 3, -3, 0.1, 7.3, -7.3, 40, 1e-20, 1e20].map(Math.fround);
const PAIRS = OPERANDS.flatMap((a) => OPERANDS.map((b) => [a, b]));
const DIVISIONS = spaced(1, 500, 500).map((k) => [
  Math.fround(k * Math.fround(0.1) * (1 - 2 ** -24)),
  Math.fround(0.1),
]);

function agrees(got, exact, { rtol = 1e-6, atol = SMALLEST_NORMAL }) {
  const rounded = Math.fround(exact);
  return Number.isFinite(rounded) ? Math.abs(got - exact) <= atol + rtol * Math.abs(exact) : Object.is(got, rounded);
}

usingRuntimes(COMPILED, () => {
  let results;
  beforeAll(() => {
    const fn = ({ x, pairs, divisions }) => ({
      ...Object.fromEntries(Object.keys(FUNCTIONS).map((name) => [name, tf[name](x)])),
      pow: tf.pow(...tf.unstack(pairs, 1)),
      atan2: tf.atan2(...tf.unstack(pairs, 1)),
      mod: tf.mod(...tf.unstack(divisions, 1)),
      modInfinity: tf.mod(x, Infinity),
    });
    results = runOnce(fn, { x: ndarray(XS), pairs: ndarray(PAIRS), divisions: ndarray(DIVISIONS) });
  });
  const at = (name, x) => results[name].data[XS.findIndex((other) => Object.is(other, x))];

  test.each(Object.entries(FUNCTIONS))(
    '%s is accurate, and keeps NaN and the infinities',
    (name, { exact, limit = Infinity, ...tolerance }) => {
      const points = XS.map((x, i) => ({ x, got: results[name].data[i], exact: exact(x) }));
      const inRange = points.filter(({ x }) => !Number.isFinite(x) || Math.abs(x) <= limit);
      expect(inRange.filter((point) => !agrees(point.got, point.exact, tolerance)).slice(0, 3)).toEqual([]);
    },
  );

  test('odd functions keep the sign of zero', () => {
    const odd = 'expm1 log1p sqrt tanh erf sin tan atan asin sinh asinh atanh floor ceil'.split(' ');
    expect(odd.filter((name) => !Object.is(at(name, -0), -0) || !Object.is(at(name, 0), 0))).toEqual([]);
  });

  test.each(['tanh', 'erf', 'sigmoid', 'sin', 'cos'])('%s never leaves [−1, 1]', (name) => {
    expect(XS.filter((x, i) => Number.isFinite(x) && !(Math.abs(results[name].data[i]) <= 1))).toEqual([]);
  });

  test('saturation is exact', () => {
    const ends = ['tanh', 'erf', 'sigmoid'].flatMap((name) => [at(name, -110), at(name, 110)]);
    expect(ends).toEqual([-1, 1, -1, 1, 0, 1]);
    expect([at('exp', -110), at('exp', 0), at('exp', 110), at('log', 1)]).toEqual([0, 1, Infinity, 0]);
  });

  test.each([
    ['pow', 2e-5],
    ['atan2', 1e-6],
  ])('%s follows Math in every special case', (name, rtol) => {
    const points = PAIRS.map(([a, b], i) => ({ a, b, got: results[name].data[i], exact: Math[name](a, b) }));
    expect(points.filter(({ got, exact }) => !agrees(got, exact, { rtol })).slice(0, 3)).toEqual([]);
  });

  test('mod stays between zero and its divisor', () => {
    expect([...results.mod.data].filter((rest) => !(rest >= 0 && rest <= Math.fround(0.1)))).toEqual([]);
    expect(at('modInfinity', 1)).toBe(1);
  });
});
