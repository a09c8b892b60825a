import type { Shape } from '@rl/tensor';
import type { GraphNode } from '../graph/graph.js';
import type { Access, Buffer, ConvolveKernel } from './kernel.js';
import { coarsest, dense, restride } from './layout.js';

/**
 * A convolution as a product over strided windows. The terms are taken in the order in which the filter lies in memory.
 * For a filter's gradient, where the "filter" is a batch of gradients, that means one image after another.
 */
export function convolveKernel(
  { shape, strides, dilations }: Extract<GraphNode, { op: 'convolve' }>,
  filterShape: Shape,
  images: Access,
  filter: Access,
  target: Buffer,
): ConvolveKernel {
  const [image, down, across, channel] = images.strides;
  const inWindow = [down * dilations[0], across * dilations[1], channel];
  const order = [0, 1, 2].sort((i, j) => Math.abs(filter.strides[j]) - Math.abs(filter.strides[i]));
  const [lengths, inA, inB] = [filterShape, inWindow, filter.strides].map((list) => order.map((axis) => list[axis]));
  const merged = coarsest(lengths, [inA, inB]);
  const depths = merged.length > 0 ? merged : [1];
  const betweenWindows = [image, down * strides[0], across * strides[1]];
  return {
    kind: 'convolve',
    extents: shape,
    depths,
    a: { ...images, strides: [...betweenWindows, ...restride(inA, lengths, depths)!] },
    b: { ...filter, strides: [...restride(inB, lengths, depths)!, 1] },
    stores: [{ access: { ...dense(shape), buffer: target }, value: { op: 'product', dtype: 'float32' } }],
  };
}
