import { sizeOf, stridesOf, unravel } from '@rl/tensor/internal';
import { nodesOf, valuesOf, type ConvolveKernel } from '../schedule/kernel.js';
import { planConvolve, type ConvolvePlan } from './convolve-plan.js';
import { costOf } from './elementwise.js';
import { combine, constantIndex, shifted, type Index, type Lanes, type Value } from './form.js';
import type { KernelWriter, Span } from './kernel-writer.js';
import { INLINED_EPILOGUE } from './matmul.js';

/*
 * A convolution in register tiles, read straight from the images. A tile is a box of windows by some vectors of filters.
 * Every result is the same chain of multiply-adds in the order of the depth, so neither the tiles, the threads nor the
 * batch size change a bit of it.
 */

/** A box of the kernel's index space. */
interface Tile {
  readonly corner: readonly Index[];
  readonly shape: readonly number[];
}

const ZERO = constantIndex(0);
const sum = (a: Index, b: Index): Index => combine(0, [a, b], [1, 1]);

class ConvolutionWriter {
  /** The axis of the filters. */
  private readonly last: number;

  constructor(
    private readonly w: KernelWriter,
    private readonly plan: ConvolvePlan,
  ) {
    this.last = plan.extents.length - 1;
  }

  /** Each tile takes all of the depth in registers. */
  inOnePass(): void {
    const { w, plan } = this;
    const inlines = costOf(nodesOf(valuesOf(plan.stores))) <= INLINED_EPILOGUE;
    const waiting = inlines ? undefined : this.room(plan.tile);
    this.eachTile((tile) => {
      const totals = this.multiply(tile, ZERO, plan.depths[0], () => w.int(0));
      if (!waiting) return totals.forEach(([at, total]) => w.storeAll(plan.stores, this.within(tile, at), total));
      totals.forEach(([at, total]) => w.store(waiting(at), total));
      return this.eachVector(tile, (at) => w.storeAll(plan.stores, this.within(tile, at), w.reload(waiting(at))));
    });
  }

  /** The sums wait in memory between the stretches of the depth. */
  inStretches(): void {
    const { w, plan } = this;
    const room = this.room(plan.extents.map((extent, k) => Math.ceil(extent / plan.tile[k]) * plan.tile[k]));
    const sums = (tile: Tile, at: Span): Lanes => room(this.within(tile, at));
    this.eachTile((tile) => this.eachVector(tile, (at) => w.store(sums(tile, at), w.int(0))));
    w.blocks(plan.depths[0], plan.stretch, (start, length) => {
      this.eachTile((tile) => {
        const totals = this.multiply(tile, start, length, (at) => w.reload(sums(tile, at)));
        totals.forEach(([at, total]) => w.store(sums(tile, at), total));
      });
    });
    this.eachTile((tile) => {
      this.eachVector(tile, (at) => w.storeAll(plan.stores, this.within(tile, at), w.reload(sums(tile, at))));
    });
  }

  /** Reserves scratch memory for a box, and gives the place of a vector in it. */
  private room(shape: readonly number[]): (at: Span) => Lanes {
    const { w } = this;
    const start = w.reserve(sizeOf(shape));
    const pointer = w.pointerTo('scratch');
    return ({ point }) => ({
      pointer,
      index: combine(start, point, stridesOf(shape)),
      stride: 1,
      count: w.machine.lanes,
    });
  }

  /** Visits this thread's tiles. A task is one element of the result, counted tile after tile. */
  private eachTile(body: (tile: Tile) => void): void {
    const { w } = this;
    const { extents, tile } = this.plan;
    const descend = (corner: Index[], shape: number[], task: Index): void => {
      const k = corner.length;
      if (k === extents.length) return w.share(sizeOf(extents), task, 1, () => body({ corner, shape }));
      return w.blocks(extents[k], tile[k], (start, length) => {
        const perStep = sizeOf(shape) * sizeOf(extents.slice(k + 1));
        descend([...corner, start], [...shape, length], combine(0, [task, start], [1, perStep]));
      });
    };
    descend([], [], ZERO);
  }

  /** Loops over a tile's vectors, each given relative to its corner. */
  private eachVector({ shape }: Tile, body: (at: Span) => void): void {
    const { w, last } = this;
    w.nest(shape, last, w.machine.lanes, (point, count) => body({ point, axis: last, count }));
  }

  private within({ corner }: Tile, at: Span): Span {
    return { ...at, point: at.point.map((index, k) => sum(corner[k], index)) };
  }

  /** A tile's accumulators, each with its place in the tile, after `length` steps along the first axis of the depth. */
  private multiply(tile: Tile, start: Index, length: number, initial: (at: Span) => Value): [Span, Value][] {
    const { w, plan, last } = this;
    const { lanes, unroll = 1 } = w.machine;
    const box = tile.shape.slice(0, last);
    const rows = Array.from({ length: sizeOf(box) }, (_, i) => unravel(i, box));
    const columns = Array.from({ length: Math.ceil(tile.shape[last] / lanes) }, (_, v) => v * lanes);
    const totals = rows.map((row) =>
      columns.map((column): [Span, Value] => {
        const count = Math.min(lanes, tile.shape[last] - column);
        const at = { point: [...row, column].map(constantIndex), axis: last, count };
        return [at, w.accumulator(initial(at))];
      }),
    );
    const depths = plan.depths.with(0, length);
    w.nest(depths, depths.length - 1, unroll, (first, steps) => {
      for (let step = 0; step < steps; step++) {
        const k = first.with(-1, shifted(first.at(-1)!, step));
        k[0] = sum(start, k[0]);
        const right = totals[0].map(([at]) => {
          const point = [...k, this.within(tile, at).point[last]];
          return w.reload(w.lanesOf(plan.b, { point, axis: k.length, count: at.count }));
        });
        for (const row of totals) {
          const point = [...this.within(tile, row[0][0]).point.slice(0, last), ...k];
          const left = w.reload(w.lanesOf(plan.a, { point, axis: -1, count: 1 }));
          row.forEach(([, total], v) => w.assign(total, 'fma', left, right[v], total));
        }
      }
    });
    return totals.flat();
  }
}

export function writeConvolve(w: KernelWriter, kernel: ConvolveKernel): void {
  const plan = planConvolve(kernel, w.machine);
  const writer = new ConvolutionWriter(w, plan);
  if (plan.stretch < plan.depths[0]) writer.inStretches();
  else writer.inOnePass();
}
