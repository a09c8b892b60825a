import { TensorDict, zeros, type Fields, type NdArray, type Rng } from '@rl/tensor';
import { leavesOf, mapFields } from '@rl/tensor/internal';

/** Seeing every array as the same type keeps the loop below monomorphic, and several times faster. */
function wordsOf({ data }: NdArray): NdArray['data'] {
  return data.BYTES_PER_ELEMENT < 4 ? data : new Int32Array(data.buffer, data.byteOffset, data.byteLength / 4);
}

/** From this many elements on, as for an image, a block copy beats a loop. */
const WIDE_ROW = 128;

function gather(from: NdArray['data'], order: Int32Array, start: number, to: NdArray['data']): void {
  const width = from.length / order.length;
  for (let at = 0, row = start; at < to.length; row++) {
    const first = order[row] * width;
    if (width < WIDE_ROW) for (let i = first; i < first + width;) to[at++] = from[i++];
    else to.set(from.subarray(first, first + width), (at += width) - width);
  }
}

/** Cuts an `[env, time]` batch into rows that are each `length` steps, with only the first one's `recurrentState`. */
export function asSequences(batch: TensorDict, length: number): TensorDict {
  const { recurrentState, ...steps } = batch.reshape([-1, length]).fields;
  const { data, shape } = recurrentState as NdArray;
  const [count, , size] = shape;
  const first = zeros([count, 1, size]);
  for (let row = 0; row < count; row++)
    first.data.set(data.subarray(row * length * size, (row * length + 1) * size), row * size);
  return new TensorDict<Fields>({ ...steps, recurrentState: first }, [count]);
}

/**
 * Visits all the rows of a batch `epochs` times, in a new order each time and `size` at a time. The last minibatch of a
 * pass may be shorter. A minibatch is valid only during its visit.
 */
export function eachMinibatch(
  rows: TensorDict,
  size: number,
  epochs: number,
  rng: Rng,
  visit: (minibatch: Fields) => void,
): void {
  if (size >= rows.size) {
    for (let epoch = 0; epoch < epochs; epoch++) visit(rows.fields);
    return;
  }
  const arraysOf = (fields: Fields): NdArray['data'][] => leavesOf(fields).map(([, array]) => wordsOf(array));
  const [whole, rest] = [size, rows.size % size].map((length) => {
    const fields = mapFields(rows.fields, ({ shape, dtype }) => zeros(shape.with(0, length), dtype));
    return { fields, arrays: arraysOf(fields) };
  });
  const sources = arraysOf(rows.fields);
  const order = new Int32Array(rows.size).map((_, row) => row);
  for (let epoch = 0; epoch < epochs; epoch++) {
    rng.shuffle(order);
    for (let start = 0; start < rows.size; start += size) {
      const { fields, arrays } = start + size <= rows.size ? whole : rest;
      sources.forEach((source, i) => gather(source, order, start, arrays[i]));
      visit(fields);
    }
  }
}
