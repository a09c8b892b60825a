import { loadsOf, mapAccesses, nodesOf, valuesOf, type MapKernel } from '../schedule/kernel.js';
import { coarsest, restride } from '../schedule/layout.js';
import { costOf } from './elementwise.js';
import { cheapestAxis, type KernelWriter } from './kernel-writer.js';
import type { Access, Store } from '../schedule/kernel.js';

const accessesOf = (stores: readonly Store[]): Access[] => [
  ...loadsOf(valuesOf(stores)),
  ...stores.map(({ access }) => access),
];

export function writeMap(w: KernelWriter, kernel: MapKernel): void {
  const extents = coarsest(
    kernel.extents,
    accessesOf(kernel.stores).map(({ strides }) => strides),
  );
  const stores = mapAccesses(kernel.stores, (access) => ({
    ...access,
    strides: restride(access.strides, kernel.extents, extents)!,
  }));
  const { lanes } = w.machine;
  const axis = cheapestAxis(extents, accessesOf(stores), costOf(nodesOf(valuesOf(stores))), lanes);
  w.sharedNest(extents, axis, lanes, (point, count) => w.storeAll(stores, { point, axis, count }));
}
