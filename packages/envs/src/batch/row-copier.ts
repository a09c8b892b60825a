import type { TypedArray } from '@rl/tensor';
import { bytesOf } from '@rl/tensor/internal';

/** From this many elements on, making a view to copy from is quicker than a loop. */
const LONG_RUN = 24;

interface Track<T> {
  readonly from: T;
  readonly to: T;
  /** The number of elements in one row. */
  readonly width: number;
}

const wordsOf = (data: TypedArray): Int32Array => new Int32Array(data.buffer, data.byteOffset, data.byteLength / 4);

/** Four rows at a time, since the engine looks both arrays up again in each turn of a loop. */
function copyWords({ from, to, width }: Track<Int32Array>, rows: number, time: number, step: number): void {
  const stride = time * width;
  let source = 0;
  let target = step * width;
  for (let left = rows; left >= 4; left -= 4, source += 3 * width, target += 4 * stride - width) {
    for (const end = source + width; source < end; source++, target++) {
      const first = from[source];
      const second = from[source + width];
      const third = from[source + 2 * width];
      const fourth = from[source + 3 * width];
      to[target] = first;
      to[target + stride] = second;
      to[target + 2 * stride] = third;
      to[target + 3 * stride] = fourth;
    }
  }
  for (let left = rows % 4; left > 0; left--, target += stride - width) {
    for (const end = source + width; source < end;) to[target++] = from[source++];
  }
}

function copyBytes({ from, to, width }: Track<Uint8Array>, rows: number, time: number, step: number): void {
  for (let row = 0, place = step; row < rows; row++, place += time) {
    for (let i = 0; i < width; i++) to[place * width + i] = from[row * width + i];
  }
}

/** Few flags are set, and a write to each row would touch as many cache lines. */
function copyFlags({ from, to }: Track<Uint8Array>, rows: number, time: number, step: number): void {
  if (step === 0) to.fill(0);
  for (let row = 0; row < rows; row++) if (from[row] !== 0) to[row * time + step] = from[row];
}

/**
 * Copies `[rows, ...]` arrays into one step of `[rows, time, ...]` arrays. It sees each as words or as bytes, with a
 * loop for each: one loop that met every dtype would be several times slower.
 */
export class RowCopier {
  private readonly words: Track<Int32Array>[] = [];
  private readonly bytes: Track<Uint8Array>[] = [];
  private readonly flags: Track<Uint8Array>[] = [];
  /** With a view of each row. */
  private readonly long: (Omit<Track<Uint8Array>, 'from'> & { readonly from: Uint8Array[] })[] = [];

  constructor(
    pairs: readonly { readonly from: TypedArray; readonly to: TypedArray }[],
    private readonly rows: number,
    private readonly time: number,
  ) {
    // With one step, the rows are neighbours on both sides.
    if (time === 1) this.rows = 1;
    for (const { from, to } of pairs) {
      const width = from.byteLength / this.rows;
      if (from.length / this.rows >= LONG_RUN) {
        const views = Array.from({ length: this.rows }, (_, row) =>
          bytesOf(from).subarray(row * width, (row + 1) * width),
        );
        this.long.push({ from: views, to: bytesOf(to), width });
      } else if (width === 1 && time > 1) this.flags.push({ from: bytesOf(from), to: bytesOf(to), width });
      else if (from.BYTES_PER_ELEMENT === 1) this.bytes.push({ from: bytesOf(from), to: bytesOf(to), width });
      else this.words.push({ from: wordsOf(from), to: wordsOf(to), width: width / 4 });
    }
  }

  /** The steps must come in order, from 0. Allocates nothing. */
  copy(step: number): void {
    const { words, bytes, flags, long, rows, time } = this;
    for (let track = 0; track < words.length; track++) copyWords(words[track], rows, time, step);
    for (let track = 0; track < bytes.length; track++) copyBytes(bytes[track], rows, time, step);
    for (let track = 0; track < flags.length; track++) copyFlags(flags[track], rows, time, step);
    for (let track = 0; track < long.length; track++) {
      const { from, to, width } = long[track];
      for (let row = 0; row < rows; row++) to.set(from[row], (row * time + step) * width);
    }
  }
}
