import { THREEFRY_PARITY, THREEFRY_ROTATIONS, THREEFRY_ROUNDS } from '@rl/tensor/internal';
import type { Value } from './form.js';
import type { LoopWriter } from './writer.js';

/*
 * Vector mathematics from the loop form's primitives. Every function keeps NaN and the infinities. The coefficients,
 * lowest power first, are weighted minimax fits whose relative error is below 3e-8 before rounding.
 */

/** (eʳ − 1 − r)/r² for |r| ≤ ½ ln 2. */
const EXP = [0.499999981, 0.166665424, 0.0416672054, 0.00836669156, 0.00138824889];
/** (2·atanh s − 2s)/s³ in s², for |s| ≤ 0.1716. */
const LOG = [0.666667765, 0.39977527, 0.298721531];
/** (sin r − r)/r³ and (cos r − 1)/r² in r², for |r| ≤ π/4. */
const SIN = [-0.166666545, 0.00833215098, -0.000195135216];
const COS = [-0.499999997, 0.0416666218, -0.00138867138, 2.43856563e-5];
/** (atan r − r)/r³ in r², for |r| ≤ 1. */
const ATAN = [
  -0.33333167, 0.199941372, -0.142142091, 0.106789403, -0.075805782, 0.0435535399, -0.0165811842, 0.00297459043,
];

/** f(x)/x as a quotient in x², for |x| ≤ limit. At the limit f is 1 in float32. */
interface Sigmoid {
  readonly limit: number;
  readonly above: readonly number[];
  readonly below: readonly number[];
}
const TANH: Sigmoid = {
  limit: 8.9375,
  above: [1, 0.133797082, 0.00349402296, 2.0583291e-5, 1.33188147e-8],
  below: [1, 0.467130235, 0.0258710292, 0.000328307386, 7.76191255e-7],
};
const ERF: Sigmoid = {
  limit: 4,
  above: [1.12837914, 0.19354469, 0.0531016744, 0.00388332116, 0.000284564341, 1.98677239e-6],
  below: [1, 0.504857072, 0.115349826, 0.0152072071, 0.00118556358, 3.74199879e-5],
};

const SIGN = 0x80000000;
/** Adding this leaves a small float rounded to an integer, which is also in the sum's low bits. */
const ROUNDER = 1.5 * 2 ** 23;

/** A constant as a sum of parts whose products with small integers are exact in float32. */
function split(value: number, fractionBits: readonly number[]): number[] {
  let rest = value;
  const parts = fractionBits.map((bits) => {
    const part = Math.round(rest * 2 ** bits) / 2 ** bits;
    rest -= part;
    return part;
  });
  return [...parts, rest];
}
const LN2 = split(Math.LN2, [12]);
const HALF_PI = split(Math.PI / 2, [7, 15, 23]);

function polynomial(w: LoopWriter, x: Value, coefficients: readonly number[]): Value {
  return coefficients.map((c) => w.float(c)).reduceRight((sum, c) => w.op('fma', sum, x, c));
}

/** x + x³·p(x²) */
function oddSeries(w: LoopWriter, x: Value, coefficients: readonly number[]): Value {
  const square = w.op('multiply', x, x);
  return w.op('fma', w.op('multiply', x, square), polynomial(w, square, coefficients), x);
}

/** A series loses the sign of −0. */
function keepingZero(w: LoopWriter, x: Value, result: Value): Value {
  return w.op('select', w.op('equal', x, w.float(0)), x, result);
}

export function clamp(w: LoopWriter, x: Value, low: number, high: number): Value {
  return w.op('min', w.op('max', x, w.float(low)), w.float(high));
}

export const abs = (w: LoopWriter, x: Value): Value => w.op('and', x, w.int(~SIGN));
export const negate = (w: LoopWriter, x: Value): Value => w.op('xor', x, w.int(SIGN));
const withSignOf = (w: LoopWriter, magnitude: Value, x: Value): Value =>
  w.op('xor', magnitude, w.op('and', x, w.int(SIGN)));

export function round(w: LoopWriter, x: Value): Value {
  const [size, large] = [abs(w, x), w.float(2 ** 23)];
  const rounded = w.op('subtract', w.op('add', size, large), large);
  return w.op('select', w.op('less', size, large), withSignOf(w, rounded, x), x);
}

export function floor(w: LoopWriter, x: Value): Value {
  const nearest = round(w, x);
  return w.op('subtract', nearest, w.op('and', w.op('less', x, nearest), w.float(1)));
}

/** Writes x as n·period + rest, with n as an integer. */
function reduceRange(w: LoopWriter, x: Value, period: readonly number[]): { n: Value; rest: Value } {
  const sum = w.op('fma', x, w.float(1 / period.reduce((a, b) => a + b)), w.float(ROUNDER));
  const count = w.op('subtract', sum, w.float(ROUNDER));
  const rest = period.reduce((left, part) => w.op('fma', count, w.float(-part), left), x);
  return { n: w.op('intSubtract', sum, w.float(ROUNDER)), rest };
}

function exponential(w: LoopWriter, x: Value): { n: Value; fraction: Value; whole: Value } {
  const { n, rest } = reduceRange(w, clamp(w, x, -104.5, 89), LN2);
  const fraction = w.op('fma', w.op('multiply', rest, rest), polynomial(w, rest, EXP), rest);
  // 2ⁿ goes in as two factors, so that overflow and underflow come out of ordinary multiplication.
  const half = w.shift('shiftRightSigned', n, 1);
  const whole = [half, w.op('intSubtract', n, half)].reduce(
    (product, power) => w.op('multiply', product, w.shift('shiftLeft', w.op('intAdd', power, w.int(127)), 23)),
    w.op('add', fraction, w.float(1)),
  );
  return { n, fraction, whole };
}

export const exp = (w: LoopWriter, x: Value): Value => exponential(w, x).whole;

export function expm1(w: LoopWriter, x: Value): Value {
  const { n, fraction, whole } = exponential(w, x);
  return keepingZero(
    w,
    x,
    w.op('select', w.op('intEqual', n, w.int(0)), fraction, w.op('subtract', whole, w.float(1))),
  );
}

export function log(w: LoopWriter, x: Value): Value {
  const denormal = w.op('less', x, w.float(2 ** -126));
  const normal = w.op('select', denormal, w.op('multiply', x, w.float(2 ** 24)), x);
  // x = 2ᵉ·m with m in [√½, √2), and log m = 2·atanh((m − 1)/(m + 1)).
  const e = w.shift('shiftRightSigned', w.op('intSubtract', normal, w.float(Math.SQRT1_2)), 23);
  const m = w.op('intSubtract', normal, w.shift('shiftLeft', e, 23));
  const s = w.op('divide', w.op('subtract', m, w.float(1)), w.op('add', m, w.float(1)));
  const logM = w.op(
    'multiply',
    oddSeries(
      w,
      s,
      LOG.map((c) => c / 2),
    ),
    w.float(2),
  );
  const exponent = w.op('toFloat', w.op('intSubtract', e, w.op('and', denormal, w.int(24))));
  const result = LN2.reduceRight((sum, part) => w.op('fma', exponent, w.float(part), sum), logM);
  const atEdge = w.op('select', w.op('equal', x, w.float(0)), w.float(-Infinity), w.float(NaN));
  const positive = w.op('select', w.op('less', x, w.float(Infinity)), result, x);
  return w.op('select', w.op('less', w.float(0), x), positive, atEdge);
}

/** log(u)·x/(u − 1) with u = 1 + x cancels the rounding of u. Goldberg 1991, theorem 4. */
export function log1p(w: LoopWriter, x: Value): Value {
  const u = w.op('add', x, w.float(1));
  const corrected = w.op('multiply', log(w, u), w.op('divide', x, w.op('subtract', u, w.float(1))));
  return w.op('select', w.op('or', w.op('equal', u, w.float(1)), w.op('equal', u, w.float(Infinity))), x, corrected);
}

function sigmoidal(w: LoopWriter, x: Value, { limit, above, below }: Sigmoid): Value {
  const inside = clamp(w, x, -limit, limit);
  const square = w.op('multiply', inside, inside);
  const numerator = w.op('multiply', inside, polynomial(w, square, above));
  return clamp(w, w.op('divide', numerator, polynomial(w, square, below)), -1, 1);
}

export const tanh = (w: LoopWriter, x: Value): Value => sigmoidal(w, x, TANH);
export const erf = (w: LoopWriter, x: Value): Value => sigmoidal(w, x, ERF);

/** sin(x + quarters·π/2). Accurate for |x| up to 1e5; beyond that it only stays in [−1, 1]. */
function sine(w: LoopWriter, x: Value, quarters: number): Value {
  const { n, rest } = reduceRange(w, x, HALF_PI);
  const r = w.op('add', clamp(w, rest, -0.8, 0.8), w.op('subtract', x, x));
  const quadrant = w.op('intAdd', n, w.int(quarters));
  const even = w.op('intEqual', w.op('and', quadrant, w.int(1)), w.int(0));
  const value = w.op('select', even, oddSeries(w, r, SIN), polynomial(w, w.op('multiply', r, r), [1, ...COS]));
  return withSignOf(w, value, w.shift('shiftLeft', quadrant, 30));
}

export const sin = (w: LoopWriter, x: Value): Value => keepingZero(w, x, sine(w, x, 0));
export const cos = (w: LoopWriter, x: Value): Value => sine(w, x, 1);

export function atan(w: LoopWriter, x: Value): Value {
  const size = abs(w, x);
  const large = w.op('less', w.float(1), size);
  const angle = oddSeries(w, w.op('select', large, w.op('divide', w.float(1), size), size), ATAN);
  return withSignOf(w, w.op('select', large, w.op('subtract', w.float(Math.PI / 2), angle), angle), x);
}

export function pow(w: LoopWriter, base: Value, power: Value): Value {
  const isWhole = (x: Value): Value => w.op('equal', round(w, x), x);
  const size = exp(w, w.op('multiply', power, log(w, abs(w, base))));
  const signed = w.op('select', isWhole(w.op('multiply', power, w.float(0.5))), size, withSignOf(w, size, base));
  const finiteNegative = w.op('and', w.op('less', base, w.float(0)), w.op('less', w.float(-Infinity), base));
  const result = w.op('select', isWhole(power), signed, w.op('select', finiteNegative, w.float(NaN), size));
  return w.op('select', w.op('equal', power, w.float(0)), w.float(1), result);
}

function threefry(w: LoopWriter, [key0, key1, counter0, counter1]: readonly Value[]): Value[] {
  const keys = [key0, key1, w.op('xor', w.op('xor', key0, key1), w.int(THREEFRY_PARITY))];
  let a = w.op('intAdd', counter0, key0);
  let b = w.op('intAdd', counter1, key1);
  for (let turn = 0; turn < THREEFRY_ROUNDS; turn++) {
    const rotation = THREEFRY_ROTATIONS[turn % 8];
    a = w.op('intAdd', a, b);
    b = w.op('xor', w.op('or', w.shift('shiftLeft', b, rotation), w.shift('shiftRight', b, 32 - rotation)), a);
    if (turn % 4 !== 3) continue;
    const injection = (turn + 1) / 4;
    a = w.op('intAdd', a, keys[injection % 3]);
    b = w.op('intAdd', b, w.op('intAdd', keys[(injection + 1) % 3], w.int(injection)));
  }
  return [a, b];
}

/** The top 23 bits as the midpoint of one of 2²³ cells, so never 0 or 1. */
function unitInterval(w: LoopWriter, bits: Value): Value {
  return w.op('fma', w.op('toFloat', w.shift('shiftRight', bits, 9)), w.float(2 ** -23), w.float(2 ** -24));
}

export function uniform(w: LoopWriter, ...words: Value[]): Value {
  return unitInterval(w, threefry(w, words)[0]);
}

/** Box-Muller. */
export function normal(w: LoopWriter, ...words: Value[]): Value {
  const [u, v] = threefry(w, words).map((bits) => unitInterval(w, bits));
  const radius = w.op('sqrt', w.op('multiply', log(w, u), w.float(-2)));
  return w.op('multiply', radius, cos(w, w.op('multiply', v, w.float(2 * Math.PI))));
}
