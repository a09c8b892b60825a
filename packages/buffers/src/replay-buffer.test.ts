import { describe, expect, test } from '@jest/globals';
import { cast, categorical, composite, decodeState, encodeState, ndarray, Rng, TensorDict } from '@rl/tensor';
import { unbounded, UsageError, zeros, type NdArray, type State } from '@rl/tensor';
import { inList, inMemory, keepBest, prioritized, replayBuffer, roundRobin, slices, uniform } from './index.js';
import { withoutReplacement, type ReplayBuffer, type ReplayBufferOptions } from './index.js';
import { batchOf, rowsOf, stepSource, valuesOf } from './testing/steps.js';

const make = (capacity: number, options: Partial<ReplayBufferOptions<TensorDict>> = {}): ReplayBuffer =>
  replayBuffer({ storage: inMemory({ capacity }), batchSize: 8, rng: new Rng(0), ...options });
const someSteps = (count: number): TensorDict => batchOf(Array.from({ length: count }, stepSource(new Rng(1), 2)));
const filled = (capacity: number, options?: Partial<ReplayBufferOptions<TensorDict>>): ReplayBuffer => {
  const buffer = make(capacity, options);
  buffer.extend(someSteps(capacity));
  return buffer;
};

describe('writing', () => {
  test('a batch over twice the capacity is the same as single adds', () => {
    const [whole, single] = [make(4), make(4)];
    const rows = rowsOf({ x: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] });
    whole.extend(rows);
    for (let i = 0; i < 10; i++) single.add(rows.index(i));
    expect([whole.size, valuesOf(whole.get(whole.ids()), 'x')]).toEqual([4, [8, 9, 6, 7]]);
    expect(whole.saveState()).toEqual(single.saveState());
    whole.extend(rowsOf({ x: [10] }));
    expect(valuesOf(whole.get(whole.ids()), 'x')).toEqual([8, 9, 10, 7]);
  });

  test('rows are copied in and out', () => {
    const buffer = make(2);
    const rows = rowsOf({ x: [1, 2] });
    buffer.extend(rows);
    for (const batch of [rows, buffer.sample().batch]) batch.flatten().x.data.fill(-1);
    expect(valuesOf(buffer.get([0, 1]), 'x')).toEqual([1, 2]);
  });

  const good = someSteps(2);
  test.each([
    [/next\.done is missing/, good.exclude(['next', 'done'])],
    [/bonus is not among/, good.with({ bonus: zeros([2]) })],
    [/score is float32 \[2, 3\], but .* float32 \[2, 1\]/, good.with({ score: zeros([2, 3]) })],
    [/score is float32 \[2\], but/, good.with({ score: zeros([2]) })],
    [/observation is float32 .* need uint8/, good.with({ observation: zeros([2, 2, 5]) })],
    [/tag holds 2 values in a Float32Array/, good.with({ tag: { ...zeros([2]), dtype: 'int32' } })],
    [/next\.done is missing/, good.with({ next: zeros([2]) })],
    [/give a TensorDict/, good.fields],
  ])('a bad write fails whole: %s', (message, batch) => {
    const buffer = filled(3, { sampler: prioritized() });
    const before = buffer.saveState();
    expect(() => buffer.extend(batch as TensorDict)).toThrow(message);
    expect(() => buffer.extend(batch as TensorDict)).toThrow(UsageError);
    expect(buffer.saveState()).toEqual(before);
  });

  test('a refused first write does not fix the layout', () => {
    const buffer = make(4, { writer: keepBest({ key: 'y' }) });
    expect(() => buffer.extend(rowsOf({ x: [1] }))).toThrow(/keepBest: y is missing/);
    expect(() => buffer.extend(rowsOf({ y: [1, NaN] }))).toThrow(/y is NaN in row 1/);
    buffer.extend(rowsOf({ y: [1], z: [2] }));
    expect(buffer.size).toBe(1);
  });

  test('a spec fixes the layout and the type', () => {
    const spec = composite({ x: unbounded({ shape: [2] }), action: categorical(3) });
    const buffer = replayBuffer({ storage: inMemory({ capacity: 2, spec }), rng: new Rng(0) });
    expect(() => buffer.add({ x: zeros([3]), action: zeros([], 'int32') })).toThrow(/x is float32 \[3\]/);
    buffer.add({ action: ndarray(2, { dtype: 'int32' }), x: zeros([2]) });
    const action: NdArray<'int32'> = buffer.sample({ batchSize: 1 }).batch.fields.action;
    expect(action.data).toEqual(Int32Array.of(2));
  });

  test('keys are paths: dots, slashes and empty arrays survive a save', () => {
    const fields = { 'a.b': ndarray([1]), a: { b: ndarray([2]) }, 'x/y': ndarray([3]), none: zeros([1, 0, 3]) };
    const [buffer, copy] = [make(2), make(2)];
    buffer.extend(new TensorDict(fields, [1]));
    copy.restoreState(decodeState(encodeState(buffer.saveState())));
    expect(copy.get([0]).fields).toEqual(fields);
    expect(() => copy.get([0]).flatten()).toThrow(/used twice/);
  });

  test('a list holds any values, as they are', () => {
    const items = ['text', new Map(), undefined, () => 1];
    const buffer = replayBuffer({ storage: inList({ capacity: 4 }), sampler: withoutReplacement(), rng: new Rng(0) });
    buffer.extend(items);
    const { batch, ids } = buffer.sample({ batchSize: 4 });
    expect(batch.map((item, i) => item === items[ids[i]])).toEqual([true, true, true, true]);
    expect(() => buffer.saveState()).toThrow(/cannot hold items\.1/);
    expect(() => buffer.extend(rowsOf({ x: [1] }) as never)).toThrow(/stack: true/);
  });
});

describe('sampling', () => {
  test('into reuses memory and changes no draw', () => {
    const [reusing, plain] = [filled(9, { sampler: prioritized() }), filled(9, { sampler: prioritized() })];
    const first = reusing.sample();
    plain.sample();
    expect(reusing.sample({ into: first })).toBe(first);
    expect(first).toEqual(plain.sample());
    expect(() => reusing.sample({ into: first, batchSize: 3 })).toThrow(/into has 8 rows, but this sample has 3/);
  });

  test("into takes the caller's own arrays, at any offset", () => {
    const buffer = make(2);
    buffer.extend(rowsOf({ x: [5, 5], y: [6, 6] }));
    const memory = new Float64Array(6);
    const view = (at: number): NdArray => ({ shape: [2], dtype: 'float64', data: memory.subarray(at, at + 2) });
    const batch = new TensorDict({ x: view(1), y: view(4) }, [2]);
    buffer.sample({ batchSize: 2, into: { batch, ids: new Float64Array(2) } });
    expect(Array.from(memory)).toEqual([0, 5, 5, 0, 6, 6]);
    const wrong = { batch: batch.exclude('y'), ids: new Float64Array(2) };
    expect(() => buffer.sample({ batchSize: 2, into: wrong })).toThrow(/into: y is missing/);
    expect(() => buffer.sample({ batchSize: 2, into: batch as never })).toThrow(/earlier sample/);
  });

  test('a transform sees each batch and the generator, and leaves the rows alone', () => {
    const seen: unknown[] = [];
    const buffer = replayBuffer({
      storage: inMemory<{ image: NdArray<'uint8'> }>({ capacity: 2 }),
      batchSize: 2,
      rng: new Rng(0),
      transform(batch, rng) {
        seen.push(batch);
        return { image: cast(batch.fields.image, 'float32'), noise: rng.uniform() };
      },
    });
    buffer.add({ image: ndarray([255], { dtype: 'uint8' }) });
    const first = buffer.sample();
    const state = buffer.saveState();
    const second = buffer.sample({ into: first });
    expect(second.batch.image).toEqual(ndarray([[255], [255]]));
    expect(seen[1]).toBe(seen[0]);
    expect(buffer.get([0]).fields.image.dtype).toBe('uint8');
    buffer.restoreState(state);
    expect([buffer.sample().batch.noise, second.batch.noise === first.batch.noise]).toEqual([
      second.batch.noise,
      false,
    ]);
  });

  test('iteration with replacement does not end', () => {
    let count = 0;
    for (const { ids } of filled(3)) if ((count += ids.length) >= 80) break;
    expect(count).toBe(80);
  });
});

describe('restoring', () => {
  const saved = filled(5, { sampler: prioritized() }).saveState();
  test.each([
    [/capacity 5, but this buffer has 6/, () => filled(6, { sampler: prioritized() }), saved],
    [/the sampler .*prioritized.*, but .*uniform/, () => filled(5), saved],
    [/"alpha":0.6.*"alpha":1/, () => filled(5, { sampler: prioritized({ alpha: 1 }) }), saved],
    [/the writer/, () => filled(5, { sampler: prioritized(), writer: keepBest({ key: 'score' }) }), saved],
    [
      /has frames null/,
      () => filled(5, { sampler: prioritized(), storage: inMemory({ capacity: 5, frames: {} }) }),
      saved,
    ],
    [/version 2/, () => filled(5), { ...saved, version: 2 }],
    [/lacks the entry/, () => filled(5, { sampler: prioritized() }), { ...saved, storage: {} }],
  ])('a snapshot that does not fit changes nothing: %s', (message, build, state) => {
    const buffer = build();
    buffer.extend(someSteps(2));
    buffer.sample();
    const before = buffer.saveState();
    expect(() => buffer.restoreState(state as State)).toThrow(message);
    expect(buffer.saveState()).toEqual(before);
  });

  test('other keys are named, and another order of the same keys is fine', () => {
    const [buffer, other, reordered] = [make(2), make(2), make(2)];
    buffer.extend(rowsOf({ x: [1], y: [2] }));
    other.extend(rowsOf({ x: [1], z: [2] }));
    reordered.extend(rowsOf({ y: [0], x: [0] }));
    expect(() => other.restoreState(buffer.saveState())).toThrow(/z is missing/);
    reordered.restoreState(buffer.saveState());
    expect(valuesOf(reordered.get([0]), 'y')).toEqual([2]);
  });

  test('a snapshot of an empty buffer empties one', () => {
    const buffer = filled(4, { sampler: slices({ length: 1 }) });
    buffer.restoreState(make(4, { sampler: slices({ length: 1 }) }).saveState());
    expect(() => buffer.sample()).toThrow(/empty/);
  });
});

const image = composite({ image: unbounded({ shape: [1000, 1000], dtype: 'uint8' }) });
test.each<[RegExp, () => unknown]>([
  [/the buffer is empty/, () => make(2).sample()],
  [/give a batchSize/, () => filled(2, { batchSize: undefined }).sample()],
  [/batchSize must be a whole number/, () => filled(2).sample({ batchSize: 0.5 })],
  [/Did you mean "batchSize"/, () => filled(2).sample({ batch: 1 } as never)],
  [/Did you mean "capacity"/, () => inMemory({ capacty: 1 } as never)],
  [/capacity must be/, () => inMemory({ capacity: 0 })],
  [/1000000000 rows need 1 PB, but there is/, () => inMemory({ capacity: 1e9, spec: image })],
  [/over the limit .* would need 1 EB/, () => inMemory({ capacity: 1e12, spec: image })],
  [/rows need 1 PB/, () => make(1e9).add(image.zeros())],
  [/would need 8 GB/, () => inList({ capacity: 1e9 })],
  [/shared must be true or false/, () => inMemory({ capacity: 1, shared: 'yes' as never })],
  [/rng must be/, () => make(1, { rng: 0 as never })],
  [/sampler must be something like uniform\(\)/, () => make(1, { sampler: uniform as never })],
  [/sampler must be/, () => make(1, { sampler: roundRobin() as never })],
  [/writer must be/, () => make(1, { writer: uniform() as never })],
  [/give it to extend/, () => make(4).add(someSteps(2))],
  [/at least one array/, () => make(4).add({})],
  [/item 0 has been replaced/, () => [filled(2)].map((buffer) => (buffer.extend(someSteps(1)), buffer.get([0])))],
  [/ever had the id 2/, () => filled(2).get([2])],
  [
    /another buffer has this storage/,
    () => [inMemory({ capacity: 1 })].map((storage) => [make(1, { storage }), make(1, { storage })]),
  ],
  [/the buffer is closed/, () => [filled(2)].map((buffer) => (buffer.close(), buffer.close(), buffer.sample()))],
])('a mistake is named: %s', (message, mistake) => {
  expect(mistake).toThrow(message);
  expect(mistake).toThrow(UsageError);
});

test('a batch that is written again gives its new values, and only a frozen one goes unchecked', () => {
  const buffer = replayBuffer({ storage: inMemory({ capacity: 8 }), rng: new Rng(0) });
  const frozen = new TensorDict(Object.freeze({ x: ndarray([0]) }), [1]);
  const open = new TensorDict({ x: ndarray([4]) }, [1]);
  for (const value of [1, 2, 3]) {
    frozen.fields.x.data[0] = value;
    buffer.extend(frozen);
  }
  buffer.extend(open);
  open.fields.x = ndarray([5]);
  buffer.extend(open);
  expect([...buffer.get(buffer.ids()).fields.x.data]).toEqual([1, 2, 3, 4, 5]);
});
