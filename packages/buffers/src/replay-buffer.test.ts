import { expect, test } from '@jest/globals';
import { composite, decodeState, encodeState, ndarray, Rng, TensorDict, unbounded, zeros } from '@rl/tensor';
import type { Fields, NdArray } from '@rl/tensor';
import { inMemory, replayBuffer, type ReplayBuffer } from './index.js';

const make = (capacity: number, seed = 0): ReplayBuffer =>
  replayBuffer({ storage: inMemory({ capacity }), batchSize: 64, rng: new Rng(seed) });

/** Rows whose every element is the row's number. */
function numbered(first: number, count: number): TensorDict {
  const values = Array.from({ length: count }, (_, i) => first + i);
  const wide = values.map((value) => new Array<number>(50).fill(value));
  const next = { image: ndarray(wide, { dtype: 'uint8' }), id: ndarray(values, { dtype: 'float64' }) };
  return new TensorDict<Fields>({ value: ndarray(values.map((value) => [value, value])), next }, [count]);
}

function expectRowsMatchIds(buffer: ReplayBuffer, stored: number[]): void {
  const { batch, ids } = buffer.sample();
  expect(batch).toEqual(TensorDict.concatenate(Array.from(ids, (id) => numbered(id, 1))));
  expect([...new Set(ids)].sort()).toEqual(stored);
}

test('a batch over twice the capacity is the same as single adds', () => {
  const [whole, single] = [make(4), make(4)];
  whole.extend(numbered(0, 10).reshape([2, 5]));
  for (let i = 0; i < 10; i++) single.add(numbered(i, 1).index(0).fields);
  expect(whole.size).toBe(4);
  expect(whole.saveState()).toEqual(single.saveState());
  expectRowsMatchIds(whole, [6, 7, 8, 9]);
});

test('only written rows are sampled, and they are copies', () => {
  const buffer = make(100);
  const batch = numbered(0, 3);
  buffer.extend(batch);
  (batch.get('value') as NdArray).data.fill(-1);
  expectRowsMatchIds(buffer, [0, 1, 2]);
});

test('into reuses memory and gives the same draws', () => {
  const [reusing, plain] = [make(8), make(8)];
  for (const buffer of [reusing, plain]) buffer.extend(numbered(0, 8));
  const first = reusing.sample();
  plain.sample();
  const second = reusing.sample({ into: first });
  expect(second.batch).toBe(first.batch);
  expect(second).toEqual(plain.sample());
  expect(() => reusing.sample({ into: first, batchSize: 3 })).toThrow(/into must be .* 3 rows/);
});

test('a restored buffer continues exactly', () => {
  const [original, copy] = [make(5), make(5, 1)];
  original.extend(numbered(0, 7));
  original.sample();
  copy.restoreState(decodeState(encodeState(original.saveState())));
  for (const buffer of [original, copy]) buffer.extend(numbered(7, 2));
  expect(copy.sample()).toEqual(original.sample());
  expect(() => make(6).restoreState(original.saveState())).toThrow(/capacity/);
});

test.each([
  [/next\.id is missing/, numbered(5, 2).exclude(['next', 'id'])],
  [/bonus is not among/, numbered(5, 2).with({ bonus: zeros([2]) })],
  [/value is float32 \[2, 3\], but .* float32 \[2, 2\]/, numbered(5, 2).with({ value: zeros([2, 3]) })],
  [/value is int32/, numbered(5, 2).with({ value: zeros([2, 2], 'int32') })],
])('a bad write fails whole: %s', (message, batch) => {
  const buffer = make(2);
  buffer.extend(numbered(0, 2));
  const before = buffer.saveState();
  expect(() => buffer.extend(batch as TensorDict)).toThrow(message);
  expect(buffer.saveState()).toEqual(before);
});

test('a spec fixes the layout before the first write', () => {
  const storage = inMemory({ capacity: 2, spec: composite({ x: unbounded({ shape: [2] }) }) });
  expect(() => replayBuffer({ storage, rng: new Rng(0) }).add({ x: zeros([3]) })).toThrow(/x is float32 \[3\]/);
});

test('mistakes are named', () => {
  expect(() => make(2).sample()).toThrow(/empty/);
  expect(() => inMemory({ capacity: 0 })).toThrow(/capacity/);
  expect(() => inMemory({ capacty: 1 } as never)).toThrow(/Did you mean "capacity"/);
  expect(() => replayBuffer({ storage: inMemory({ capacity: 1 }) } as never)).toThrow(/rng/);
  const spec = composite({ x: unbounded({ shape: [1e6] }) });
  expect(() => inMemory({ capacity: 1e9, spec })).toThrow(/need .* [GTP]B/);
});
