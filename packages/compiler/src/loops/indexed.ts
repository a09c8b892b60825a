import type { IndexedKernel } from '../schedule/kernel.js';
import { applyOp, literal } from './elementwise.js';
import { combine, type Index, type Lanes } from './form.js';
import type { KernelWriter } from './kernel-writer.js';

/** Gathers and scatters. Each index is checked against its limit before it is used. */
export function writeIndexed(w: KernelWriter, kernel: IndexedKernel): void {
  const { kind, extents, limit, dtype, source, indices, target } = kernel;
  const { lanes } = w.machine;
  if (kind === 'scatterAdd') {
    const pointer = w.pointerTo(target.buffer);
    w.blocks(target.buffer.size, lanes, (index, count) => w.store({ pointer, index, stride: 1, count }, w.int(0)));
  }
  w.nest(extents.slice(0, 3), -1, 1, ([batch, outer, j]) => {
    const eachVector = (body: (at: (access: typeof source, row: Index) => Lanes) => void): void =>
      w.blocks(extents[3], lanes, (inner, count) => {
        body((access, row) => w.lanesOf(access, { point: [batch, outer, row, inner], axis: 3, count }));
      });
    const from = { pointer: w.pointerTo(indices.buffer), index: combine(indices.offset, [batch, j], indices.strides) };
    w.lookup(
      from,
      limit,
      (row) =>
        eachVector((at) => {
          if (kind === 'gather') w.store(at(target, j), w.reload(at(source, row)));
          else w.store(at(target, row), applyOp(w, 'add', dtype, w.reload(at(target, row)), w.reload(at(source, j))));
        }),
      () => {
        if (kind === 'gather')
          eachVector((at) => w.store(at(target, j), literal(w, dtype === 'float32' ? NaN : 0, dtype)));
      },
    );
  });
}
