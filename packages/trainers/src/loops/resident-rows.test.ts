import { beforeAll, expect, test } from '@jest/globals';
import * as tf from '@tensorflow/tfjs-core';
import { inMemory, replayBuffer } from '@rl/buffers';
import { inPlacedMemory } from '@rl/buffers/internal';
import { compile, preciseDifference, scan, splitFloat64, toTensors, useRuntime } from '@rl/runtime';
import { assertEqual, ndarray, Rng, TensorDict, zeros } from '@rl/tensor';
import { ResidentRows } from './resident-rows.js';

beforeAll(() => useRuntime('wasm'));

/** Rows of every dtype, whose values tell their number. `wide` takes more than one piece. */
function numbered(first, count) {
  const column = (dtype, shape, value) => {
    const array = zeros([count, ...shape], dtype);
    const width = array.data.length / count;
    for (let i = 0; i < array.data.length; i++) array.data[i] = value(first + Math.floor(i / width), i % width);
    return array;
  };
  const observation = {
    time: column('float64', [2], (row, i) => (i ? -row * Math.PI : 1.7e9 + row)),
    cells: column('uint8', [2, 3], (row, i) => 250 - row - i),
    wide: column('float32', [22_000], (row, i) => row + i / 7),
    none: column('int32', [0], () => 0),
  };
  const action = column('int32', [], (row) => 2 ** 31 - 1 - row);
  return new TensorDict({ observation, action, done: column('bool', [1], (row) => row % 2) }, [count]);
}

function resident(capacity) {
  const made = {};
  const storage = inPlacedMemory(capacity, (layout) => (made.rows = ResidentRows.ifTheyFit(layout, capacity)));
  const buffer = replayBuffer({ storage, rng: new Rng(0) });
  return Object.assign(made, { buffer, [Symbol.dispose]: () => made.rows?.close() });
}

test('they save and restore what inMemory does, also after wrapping, and leave no tensor behind', () => {
  const tensors = tf.memory().numTensors;
  const plain = replayBuffer({ storage: inMemory({ capacity: 7 }), rng: new Rng(0) });
  {
    using first = resident(7);
    using second = resident(7);
    for (const buffer of [plain, first.buffer]) for (const start of [0, 5]) buffer.extend(numbered(start, 5));
    second.buffer.restoreState(plain.saveState());
    const saved = (buffer) => ({ ...buffer.saveState().storage.contents.table.pieces[0] });
    for (const { rows, buffer } of [first, second]) {
      expect(rows).toBeDefined();
      assertEqual(saved(buffer), saved(plain));
      assertEqual(buffer.get([9, 4, 5]).fields, plain.get([9, 4, 5]).fields);
    }
  }
  expect(tf.memory().numTensors).toBe(tensors);
});

test('a scan gathers the rows as they are at each call, with all bits of a float64', () => {
  using held = resident(4);
  held.buffer.extend(numbered(0, 4));
  const read = ({ observation: { time, ...others }, ...step }) => {
    const origin = toTensors(splitFloat64(ndarray(Float64Array.of(1.7e9, 0))));
    return { ...step, ...others, elapsed: preciseDifference(time, origin) };
  };
  using fromArrays = compile(read);
  using gather = compile((slots) => {
    const { output } = scan((carry, some) => ({ carry, output: read(held.rows.gather(some)) }), {}, slots);
    return Object.fromEntries(Object.entries(output).map(([key, x]) => [key, tf.squeeze(x, [0])]));
  });
  const slots = ndarray([3, 0, 0], { dtype: 'int32', shape: [1, 3] });
  assertEqual(gather(slots), fromArrays(held.buffer.get([3, 0, 0])));
  held.buffer.extend(numbered(4, 1));
  assertEqual(gather(slots), fromArrays(held.buffer.get([3, 4, 4])));
  expect(gather(slots).elapsed.data.filter((_, i) => i % 2 === 0)).toEqual(Float32Array.of(3, 4, 4));
});

test.each([
  ['bytes that would take four times the memory', 10, zeros([1, 100], 'uint8')],
  ["too large a share of WebAssembly's memory", 2 ** 20, zeros([1, 65])],
])('rows stay on the host with %s', (_, capacity, observation) => {
  using held = resident(capacity);
  held.buffer.extend(new TensorDict({ observation }, [1]));
  expect(held.rows).toBeUndefined();
  assertEqual(held.buffer.get([0]).fields, { observation });
});
