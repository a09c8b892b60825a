import type { TypedArray } from '@rl/tensor';

/** From this many elements up, copying through a subarray is quicker than a loop. */
const LONG_RUN = 40;

/**
 * Copies the rows `slots` of a column into consecutive rows of `out`. Every dtype is moved as either words or bytes,
 * so that each of the two loops sees one kind of array and is compiled for it.
 */
export function gather(column: TypedArray, width: number, slots: Int32Array, out: TypedArray): void {
  if (width >= LONG_RUN) {
    for (let i = 0; i < slots.length; i++)
      out.set(column.subarray(slots[i] * width, (slots[i] + 1) * width), i * width);
  } else if (out.BYTES_PER_ELEMENT === 1) {
    gatherBytes(column as Uint8Array, width, width, slots, out as Uint8Array);
  } else {
    const words = (width * out.BYTES_PER_ELEMENT) >> 2;
    gatherWords(wordsOf(column), words, words, slots, wordsOf(out));
  }
}

export const wordsOf = (data: TypedArray): Int32Array =>
  new Int32Array(data.buffer, data.byteOffset, data.byteLength / 4);

/**
 * Copies `width` words from each row of `stride` words. It takes one word of every row at a time, which makes the first
 * round a tight loop of independent loads whose cache misses overlap.
 */
export function gatherWords(rows: Int32Array, stride: number, width: number, slots: Int32Array, out: Int32Array): void {
  const count = slots.length;
  let word = width & 1;
  if (word === 1) for (let i = 0; i < count; i++) out[i * width] = rows[slots[i] * stride];
  for (; word < width; word += 2) {
    for (let i = 0, to = word; i < count; i++, to += width) {
      const from = slots[i] * stride + word;
      out[to] = rows[from];
      out[to + 1] = rows[from + 1];
    }
  }
}

/** {@link gatherWords} for bytes. */
export function gatherBytes(rows: Uint8Array, stride: number, width: number, slots: Int32Array, out: Uint8Array): void {
  for (let byte = 0; byte < width; byte++) {
    for (let i = 0; i < slots.length; i++) out[i * width + byte] = rows[slots[i] * stride + byte];
  }
}
