import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { decodeState, encodeState, ndarray, UsageError, zeros, type State } from '../index.js';

const STATE: State = {
  numbers: [NaN, Infinity, -Infinity, -0, 2 ** 53 - 1, 0.1],
  flags: ndarray([true, false, true], { dtype: 'bool' }),
  'x/y': ndarray(Float64Array.of(0.1)),
  x: { y: ndarray(Int32Array.of(-7)), empty: zeros([0, 3]), nothing: null, record: {} },
  list: [ndarray(1.5), { pixels: ndarray(Uint8Array.of(255)) }],
  lookalike: { $array: '/flags', $number: '1' },
};

/** A file with this header and `dataBytes` bytes after it. */
function fileOf(header: unknown, dataBytes = 0): Uint8Array {
  const json = new TextEncoder().encode(JSON.stringify(header));
  const bytes = new Uint8Array(8 + json.length + dataBytes);
  new DataView(bytes.buffer).setUint32(0, json.length, true);
  bytes.set(json, 8);
  return bytes;
}

const withManifest = (manifest: object) =>
  fileOf({ __metadata__: { manifest: JSON.stringify({ format: 'rl.state', version: 1, state: {}, ...manifest }) } });

test('keeps every dtype, odd numbers, odd keys and empty arrays', () => {
  expect(decodeState(encodeState(STATE))).toEqual(STATE);
});

test('keeps any plain data', () => {
  const key = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('__proto__', '$', '$$number', '~1'));
  const property = fc.property(fc.dictionary(key, fc.jsonValue({ maxDepth: 3 })), (state) => {
    expect(JSON.stringify(decodeState(encodeState(state as State)))).toBe(JSON.stringify(state));
  });
  fc.assert(property, { seed: 1 });
});

test('writes the safetensors layout', () => {
  const bytes = encodeState({ byte: ndarray(Uint8Array.of(7)), pair: ndarray([1, 2]) });
  const length = new DataView(bytes.buffer).getUint32(0, true);
  expect(length % 8).toBe(0);
  expect(JSON.parse(new TextDecoder().decode(bytes.subarray(8, 8 + length)))).toMatchObject({
    '/pair': { dtype: 'F32', shape: [2], data_offsets: [0, 8] },
    '/byte': { dtype: 'U8', shape: [1], data_offsets: [8, 9] },
  });
  expect([...bytes.subarray(8 + length)]).toEqual([0, 0, 128, 63, 0, 0, 0, 64, 7]);
});

test('refuses to write what it could not read back', () => {
  const cycle: Record<string, unknown> = {};
  cycle.self = cycle;
  expect(() => encodeState(cycle as State)).toThrow('does it contain itself?');
  for (const value of [undefined, new Map(), Float32Array.of(1), () => 1, { ...zeros([2]), shape: [3] }]) {
    expect(() => encodeState({ a: { value } } as never)).toThrow('State cannot hold a.value');
  }
});

test('refuses a file cut at any length, or with bytes added', () => {
  const bytes = encodeState(STATE);
  for (let length = 0; length < bytes.length; length++) {
    expect(() => decodeState(bytes.subarray(0, length), 'run.state')).toThrow(/^run.state is damaged/);
  }
  expect(() => decodeState(Uint8Array.from([...bytes, 0]))).toThrow('is damaged');
});

test('a changed byte never gives an error other than a UsageError', () => {
  const bytes = encodeState(STATE);
  const property = fc.property(fc.nat(bytes.length - 1), fc.nat(255), (position, byte) => {
    try {
      decodeState(bytes.with(position, byte));
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

const F32 = { dtype: 'F32', shape: [1], data_offsets: [0, 4] };

test.each([
  ['disagree', fileOf({ a: { ...F32, shape: [2 ** 40] } }, 4)],
  ['but describes', fileOf({ a: { ...F32, shape: [2 ** 40], data_offsets: [0, 2 ** 42] } }, 4)],
  ['overlaps', fileOf({ a: F32, b: F32 }, 4)],
  ['has the dtype "F16"', fileOf({ a: { ...F32, dtype: 'F16' } }, 4)],
  ['no readable manifest', fileOf({ a: F32 }, 4)],
  ['another format', withManifest({ format: 'other' })],
  ['format version 2, but this release reads 1', withManifest({ version: 2 })],
  ['lacks "/a"', withManifest({ state: { a: { $array: '/a' } } })],
  ['nested too deeply', withManifest({ state: { a: JSON.parse('['.repeat(200) + ']'.repeat(200)) } })],
])('refuses a file with the words: %s', (words, bytes) => {
  expect(() => decodeState(bytes)).toThrow(words);
});
