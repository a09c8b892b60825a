import * as tf from '@tensorflow/tfjs-core';
import { bytesPerRow, type Columns, type Layout } from '@rl/buffers/internal';
import { narrow } from '@rl/nn';
import { currentRuntime, type RuntimeName, type Tensors } from '@rl/runtime';
import { joinFloat64, ResidentArray } from '@rl/runtime/internal';
import { UsageError, type DType, type TypedArray } from '@rl/tensor';
import { allocate, treeFrom } from '@rl/tensor/internal';

/*
 * Compiled code has only 32-bit elements. So the rows lie side by side in an array of int32 and one of float32, in which a
 * flag or a byte takes one element, and a float64 three whose sum it is.
 */

type WordType = 'float32' | 'int32';

/** The most that a buffer may take, and the most by which widening may grow a row, in bytes. */
const ROOM: Partial<Record<RuntimeName, { readonly bytes: number; readonly growth: number }>> = {
  native: { bytes: 2 ** 32, growth: 64 },
  // All programs share 4 GiB, which is never given back.
  wasm: { bytes: 2 ** 28, growth: 64 },
  cuda: { bytes: 2 ** 32, growth: Infinity },
};
/** The elements that are copied at a time. */
const PIECE = 2 ** 16;

const wordTypeOf = (dtype: DType): WordType => (dtype === 'int32' ? 'int32' : 'float32');
const wordsOf = ({ dtype, width }: Columns['types'][number]): number => (dtype === 'float64' ? 3 : 1) * width;

/** Some of the columns, as one array `[capacity, width]`. */
interface Block {
  readonly array: ResidentArray;
  readonly dtype: WordType;
  readonly width: number;
  /** Where each of its columns starts in a row. */
  readonly starts: readonly { readonly column: number; readonly start: number }[];
  /** The host's copy of the rows that are on their way. */
  piece: Float32Array | Int32Array;
}

/** The rows of a replay buffer, kept only where compiled code reads them. */
export class ResidentRows implements Columns {
  readonly types: Columns['types'];
  private readonly blocks: Block[] = [];

  private constructor(private readonly layout: Layout) {
    this.types = layout.types;
  }

  /** Undefined if the current runtime is eager, or has no room for them. */
  static ifTheyFit(layout: Layout, capacity: number): ResidentRows | undefined {
    const room = ROOM[currentRuntime().name];
    const rowBytes = 4 * layout.types.reduce((sum, type) => sum + wordsOf(type), 0);
    if (!room || capacity * rowBytes > room.bytes || rowBytes - bytesPerRow(layout.types) > room.growth)
      return undefined;
    const rows = new ResidentRows(layout);
    try {
      rows.addBlock('float32', capacity);
      rows.addBlock('int32', capacity);
      return rows;
    } catch (error) {
      rows.close();
      // How much memory is free on a GPU shows only now.
      if (error instanceof UsageError) return undefined;
      throw error;
    }
  }

  write(data: readonly TypedArray[], row: number, slot: number, count: number): void {
    for (const block of this.blocks) {
      const most = Math.ceil(PIECE / block.width);
      for (let done = 0; done < count; done += most) {
        const rows = Math.min(most, count - done);
        const piece = pieceOf(block, rows);
        for (const { column, start } of block.starts) {
          const { dtype, width } = this.types[column];
          const copy = dtype === 'float64' ? splitRow : copyRow;
          for (let i = 0; i < rows; i++)
            copy(data[column], (row + done + i) * width, piece, i * block.width + start, width);
        }
        block.array.write(piece, (slot + done) * block.width);
      }
    }
  }

  read(column: number, slots: Int32Array, out: TypedArray): void {
    const { dtype, width } = this.types[column];
    if (width === 0) return;
    const block = this.blocks.find((candidate) => candidate.dtype === wordTypeOf(dtype))!;
    const { start } = block.starts.find((place) => place.column === column)!;
    const copy = dtype === 'float64' ? joinRow : copyRow;
    const most = Math.ceil(PIECE / block.width);
    for (let done = 0; done < slots.length;) {
      let rows = 1;
      while (rows < most && slots[done + rows] === slots[done] + rows) rows++;
      const piece = pieceOf(block, rows);
      block.array.read(piece, slots[done] * block.width);
      for (let i = 0; i < rows; i++) copy(piece, i * block.width + start, out, (done + i) * width, width);
      done += rows;
    }
  }

  /** In a compiled function: the rows in some slots, as the tensors that their arrays would be as its input. */
  gather(slots: tf.Tensor): Tensors {
    const { leaves } = this.layout;
    const tensors = new Map<number, tf.Tensor>();
    for (const { array, starts } of this.blocks) {
      const rows = tf.gather(array.tensor, slots);
      for (const { column, start } of starts) {
        const { dtype, width } = this.types[column];
        const part = (index: number): tf.Tensor =>
          tf.reshape(narrow(rows, 1, start + index * width, width), [slots.size, ...leaves[column].shape]);
        tensors.set(column, dtype === 'float64' ? joinFloat64(part(0), part(1), part(2)) : asGiven(part(0), dtype));
      }
    }
    const empty = (column: number): tf.Tensor =>
      asGiven(tf.zeros([slots.size, ...leaves[column].shape]), leaves[column].dtype);
    return treeFrom(leaves.map(({ path }, column) => [path, tensors.get(column) ?? empty(column)]));
  }

  close(): void {
    for (const { array } of this.blocks) array.close();
  }

  private addBlock(dtype: WordType, capacity: number): void {
    const starts: Block['starts'][number][] = [];
    let width = 0;
    for (const [column, type] of this.types.entries()) {
      if (wordTypeOf(type.dtype) !== dtype || type.width === 0) continue;
      starts.push({ column, start: width });
      width += wordsOf(type);
    }
    if (width === 0) return;
    this.blocks.push({
      array: new ResidentArray([capacity, width], dtype),
      dtype,
      width,
      starts,
      piece: allocate(dtype, 0),
    });
  }
}

function asGiven(x: tf.Tensor, dtype: DType): tf.Tensor {
  return tf.cast(x, dtype === 'uint8' ? 'int32' : dtype === 'float64' ? 'float32' : dtype);
}

function pieceOf(block: Block, rows: number): Float32Array | Int32Array {
  if (block.piece.length !== rows * block.width) block.piece = allocate(block.dtype, rows * block.width);
  return block.piece;
}

function copyRow(source: TypedArray, from: number, target: TypedArray, to: number, width: number): void {
  for (let i = 0; i < width; i++) target[to + i] = source[from + i];
}

/** The rounded values, and then two remainders of each, as `splitFloat64` has them. */
function splitRow(source: TypedArray, from: number, target: TypedArray, to: number, width: number): void {
  for (let i = 0; i < width; i++) {
    const rounded = Math.fround(source[from + i]);
    const rest = Number.isFinite(rounded) ? source[from + i] - rounded : 0;
    target[to + i] = rounded;
    target[to + width + i] = rest;
    target[to + 2 * width + i] = rest - Math.fround(rest);
  }
}

function joinRow(source: TypedArray, from: number, target: TypedArray, to: number, width: number): void {
  for (let i = 0; i < width; i++) {
    const rest = source[from + width + i] + source[from + 2 * width + i];
    // Adding 0 would lose the sign of −0.
    target[to + i] = rest === 0 ? source[from + i] : source[from + i] + rest;
  }
}
