import type { DType, NdArray, Path, Shape, TypedArray } from '@rl/tensor';
import { allocate, sizeOf } from '@rl/tensor/internal';
import type { Values } from './dataset.js';
import { convert, nest, type RowReader, type StoredArray } from './stored-array.js';

/** One array of an observation or an action. */
export interface Part {
  readonly path: Path;
  readonly array: StoredArray;
  readonly dtype: DType;
  /** Of one row. */
  readonly shape: Shape;
  /** What each element of a row counts from, if that is not 0. */
  readonly start?: readonly number[];
  /** Throws if the converted values are not allowed. */
  check?(values: NdArray): void;
}

/** Some rows of an observation or an action, as one flat array for each part. */
export type Chunk = readonly TypedArray[];

/** Reads the arrays of an observation or an action side by side, from the first row on. */
export class ValuesReader {
  private readonly parts: readonly Part[];
  private readonly readers: RowReader[] = [];
  private lookedAhead?: Chunk;

  constructor(parts: readonly Part[]) {
    this.parts = parts;
  }

  async read(rows: number): Promise<Chunk> {
    const chunk = [];
    for (const [i, { array, dtype, shape, start, check }] of this.parts.entries()) {
      this.readers[i] ??= await array.reader();
      const data = convert(array.name, await this.readers[i].read(rows), dtype, start);
      check?.({ shape: [rows, ...shape], dtype, data });
      chunk.push(data);
    }
    return chunk;
  }

  /** The next `rows` rows, of which the last is also the first of the following call. */
  async readOverlapping(rows: number): Promise<Chunk> {
    const held = this.lookedAhead;
    const chunk = (await this.read(held ? rows - 1 : rows)).map((data, i) => {
      if (!held) return data;
      const joined = allocate(this.parts[i].dtype, held[i].length + data.length);
      joined.set(held[i]);
      joined.set(data, held[i].length);
      return joined;
    });
    this.lookedAhead = chunk.map((data, i) => data.slice(data.length - sizeOf(this.parts[i].shape)));
    return chunk;
  }

  /** A copy of these rows of a chunk. */
  pick(chunk: Chunk, rows: readonly number[]): Values {
    const leaves = this.parts.map(({ path, dtype, shape }, i): [Path, Values] => {
      const width = sizeOf(shape);
      const data = allocate(dtype, rows.length * width);
      for (let first = 0, end = 1; first < rows.length; first = end++) {
        while (rows[end] === rows[end - 1] + 1) end++;
        data.set(chunk[i].subarray(rows[first] * width, (rows[end - 1] + 1) * width), first * width);
      }
      return [path, { shape: [rows.length, ...shape], dtype, data }];
    });
    return nest(leaves);
  }

  close(): void {
    for (const reader of this.readers) reader.close?.();
  }
}

/** A reader of one number a row. */
export function scalarReader(array: StoredArray, dtype: DType): ValuesReader {
  return new ValuesReader([{ path: [], array, dtype, shape: [] }]);
}
