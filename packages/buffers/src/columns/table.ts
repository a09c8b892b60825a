import type { DType, NdArray, SaveOptions, State, Stateful, StateValue, TypedArray } from '@rl/tensor';
import { UsageError } from '@rl/tensor';
import { allocate, bytesPerElement, StateReader } from '@rl/tensor/internal';
import { ifItFits } from '../storages/capacity.js';

/** A column has `width` elements in every row. */
export interface ColumnType {
  readonly dtype: DType;
  readonly width: number;
}

/** Numbered rows of fixed-width columns, in memory or in a file. */
export interface Columns {
  readonly types: readonly ColumnType[];
  /** Copies `count` rows of `data`, which has an array for each column, starting at `row`, to the slots from `slot` up. */
  write(data: readonly TypedArray[], row: number, slot: number, count: number): void;
  /** Copies one column of the rows in `slots` into consecutive rows of `out`. */
  read(column: number, slots: Int32Array, out: TypedArray): void;
}

/** Columns that count the rows written to them. A refused snapshot changes nothing. */
export interface Table extends Pick<Columns, 'write' | 'read'>, Stateful {
  readonly written: number;
  clear(): void;
}

/** A typed array stops at 2³² elements, so large columns are held, and saved, in pieces of at most this size. */
export const PIECE_BYTES = 2 ** 30;
/** What a lazy snapshot copies at a time. */
const LAZY_PIECE_BYTES = 2 ** 23;

export const bytesPerRow = (types: readonly ColumnType[]): number =>
  types.reduce((sum, { dtype, width }) => sum + width * bytesPerElement(dtype), 0);

/** `first`, `first + 1`, … */
export function consecutive(first: number, count: number): Int32Array {
  const slots = new Int32Array(count);
  for (let i = 0; i < count; i++) slots[i] = first + i;
  return slots;
}

/** A copy of the first `rows` rows: a list of pieces, each of which has one `[rows, width]` array for each column. */
export function savePieces(
  columns: Columns,
  rows: number,
  { lazy }: SaveOptions = {},
  pieceBytes = lazy ? LAZY_PIECE_BYTES : PIECE_BYTES,
): NdArray[][] {
  const rowBytes = bytesPerRow(columns.types);
  const step = Math.max(Math.floor(pieceBytes / Math.max(rowBytes, 1)), 1);
  const pieces = Array.from({ length: Math.ceil(rows / step) }, (_, piece) => {
    const arrays: NdArray[] = [];
    columns.types.forEach(({ dtype, width }, column) => {
      const get = (): NdArray => {
        const slots = consecutive(piece * step, Math.min(step, rows - piece * step));
        const data = allocate(dtype, slots.length * width);
        columns.read(column, slots, data);
        return { shape: [slots.length, width], dtype, data };
      };
      Object.defineProperty(arrays, column, { get, enumerable: true });
    });
    return arrays;
  });
  if (lazy) return pieces;
  const advice = 'Keep a buffer of this size on disk, and use flush() and onDisk({ resume: true }).';
  return ifItFits('saveState: a copy of the rows needs', rows * rowBytes, advice, () =>
    pieces.map((lent) => [...lent]),
  );
}

/** Saved rows that have been checked against the columns' types. */
export interface Pieces {
  readonly rows: number;
  /** The saved arrays of one column. */
  column(index: number): TypedArray[];
  writeTo(columns: Pick<Columns, 'write'>): void;
}

/** Checks what {@link savePieces} returned. It holds on to no array, since each may be read from a file when asked for. */
export function readPieces(saved: readonly StateValue[], types: readonly ColumnType[]): Pieces {
  const pieces = saved.map((piece) => {
    const arrays = new StateReader('the rows', { piece }).list('piece', types.length);
    const rows = (arrays[0] as NdArray | null)?.shape?.[0] ?? 0;
    const read = (column: number): TypedArray => {
      const { dtype, width } = types[column];
      return new StateReader('the rows', { column: arrays[column] }).array('column', dtype, [rows, width]).data;
    };
    types.forEach((_, column) => read(column));
    return { rows, read };
  });
  return {
    rows: pieces.reduce((sum, piece) => sum + piece.rows, 0),
    column: (index) => pieces.map(({ read }) => read(index)),
    writeTo(columns) {
      let slot = 0;
      for (const { rows, read } of pieces) {
        columns.write(
          types.map((_, column) => read(column)),
          0,
          slot,
          rows,
        );
        slot += rows;
      }
    },
  };
}

/** A table whose rows are stored as they are given. Subclasses keep the count. */
export abstract class PlainTable implements Table, Columns {
  readonly types: readonly ColumnType[];
  protected readonly capacity: number;

  constructor(types: readonly ColumnType[], capacity: number) {
    this.types = types;
    this.capacity = capacity;
  }

  abstract get written(): number;
  abstract write(data: readonly TypedArray[], row: number, slot: number, count: number): void;
  abstract read(column: number, slots: Int32Array, out: TypedArray): void;
  abstract setWritten(written: number): void;

  clear(): void {
    this.setWritten(0);
  }

  saveState(options?: SaveOptions): State {
    return { written: this.written, pieces: savePieces(this, Math.min(this.written, this.capacity), options) };
  }

  /** Checks a snapshot, and returns its rows. */
  checkState(state: State): Pieces {
    const saved = new StateReader('the rows', state, ['written', 'pieces']);
    const pieces = readPieces(saved.list('pieces'), this.types);
    const size = Math.min(saved.counter('written'), this.capacity);
    if (pieces.rows !== size) throw new UsageError(`Saved state has ${pieces.rows} rows, but should have ${size}.`);
    return pieces;
  }

  restoreState(state: State): void {
    const pieces = this.checkState(state);
    this.clear();
    pieces.writeTo(this);
    this.setWritten(state.written as number);
  }
}

/** A table whose count is in memory, which may be shared. */
export class CountedTable extends PlainTable {
  private readonly columns: Columns;
  private readonly count: Float64Array;

  constructor(columns: Columns, capacity: number, count: Float64Array = new Float64Array(1)) {
    super(columns.types, capacity);
    this.columns = columns;
    this.count = count;
  }

  get written(): number {
    return this.count[0];
  }

  write(data: readonly TypedArray[], row: number, slot: number, count: number): void {
    this.columns.write(data, row, slot, count);
    this.count[0] += count;
  }

  read(column: number, slots: Int32Array, out: TypedArray): void {
    this.columns.read(column, slots, out);
  }

  setWritten(written: number): void {
    this.count[0] = written;
  }
}
