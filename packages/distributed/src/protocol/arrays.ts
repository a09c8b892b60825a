import type { TypedArray } from '@rl/tensor';
import { bytesOf } from '@rl/tensor/internal';

/* Both sides know every array's type and length from the offer, so only the bytes travel, one array after another. */

export function packArrays(arrays: readonly TypedArray[]): Buffer {
  return Buffer.concat(arrays.map(bytesOf));
}

/** The inverse of {@link packArrays}. Throws unless the bytes fill the arrays exactly. */
export function unpackArrays(bytes: Uint8Array, arrays: readonly TypedArray[]): void {
  const wanted = arrays.reduce((sum, { byteLength }) => sum + byteLength, 0);
  if (bytes.length !== wanted) throw new Error(`it has ${bytes.length} bytes of arrays instead of ${wanted}`);
  let at = 0;
  for (const data of arrays) bytesOf(data).set(bytes.subarray(at, (at += data.byteLength)));
}
