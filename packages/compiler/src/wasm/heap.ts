import { UsageError } from '@rl/tensor';
import { Allocator } from '../schedule/arena.js';
import { formatSize, type Memory } from '../target.js';

const PAGE_ELEMENTS = 2 ** 14;
const MAX_PAGES = 2 ** 16;
const LINE = 16;

/** The one memory that all modules share, so that they can share variables. It grows, and reuses what is freed. */
export class Heap {
  readonly memory = new WebAssembly.Memory({ initial: 16 });
  private readonly allocator = new Allocator();
  /** Frees what a program that was never closed leaves behind. */
  private readonly abandoned = new FinalizationRegistry<number>((start) => this.allocator.release(start));

  allocate(elements: number): Memory {
    const { memory, allocator, abandoned } = this;
    const length = Math.ceil(Math.max(elements, 1) / LINE) * LINE;
    const start = allocator.take(length);
    const oldEnd = memory.buffer.byteLength / 4;
    if (!this.growTo(Math.ceil((start + length) / PAGE_ELEMENTS))) {
      allocator.release(start);
      throw new UsageError(
        `This program needs ${formatSize(elements)} of memory, which does not fit in WebAssembly's (at most ` +
          `${formatSize(MAX_PAGES * PAGE_ELEMENTS)} for all programs). Use smaller batches, or the native runtime.`,
      );
    }
    // New pages are zeros already, and take no memory until they are written.
    new Int32Array(memory.buffer, 4 * start, length).fill(0, 0, Math.max(oldEnd - start, 0));
    const block: Memory = {
      address: 4 * start,
      byteOffset: 4 * start,
      get buffer() {
        return memory.buffer;
      },
      free() {
        if (abandoned.unregister(block)) allocator.release(start);
      },
    };
    abandoned.register(block, start, block);
    return block;
  }

  private growTo(pages: number): boolean {
    const current = this.memory.buffer.byteLength / 4 / PAGE_ELEMENTS;
    if (pages > MAX_PAGES) return false;
    try {
      if (pages > current) this.memory.grow(pages - current);
      return true;
    } catch {
      return false;
    }
  }
}
