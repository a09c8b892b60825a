import { UsageError, type DType, type TypedArray } from '@rl/tensor';
import { bytesPerElement, viewOf } from '@rl/tensor/internal';

const LOCK = 0;
const RESTORES = 1;
/** The states of the lock. Only releasing a contended one needs to wake a thread. */
const [FREE, HELD, CONTENDED] = [0, 1, 2];
const DEADLINE_SECONDS = 30;

/**
 * The memory of a storage that several threads use, and its lock. Every thread asks for the same arrays in the same
 * order: the first allocates them, and the others are handed its buffers.
 */
export class SharedMemory {
  readonly buffers: SharedArrayBuffer[] = [];
  private readonly given?: readonly SharedArrayBuffer[];
  private readonly control: Int32Array;
  private restores: number;

  constructor(given?: readonly SharedArrayBuffer[]) {
    if (typeof SharedArrayBuffer === 'undefined') {
      throw new UsageError('inMemory: shared needs SharedArrayBuffer, which only a cross-origin isolated page has.');
    }
    this.given = given;
    this.control = this.allocate('int32', 2);
    this.restores = Atomics.load(this.control, RESTORES);
  }

  allocate<D extends DType>(dtype: D, length: number): TypedArray<D> {
    const bytes = length * bytesPerElement(dtype);
    const buffer = this.given ? this.given[this.buffers.length] : new SharedArrayBuffer(bytes);
    if (buffer?.[Symbol.toStringTag] !== 'SharedArrayBuffer' || buffer.byteLength !== bytes) {
      throw new UsageError('joinMemory: give what share() returned, sent by postMessage or as workerData.');
    }
    this.buffers.push(buffer);
    return viewOf(dtype, buffer, 0, length);
  }

  /** Forgets all but the lock, which undoes an attempt that ran out of memory. */
  dropArrays(): void {
    this.buffers.length = 1;
  }

  lock(deadlineSeconds = DEADLINE_SECONDS): void {
    if (Atomics.compareExchange(this.control, LOCK, FREE, HELD) !== FREE) this.waitForLock(deadlineSeconds);
    if (this.control[RESTORES] === this.restores) return;
    this.unlock();
    throw new UsageError('Another thread restored this shared buffer. Restore first, and then call share().');
  }

  unlock(): void {
    if (Atomics.exchange(this.control, LOCK, FREE) === CONTENDED) Atomics.notify(this.control, LOCK, 1);
  }

  /** Tells the other threads that what their samplers know is void. Call it with the lock held. */
  markRestored(): void {
    this.restores = ++this.control[RESTORES];
  }

  private waitForLock(seconds: number): void {
    const end = performance.now() + seconds * 1000;
    // A page's main thread may not sleep, so it spins.
    const maySleep = typeof document === 'undefined';
    while (Atomics.exchange(this.control, LOCK, CONTENDED) !== FREE) {
      const left = end - performance.now();
      if (left <= 0) {
        throw new Error(`A shared buffer stayed locked for ${seconds} s. A thread may have been ended while using it.`);
      }
      if (maySleep) Atomics.wait(this.control, LOCK, CONTENDED, left);
    }
  }
}
