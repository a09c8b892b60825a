import type { TypedArray } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';
import type { ValueType } from '../graph/graph.js';
import { loadKoffi } from '../native/koffi.js';
import type { Stored } from '../target.js';
import type { Context, Words } from './driver.js';
import { aligned } from './plan.js';

/** Runs what a program that was never closed has left undone. */
const abandoned = new FinalizationRegistry<Holdings['releases']>((releases) => {
  try {
    while (releases.length > 0) releases.pop()!();
  } catch {
    // The context has failed, which its next user is told.
  }
});

/** Things of the driver's that are given back together, last first. */
export class Holdings {
  private readonly releases: (() => void)[] = [];

  constructor(private readonly context: Context) {
    abandoned.register(this, this.releases);
  }

  hold(handle: bigint, release: 'cuMemFree_v2' | 'cuMemFreeHost' | 'cuModuleUnload' | 'cuGraphExecDestroy'): bigint {
    const { context } = this;
    this.releases.push(() => context.settled()[release](handle));
    return handle;
  }

  /** It may be called twice. */
  close(): void {
    while (this.releases.length > 0) this.releases.pop()!();
  }
}

/** How a value is kept on the device, where a bool takes 32 bits. */
export const arrayOf = ({ dtype }: Pick<ValueType, 'dtype'>): typeof Float32Array | typeof Int32Array =>
  dtype === 'float32' ? Float32Array : Int32Array;

/** A larger variable gets no copy in page-locked memory. One more wait is little beside its transfer. */
const MOST_MIRRORED = 2 ** 22;

/**
 * A variable in device memory. If the host reads it at a steady pace, as it does the weights of a policy that acts on the
 * processor, it comes back with the results of the run before each read, and the read waits for nothing.
 */
export class DeviceStorage implements Stored {
  readonly address: bigint;
  private readonly size: number;
  private readonly holdings: Holdings;
  private mirror?: { readonly address: bigint; readonly words: Words };
  private isMirrored = false;
  /** The runs that have written it since the host last read it, and between the two reads before. */
  private runs = 0;
  private pace = Infinity;

  constructor(
    private readonly context: Context,
    readonly type: ValueType,
  ) {
    this.size = sizeOf(type.shape);
    this.holdings = new Holdings(context);
    this.address = this.holdings.hold(context.allocate(aligned(this.size)), 'cuMemFree_v2');
  }

  write(data: ArrayLike<number>, start = 0): void {
    this.isMirrored = false;
    this.context.upload(this.address + BigInt(4 * start), data, arrayOf(this.type));
  }

  read(into: TypedArray): void {
    if (this.runs > 0) this.pace = this.runs;
    this.runs = 0;
    if (this.isMirrored) return into.set(this.mirror!.words);
    const words = new (arrayOf(this.type))(this.size);
    this.context.download(words, this.address);
    into.set(words);
  }

  readPart(into: Float32Array | Int32Array, start: number): void {
    this.context.download(into, this.address + BigInt(4 * start));
  }

  /** Call between launching a run that writes this and waiting for it. */
  afterLaunch(): void {
    const { context, size } = this;
    this.isMirrored = false;
    if (Math.abs(++this.runs - this.pace) > 1 || size === 0 || size > MOST_MIRRORED) return;
    if (!this.mirror) {
      const address = this.holdings.hold(context.allocatePinned(size), 'cuMemFreeHost');
      this.mirror = { address, words: new (arrayOf(this.type))(loadKoffi().view(address, 4 * size)) };
    }
    context.enter().cuMemcpyDtoHAsync_v2(this.mirror.address, this.address, 4 * size, context.stream);
    this.isMirrored = true;
  }

  close(): void {
    this.isMirrored = false;
    this.holdings.close();
  }
}
