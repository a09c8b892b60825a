import { UsageError } from '@rl/tensor';
import { sizeOf, stridesOf } from '@rl/tensor/internal';
import { nodesOf, valuesOf, type Access, type Buffer, type Expression, type Store } from '../../schedule/kernel.js';
import { coarsest, restride } from '../../schedule/layout.js';
import { formatSize } from '../../target.js';
import { wordOf, type Library } from './library.js';

/** Every block has this many threads, so that any tasks can share a launch. */
export const THREADS = 256;
/** Indices are 32-bit, which is faster on a GPU, and may run a little past the end before they are checked. */
const MOST_ELEMENTS = 2 ** 31 - 2 ** 16;

/** A device function for one kernel's work, given a block's number among `blocks` and a pointer to each buffer. */
export interface Task {
  readonly kind: 'task';
  readonly name: string;
  readonly blocks: number;
  readonly sharedWords: number;
  readonly buffers: readonly Buffer[];
  readonly reads: readonly Buffer[];
  readonly writes: readonly Buffer[];
}

/** Neighbouring axes of an index space, and the unsigned variable that counts through them in row-major order. */
export type Axes = readonly [index: string, extents: readonly number[]];

/** An access as an lvalue. */
export type Locate = (access: Access) => string;

function checkSize(elements: number): void {
  if (elements <= MOST_ELEMENTS) return;
  throw new UsageError(
    `This program needs an array of ${formatSize(elements)}, but on the cuda runtime each must be under 8 GiB. Use a smaller batch.`,
  );
}

/** The terms that `index` adds to a position. Axes that the strides run through evenly cost no division. */
export function termsOf([index, extents]: Axes, strides: readonly number[]): string[] {
  if (sizeOf(extents) === 0) return [];
  checkSize(sizeOf(extents));
  const merged = coarsest(extents, [strides]);
  const blocks = stridesOf(merged);
  return restride(strides, extents, merged)!.flatMap((stride, k) => {
    const along = `${index}${blocks[k] > 1 ? `/${blocks[k]}` : ''}${k > 0 ? `%${merged[k]}` : ''}`;
    return stride === 0 ? [] : [`int(${along})${stride === 1 ? '' : `*${stride}`}`];
  });
}

/** Writes the function of one task. */
export class TaskWriter {
  private readonly buffers: Buffer[] = [];
  private readonly lines: string[] = [];
  private values = 0;

  constructor(readonly library: Library) {}

  line(...lines: string[]): void {
    this.lines.push(...lines);
  }

  /** Gives each thread one of `count` points, as `point`, and ends the others. Returns the blocks that this takes. */
  eachPoint(count: number): number {
    checkSize(count);
    this.line(`const unsigned point=block*${THREADS}+threadIdx.x;if(point>=${count})return;`);
    return Math.ceil(count / THREADS);
  }

  /** The element of an access, whose axes are those of `space` in order. */
  element({ buffer, offset, strides }: Access, ...space: Axes[]): string {
    checkSize(buffer.size);
    // A variable's old and new values are two buffers with one home.
    const found = this.buffers.findIndex(({ home }) => home === buffer.home);
    let axis = 0;
    const terms = space.flatMap((axes) => termsOf(axes, strides.slice(axis, (axis += axes[1].length))));
    const pointer = `p${found >= 0 ? found : this.buffers.push(buffer) - 1}`;
    return `${buffer.bytes ? `((unsigned char*)${pointer})` : pointer}[${[offset, ...terms].join('+')}]`;
  }

  /** Evaluates expressions into words, and names them. A matrix product is the word `product`. */
  evaluate(roots: readonly Expression[], locate: Locate): string[] {
    const names = new Map<Expression, string>();
    const define = (text: string): string => {
      this.line(`const word v${this.values}=${text};`);
      return `v${this.values++}`;
    };
    const compute = (node: Expression): string => {
      if (node.op === 'literal') return wordOf(node.value, node.dtype);
      if (node.op === 'product') return 'product';
      if (node.op === 'load') return define(locate(node.access) + (node.dtype === 'bool' ? '!=0' : ''));
      const operands = node.inputs.map(({ dtype }) => dtype);
      return define(
        `${this.library.operation(node.op, node.dtype, operands)}(${node.inputs.map((x) => names.get(x))})`,
      );
    };
    for (const node of nodesOf(roots)) names.set(node, compute(node));
    return roots.map((root) => names.get(root)!);
  }

  /** Evaluates all the values and then stores them, so that a variable can be updated in place. */
  storeAll(stores: readonly Store[], locate: Locate): void {
    const values = this.evaluate(valuesOf(stores), locate);
    stores.forEach(({ access }, i) => this.line(`${locate(access)}=${values[i]};`));
  }

  finish(writes: readonly Buffer[], reads: readonly Buffer[], blocks: number, sharedWords = 0): Task {
    const { buffers } = this;
    // Buffers that one launch writes never overlap any other.
    const parameters = ['unsigned block', ...buffers.map((_, i) => `word*__restrict__ p${i}`)];
    const text = `(${parameters.join()}){\n${this.lines.join('\n')}\n}`;
    const name = this.library.named('task', text, (named) => `DEVICE void ${named}${text}`);
    return { kind: 'task', name, blocks, sharedWords, buffers, reads, writes };
  }
}
