import type { TypedArray } from '@rl/tensor';

/** From this many elements up, copying through a subarray is quicker than a loop. */
const LONG_RUN = 40;

/**
 * Copies the rows `slots` of a column into consecutive rows of `out`. Every dtype is moved as either words or bytes,
 * so that each of the two loops sees one kind of array and is compiled for it.
 */
export function gather(column: TypedArray, width: number, slots: Int32Array, out: TypedArray): void {
  const words = (width * out.BYTES_PER_ELEMENT) / 4;
  if (width >= LONG_RUN) {
    for (let i = 0; i < slots.length; i++)
      out.set(column.subarray(slots[i] * width, (slots[i] + 1) * width), i * width);
  } else if (out.BYTES_PER_ELEMENT === 1) {
    gatherBytes(column as Uint8Array, width, slots, out as Uint8Array);
  } else {
    gatherWords(wordsOf(column), words, slots, wordsOf(out));
  }
}

const wordsOf = (data: TypedArray): Int32Array => new Int32Array(data.buffer, data.byteOffset, data.byteLength / 4);

function gatherWords(column: Int32Array, width: number, slots: Int32Array, out: Int32Array): void {
  for (let i = 0, at = 0; i < slots.length; i++) {
    for (let from = slots[i] * width, end = from + width; from < end;) out[at++] = column[from++];
  }
}

function gatherBytes(column: Uint8Array, width: number, slots: Int32Array, out: Uint8Array): void {
  for (let byte = 0; byte < width; byte++) {
    for (let i = 0; i < slots.length; i++) out[i * width + byte] = column[slots[i] * width + byte];
  }
}
