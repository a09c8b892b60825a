import type { TypedArray } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';
import type { ValueType } from '../graph/graph.js';
import type { Stored } from '../target.js';
import type { Context } from './driver.js';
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
    this.releases.push(() => context.enter()[release](handle));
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

/** A variable in device memory. */
export class DeviceStorage implements Stored {
  readonly address: bigint;
  private readonly holdings: Holdings;

  constructor(
    private readonly context: Context,
    readonly type: ValueType,
  ) {
    this.holdings = new Holdings(context);
    this.address = this.holdings.hold(context.allocate(aligned(sizeOf(type.shape))), 'cuMemFree_v2');
  }

  write(data: ArrayLike<number>): void {
    const words = this.words();
    words.set(data);
    this.context.upload(this.address, words);
  }

  read(into: TypedArray): void {
    const words = this.words();
    this.context.download(words, this.address);
    into.set(words);
  }

  close(): void {
    this.holdings.close();
  }

  private words(): Float32Array | Int32Array {
    return new (arrayOf(this.type))(sizeOf(this.type.shape));
  }
}
