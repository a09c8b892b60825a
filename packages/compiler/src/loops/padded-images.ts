import { sizeOf, stridesOf } from '@rl/tensor/internal';
import type { Access } from '../schedule/kernel.js';
import { constantIndex, type Index, type Value } from './form.js';
import type { KernelWriter } from './kernel-writer.js';
import { reserveRoom, vectorAt, within } from './scratch-product.js';
import type { Pixels } from './zero-windows.js';

/** Images `[batch, height, width, channels]` that are read as if zeros lay around them. */
export interface Padded {
  /** Makes one image the one that `pixels` reads. */
  open(image: Index): void;
  pixels(image: Index): Pixels;
}

/**
 * @param shape - Of one image.
 * @param sides - The height and the width that are read, with `before` zeros ahead of the image.
 */
export function paddedImages(
  w: KernelWriter,
  source: Access,
  shape: number[],
  before: number[],
  sides: number[],
): Padded {
  const { lanes } = w.machine;
  const channels = shape[2];
  const rowsAreRuns = source.strides[3] === 1 && source.strides[2] === channels;
  const inSource = (point: Index[], count: number): Value => w.reload(w.lanesOf(source, { point, axis: 3, count }));
  if (rowsAreRuns && sides.every((side, k) => before[k] === 0 && side <= shape[k])) {
    return { open() {}, pixels: (image) => (row, column, channel) => inSource([image, row, column, channel], lanes) };
  }
  const size = sizeOf(sides) * channels;
  const room = reserveRoom(w, size, stridesOf([...sides, channels]));
  w.repeat(Math.ceil(size / lanes), (v) => w.store(vectorAt(w, { ...room, strides: [lanes] }, v), w.int(0)));
  const inside = within(room, before.map(constantIndex), 0);
  const [height, width] = sides.map((side, k) => Math.max(Math.min(shape[k], side - before[k]), 0));
  const isPlanar = source.strides[2] === 1 && channels > 1 && lanes % channels === 0;
  /** Copies some neighbouring pixels from one plane for each channel. Each round interleaves pairs of vectors. */
  const fromPlanes = (image: Index, row: Index, column: Index, count: number): void => {
    let vectors = Array.from({ length: channels }, (_, channel) =>
      w.reload(w.lanesOf(source, { point: [image, row, column, constantIndex(channel)], axis: 2, count })),
    );
    for (let round = 1; round < channels; round *= 2) {
      vectors = vectors.map((_, v, all) => {
        const pick = (lane: number): number => (lane % 2) * lanes + (v % 2) * (lanes / 2) + (lane >> 1);
        return w.shuffle(all[v >> 1], all[(v >> 1) + channels / 2], pick);
      });
    }
    vectors.slice(0, Math.ceil((count * channels) / lanes)).forEach((vector, v) => {
      const to = vectorAt(w, inside, row, column, constantIndex(v * lanes));
      w.store({ ...to, count: Math.min(lanes, count * channels - v * lanes) }, vector);
    });
  };
  return {
    open(image) {
      if (isPlanar) return w.nest([height, width], 1, lanes, ([y, x], count) => fromPlanes(image, y, x, count));
      return w.nest(
        rowsAreRuns ? [height, 1, width * channels] : [height, width, channels],
        2,
        lanes,
        (point, count) => {
          w.store({ ...vectorAt(w, inside, ...point), count }, inSource([image, ...point], count));
        },
      );
    },
    pixels: () => (row, column, channel) => w.reload(vectorAt(w, room, row, column, channel)),
  };
}
