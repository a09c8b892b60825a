import { mapAccesses, nodesOf, valuesOf, type Access, type MatmulKernel } from '../schedule/kernel.js';
import { costOf } from './elementwise.js';
import { combine, constantIndex, shifted, type Index, type Lanes, type Machine, type Value } from './form.js';
import type { KernelWriter } from './kernel-writer.js';

/*
 * A register-tiled matrix product. A tile holds `rows` by `vectors` accumulators; each step along k loads one row of
 * B's panel and multiplies it by one broadcast element of A for each row. Every result is the same chain of
 * multiply-adds in the order of k, so neither the tiling nor the batch size changes a bit of it.
 */

/** An epilogue of up to this many instructions is repeated for each accumulator. A longer one runs in a loop. */
const INLINED_EPILOGUE = 6;
/** Rows of B that span more elements than this no longer stay in the first-level cache unless they are packed. */
const CACHED_ELEMENTS = 4096;

const range = (length: number): number[] => Array.from({ length }, (_, i) => i);

/** The same kernel computed as Bᵀ·Aᵀ, if that fills the vectors better. */
function oriented(kernel: MatmulKernel, lanes: number): MatmulKernel {
  const { extents, depth, a, b, stores } = kernel;
  const [batch, m, n] = extents;
  const cost = (rows: number, columns: number, stride: number): number =>
    depth * (rows * Math.ceil(columns / lanes) + (stride === 1 ? 0 : columns));
  if (cost(m, n, b.strides[2]) <= cost(n, m, a.strides[1]) + (n === 1 ? 0 : 4 * m * n)) return kernel;
  const swap = ({ strides, ...place }: Access): Access => ({ ...place, strides: [strides[0], strides[2], strides[1]] });
  return { ...kernel, extents: [batch, n, m], a: swap(b), b: swap(a), stores: mapAccesses(stores, swap) };
}

/** With few rows the tile is wider, so that there are still enough independent chains. */
function panelVectors({ tile }: Machine, rows: number): number {
  return Math.max(tile.vectors, 2 ** Math.floor(Math.log2(Math.max(8 / rows, 1))));
}

/** Transposes a square of vectors by swapping ever smaller blocks across its diagonal. */
function transposeSquare(w: KernelWriter, square: readonly Value[]): Value[] {
  const { lanes } = w.machine;
  let rows = [...square];
  for (let size = lanes / 2; size >= 1; size /= 2) {
    rows = rows.map((_, row, before) => {
      const [upper, lower] = [before[row & ~size], before[row | size]];
      return w.shuffle(upper, lower, (lane) => (lane & size ? lanes : 0) + (lane & ~size) + (row & size));
    });
  }
  return rows;
}

export function writeMatmul(w: KernelWriter, original: MatmulKernel): void {
  const { lanes, tile, unroll = 1 } = w.machine;
  const { extents, depth, a, b, stores } = oriented(original, lanes);
  const [batches, m, n] = extents;
  const width = Math.min(panelVectors(w.machine, m), Math.ceil(n / lanes)) * lanes;
  const tileRows = width === lanes ? Math.max(tile.rows, 8) : tile.rows;
  const spreadOut = b.strides[1] > width && b.strides[1] * depth > CACHED_ELEMENTS && m > 3 * tileRows;
  const packs = (n > 1 && b.strides[2] !== 1) || spreadOut;
  const inlines = costOf(nodesOf(valuesOf(stores))) <= INLINED_EPILOGUE;
  const panelAt = packs ? w.reserve(depth * width) : 0;
  const tileAt = inlines ? 0 : w.reserve(tileRows * width);
  const scratch = (start: number, row: Index, v: number): Lanes => {
    return {
      pointer: w.pointerTo('scratch'),
      index: combine(start + v * lanes, [row], [width]),
      stride: 1,
      count: lanes,
    };
  };

  w.nest([batches, n], 1, width, ([batch, column], columns) => {
    const counts = range(Math.ceil(columns / lanes)).map((v) => Math.min(lanes, columns - v * lanes));
    const rowOfB = (k: Index, v: number): Value =>
      w.reload(w.lanesOf(b, { point: [batch, k, shifted(column, v * lanes)], axis: 2, count: counts[v] }));

    if (packs && b.strides[1] === 1 && depth >= lanes) {
      w.blocks(depth, lanes, (k, length) => {
        counts.forEach((count, v) => {
          const square = range(lanes).map((lane) => {
            const point = [batch, k, shifted(column, v * lanes + Math.min(lane, count - 1))];
            return w.load(w.lanesOf(b, { point, axis: 1, count: length }));
          });
          const rows = transposeSquare(w, square).slice(0, length);
          rows.forEach((row, i) => w.store(scratch(panelAt, shifted(k, i), v), row));
        });
      });
    } else if (packs) {
      w.repeat(depth, (k) => counts.forEach((_, v) => w.store(scratch(panelAt, k, v), rowOfB(k, v))));
    }

    w.blocks(m, tileRows, (top, rows) => {
      const totals = range(rows).map(() => counts.map(() => w.accumulator(w.int(0))));
      w.blocks(depth, unroll, (first, length) => {
        for (const k of range(length).map((i) => shifted(first, i))) {
          const right = counts.map((_, v) => (packs ? w.reload(scratch(panelAt, k, v)) : rowOfB(k, v)));
          totals.forEach((row, i) => {
            const left = w.reload(w.lanesOf(a, { point: [batch, shifted(top, i), k], axis: -1, count: 1 }));
            row.forEach((total, v) => w.assign(total, 'fma', left, right[v], total));
          });
        }
      });

      const finish = (row: Index, v: number, product: Value): void => {
        const point = [batch, combine(0, [top, row], [1, 1]), shifted(column, v * lanes)];
        w.storeAll(stores, { point, axis: 2, count: counts[v] }, product);
      };
      totals.forEach((row, i) => {
        const index = constantIndex(i);
        row.forEach((total, v) => (inlines ? finish(index, v, total) : w.store(scratch(tileAt, index, v), total)));
      });
      if (!inlines)
        w.repeat(rows, (row) => counts.forEach((_, v) => finish(row, v, w.reload(scratch(tileAt, row, v)))));
    });
  });
}
