import { THREEFRY_PARITY, THREEFRY_ROTATIONS, THREEFRY_ROUNDS } from '@rl/tensor/internal';
import { TRANSFORM_LIBRARY } from './transform-library.js';

/** How many columns `applyLayer` sums at a time. More sums than this do not stay in registers. */
export const BLOCK = 8;
const eachColumn = (write: (column: number) => string): string[] => Array.from({ length: BLOCK }, (_, i) => write(i));

/** The functions that a generated module may need, as source. It gets only those that it calls. */
export const LIBRARY = {
  f32: `const f32 = Math.fround;`,

  read: `/** Copies a number, a list of any depth or a typed array. With \`counts\`, each value is an index below its count. */
function read(value, into, name, counts) {
  let values = ArrayBuffer.isView(value?.data) ? value.data : value;
  if (typeof values === 'number' || typeof values === 'boolean') values = [values];
  if (Array.isArray(values) && typeof values[0] === 'object') values = flatten(values, []);
  const isList = Array.isArray(values) || ArrayBuffer.isView(values);
  if (!isList || values.length !== into.length) {
    const got = isList ? \`has \${values.length}\` : value === undefined ? 'is missing' : 'is not a list of numbers';
    throw new RangeError(\`act: \${name} needs \${into.length} value\${into.length === 1 ? '' : 's'}, but it \${got}.\`);
  }
  const isWhole = into instanceof Int32Array;
  for (let i = 0; i < into.length; i++) {
    const x = typeof values[i] === 'boolean' ? Number(values[i]) : values[i];
    into[i] = typeof x === 'number' ? x : NaN;
    const count = counts?.[i % counts.length];
    if (isWhole ? into[i] === x && (!count || (x >= 0 && x < count)) : Number.isFinite(into[i])) continue;
    const float = Number.isFinite(x) ? 'within the range of float32' : 'a finite number';
    const wanted = count ? \`a whole number from 0 to \${count - 1}\` : isWhole ? 'a whole number' : float;
    throw new RangeError(\`act: value \${i} of \${name} must be \${wanted}, but it is \${typeof x === 'string' ? 'text' : x}.\`);
  }
  return values;
}

function flatten(list, all) {
  for (const entry of list) {
    if (Array.isArray(entry) || ArrayBuffer.isView(entry)) flatten(entry, all);
    else all.push(entry);
  }
  return all;
}`,

  split: `/** Keeps what rounding to float32 takes from each value, as two more float32. */
function split(values, first, second) {
  for (let i = 0; i < first.length; i++) {
    const rest = values[i] - Math.fround(values[i]);
    first[i] = rest;
    second[i] = rest - first[i];
  }
}`,

  seedOf: `function seedOf(options = {}) {
  if (typeof options !== 'object' || options === null || Object.keys(options).some((key) => key !== 'seed')) {
    throw new TypeError('createPolicy: the only option is a seed, as in createPolicy({ seed: 1 }).');
  }
  if (options.seed === undefined || Number.isSafeInteger(options.seed)) return options.seed;
  const got = typeof options.seed === 'string' ? 'text' : options.seed;
  throw new RangeError(\`createPolicy: seed must be a whole number, but it is \${got}.\`);
}`,

  generator: `/** A function that gives 32 random bits, by xoshiro128** (Blackman and Vigna 2018). Not for cryptography. */
function generator(seed = Math.floor(Math.random() * 2 ** 53)) {
  const s = Int32Array.from([0, 1].flatMap((half) => threefry(seed | 0, Math.floor(seed / 2 ** 32), half, -1)));
  return () => {
    const bits = Math.imul(rotate(Math.imul(s[1], 5), 7), 9);
    const shifted = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate(s[3], 11);
    return bits;
  };
}`,

  uniform: `function uniform(key0, key1, counter0, counter1) {
  return unitInterval(threefry(key0, key1, counter0, counter1)[0]);
}`,

  normal: `/** Box-Muller. */
function normal(key0, key1, counter0, counter1) {
  const [u, v] = threefry(key0, key1, counter0, counter1);
  return Math.sqrt(-2 * Math.log(unitInterval(u))) * Math.cos(2 * Math.PI * unitInterval(v));
}`,

  unitInterval: `/** Strictly between 0 and 1. */
const unitInterval = (bits) => ((bits >>> 9) + 0.5) / 2 ** 23;`,

  threefry: `const ROTATIONS = [${THREEFRY_ROTATIONS.join(', ')}];
const rotate = (x, by) => (x << by) | (x >>> (32 - by));

/** Two words of random bits for a key and a counter, by Threefry-2x32-20 (Salmon et al. 2011). */
function threefry(key0, key1, counter0, counter1) {
  const keys = [key0, key1, key0 ^ key1 ^ 0x${THREEFRY_PARITY.toString(16)}];
  let a = counter0;
  let b = counter1;
  for (let turn = 0; ; turn++) {
    a = (a + keys[turn % 3]) | 0;
    b = (b + keys[(turn + 1) % 3] + turn) | 0;
    if (turn === ${THREEFRY_ROUNDS / 4}) return [a, b];
    for (let round = 4 * turn; round < 4 * turn + 4; round++) {
      a = (a + b) | 0;
      b = rotate(b, ROTATIONS[round & 7]) ^ a;
    }
  }
}`,

  decode: `function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}`,

  matmul: `/** Multiplies \`count\` pairs of matrices, [m, k] by [k, n]. Four columns at a time share each load from \`a\`. */
function matmul(out, a, b, count, m, k, n) {
  for (let row = 0; row < count * m; row++) {
    const start = Math.floor(row / m) * k * n;
    const end = (row + 1) * k;
    let j = 0;
    for (; j + 4 <= n; j += 4) {
      let s0 = 0, s1 = 0, s2 = 0, s3 = 0;
      for (let p = row * k, q = start + j; p < end; p++, q += n) {
        const x = a[p];
        s0 += x * b[q];
        s1 += x * b[q + 1];
        s2 += x * b[q + 2];
        s3 += x * b[q + 3];
      }
      const at = row * n + j;
      out[at] = s0, out[at + 1] = s1, out[at + 2] = s2, out[at + 3] = s3;
    }
    for (; j < n; j++) {
      let sum = 0;
      for (let p = row * k, q = start + j; p < end; p++, q += n) sum += a[p] * b[q];
      out[row * n + j] = sum;
    }
  }
}`,

  prepareLayer: `/**
 * The product of windows of \`input\` and \`weights\`, [k, n]. A window starts at each of \`rows\`, and is made of a run of
 * adjacent inputs at each of \`runs\` from there. The weights are laid out in blocks of ${BLOCK} columns, in the order of use.
 */
function prepareLayer(input, rows, runs, weights, k, n) {
  const width = Math.ceil(n / ${BLOCK}) * ${BLOCK};
  const blocks = new Float64Array(k * width);
  for (let p = 0; p < k; p++)
    for (let j = 0; j < n; j++) blocks[(j - (j % ${BLOCK})) * k + p * ${BLOCK} + (j % ${BLOCK})] = weights[p * n + j];
  const bits = new Int32Array(input.buffer);
  const values = new Float64Array(input.length);
  const places = new Int32Array(input.length);
  const before = new Int32Array(input.length + 1);
  return { input, rows, runs, blocks, k, width, bits, values, places, before };
}`,

  applyLayer: `/** Most inputs are zero after a relu, in one-hot planes and in padding, so it first lists the others. */
function applyLayer(out, { input, rows, runs, blocks, k, width, bits, values, places, before }) {
  let count = 0;
  for (let p = 0; p < input.length; p++) {
    values[count] = input[p];
    places[count] = p * ${BLOCK};
    // A comparison of floats would be a branch that cannot be predicted.
    count += +(bits[p] << 1 !== 0);
    before[p + 1] = count;
  }
  const length = (k / runs.length) | 0;
  for (let j = 0; j < width; j += ${BLOCK}) {
    for (let row = 0; row < rows.length; row++) {
      let ${eachColumn((i) => `s${i} = 0`).join(', ')};
      for (let run = 0; run < runs.length; run++) {
        const start = rows[row] + runs[run];
        const shift = j * k + (run * length - start) * ${BLOCK};
        for (let i = before[start], end = before[start + length]; i < end; i++) {
          const x = values[i];
          // The mask changes nothing, but spares the engine its checks for overflow.
          const q = (places[i] + shift) & 0x3fffffff;
          ${eachColumn((i) => `s${i} += x * blocks[q + ${i}];`).join('\n          ')}
        }
      }
      const at = row * width + j;
      ${eachColumn((i) => `out[at + ${i}] = s${i};`).join('\n      ')}
    }
  }
}`,

  erf: `/** 2x/sqrt(pi) * exp(-x^2) * the sum of (2x^2)^n / (2n + 1)!!. Beyond 4 it is 1 in float32. */
function erf(x) {
  if (!(Math.abs(x) < 4)) return Math.sign(x);
  let sum = 1;
  for (let n = 1, term = 1; term > 1e-10 * sum; n++) sum += term *= (2 * x * x) / (2 * n + 1);
  return (2 / Math.sqrt(Math.PI)) * x * Math.exp(-x * x) * sum;
}`,

  roundToEven: `function roundToEven(x) {
  const up = Math.round(x);
  return up - x === 0.5 && up % 2 !== 0 ? up - 1 : up;
}`,

  toInt: `/** Truncates. NaN gives 0, and what is out of range the nearest integer that a float32 can name. */
function toInt(x) {
  return Math.min(Math.max(x, -(2 ** 31)), 2 ** 31 - 128) | 0;
}`,

  ...TRANSFORM_LIBRARY,
} as const;

export type Helper = keyof typeof LIBRARY;

/** The helpers that a helper calls. */
export const CALLS: Partial<Record<Helper, readonly Helper[]>> = {
  generator: ['threefry'],
  grayscale: ['pixel'],
  resize: ['pixel'],
  uniform: ['threefry', 'unitInterval'],
  normal: ['threefry', 'unitInterval'],
};
