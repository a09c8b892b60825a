import { TensorDict, zeros, type Fields, type NdArray } from '@rl/tensor';
import { asWords, gatherRows, leavesOf, mapFields } from '@rl/tensor/internal';

/** Cuts an `[env, time]` batch into rows that are each `length` steps, with only the first one's `recurrentState`. */
export function asSequences<F>(batch: TensorDict<F>, length: number): TensorDict<F> {
  const steps = batch.reshape([-1, length]).fields;
  const { data, shape } = (steps as Fields).recurrentState as NdArray;
  const [count, , size] = shape;
  const first = zeros([count, 1, size]);
  for (let row = 0; row < count; row++)
    first.data.set(data.subarray(row * length * size, (row * length + 1) * size), row * size);
  return new TensorDict({ ...steps, recurrentState: first }, [count]);
}

/**
 * Visits all the rows of a batch `epochs` times, `size` at a time. The last minibatch of a pass may be shorter. A
 * minibatch is valid only during its visit.
 *
 * @param orders - `[epochs, rows]`: the order of the rows in each pass. It is not read if a pass is one minibatch.
 */
export function eachMinibatch<F>(
  rows: TensorDict<F>,
  size: number,
  epochs: number,
  orders: Int32Array,
  visit: (minibatch: F) => void,
): void {
  if (size >= rows.size) {
    for (let epoch = 0; epoch < epochs; epoch++) visit(rows.fields);
    return;
  }
  // Seeing every array as the same type keeps the gather monomorphic, and several times faster.
  const columns = (fields: F): NdArray['data'][] =>
    leavesOf(fields as Fields).map(([, { data }]) => (data.BYTES_PER_ELEMENT < 4 ? data : asWords(data)));
  const [whole, rest] = [size, rows.size % size].map((length) => {
    const fields = mapFields(rows.fields as Fields, ({ shape, dtype }) => zeros(shape.with(0, length), dtype)) as F;
    return { fields, arrays: columns(fields) };
  });
  const sources = columns(rows.fields);
  for (let epoch = 0; epoch < epochs; epoch++) {
    const order = orders.subarray(epoch * rows.size, (epoch + 1) * rows.size);
    for (let start = 0; start < rows.size; start += size) {
      const { fields, arrays } = start + size <= rows.size ? whole : rest;
      const indices = order.subarray(start, start + size);
      sources.forEach((source, i) => gatherRows(source, source.length / order.length, indices, arrays[i]));
      visit(fields);
    }
  }
}
