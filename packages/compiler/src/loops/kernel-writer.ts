import type { Access, Buffer, Expression, Store } from '../schedule/kernel.js';
import { evaluator, toMemory } from './elementwise.js';
import { combine, type Index, type Lanes, type Machine, type Value } from './form.js';
import { LoopWriter } from './writer.js';

/** A vector's worth of a kernel's index space: `count` points from `point` along `axis`. */
export interface Span {
  readonly point: readonly Index[];
  readonly axis: number;
  readonly count: number;
}

const CHUNKS_PER_THREAD = 8;

/** Writes the function of one kernel. Its pointers are its buffers, and then its scratch memory if it needs any. */
export class KernelWriter extends LoopWriter {
  /** Elements of scratch memory that the kernel needs while it runs. */
  scratchSize = 0;
  /** How many tasks the threads divide among them; 0 if one thread runs the kernel. */
  tasks = 0;

  constructor(
    machine: Machine,
    private readonly buffers: readonly Buffer[],
    /** 1 unless the kernel is worth sharing. */
    readonly threads: number,
  ) {
    super(machine);
  }

  get pointers(): number {
    return this.buffers.length + Number(this.scratchSize > 0);
  }

  pointerTo(operand: Buffer | 'scratch'): number {
    return operand === 'scratch' ? this.buffers.length : this.buffers.findIndex(({ home }) => home === operand.home);
  }

  /** Reserves scratch memory and returns its offset. */
  reserve(size: number): number {
    return (this.scratchSize += size) - size;
  }

  /**
   * Leaves `body` to the threads that have any of `count` tasks from `first` on, of `total` in all. A result is computed by
   * the same instructions whichever thread has it, so the number of threads changes no bit.
   */
  share(total: number, first: Index, count: number, body: () => void): void {
    if (this.threads === 1) return body();
    this.tasks = total;
    return this.claim(first, count, body);
  }

  /** `nest` for points that are independent. The threads divide the outermost axis that has several blocks. */
  sharedNest(
    extents: readonly number[],
    axis: number,
    size: number,
    body: (point: Index[], length: number) => void,
  ): void {
    const blockOf = (k: number): number => (k === axis ? size : 1);
    const outer = extents.findIndex((extent, k) => extent > blockOf(k));
    if (this.threads === 1 || outer < 0) return this.nest(extents, axis, size, body);
    const chunk = blockOf(outer) * Math.ceil(extents[outer] / blockOf(outer) / (CHUNKS_PER_THREAD * this.threads));
    return this.blocks(extents[outer], chunk, (start, taken) => {
      this.share(extents[outer], start, 1, () => {
        this.nest(extents.with(outer, taken), axis, size, (point, length) => {
          body(point.with(outer, combine(0, [start, point[outer]], [1, 1])), length);
        });
      });
    });
  }

  lanesOf({ buffer, offset, strides }: Access, { point, axis, count }: Span): Lanes {
    return {
      pointer: this.pointerTo(buffer),
      index: combine(offset, point, strides),
      stride: strides[axis] ?? 0,
      count,
      bytes: buffer.bytes,
    };
  }

  /** Evaluates expressions over a span. */
  evaluate(expressions: readonly Expression[], span: Span, product?: Value): Value[] {
    return expressions.map(
      evaluator(this, (leaf) => (leaf.op === 'load' ? this.load(this.lanesOf(leaf.access, span)) : product!)),
    );
  }

  /** Evaluates all the values and then stores them, so that a variable can be updated in place. */
  storeAll(stores: readonly Store[], span: Span, product?: Value): void {
    const values = this.evaluate(
      stores.map(({ value }) => value),
      span,
      product,
    );
    stores.forEach(({ access, value }, i) =>
      this.store(this.lanesOf(access, span), toMemory(this, values[i], value.dtype)),
    );
  }
}

/** The axis along which vectors do the work in the fewest instructions, or −1 if there are no axes. */
export function cheapestAxis(
  extents: readonly number[],
  accesses: readonly Access[],
  arithmetic: number,
  lanes: number,
): number {
  const costs = extents.map((extent, axis) => {
    const moves = accesses.map(({ strides }) =>
      strides[axis] === 0 || strides[axis] === 1 ? 1 : 2 * Math.min(extent, lanes),
    );
    return (Math.ceil(extent / lanes) / extent) * moves.reduce((sum, cost) => sum + cost, arithmetic);
  });
  return costs.lastIndexOf(Math.min(...costs));
}
