import type * as tf from '@tensorflow/tfjs-core';
import type { CompiledRuntimeName } from '@rl/compiler';
import { openTarget, type Stored } from '@rl/compiler/internal';
import type { Shape } from '@rl/tensor';
import { currentRuntime } from './runtimes.js';
import { Binding } from './variable-store.js';

/**
 * A large array that the host writes in parts and that compiled functions read in place. It exists only in the memory of
 * the current runtime, which must be a compiled one. On the processor, the pages that were never written cost nothing.
 */
export class ResidentArray {
  /** For compiled functions to read. What has not been written has no particular value. */
  readonly tensor: tf.Tensor;
  private readonly binding: Binding;
  private readonly storage: Stored;

  constructor(shape: Shape, dtype: 'float32' | 'int32') {
    this.binding = Binding.unwritten({ shape, dtype }, openTarget(currentRuntime().name as CompiledRuntimeName));
    this.tensor = this.binding.variable;
    this.storage = this.binding.storage;
  }

  /** Overwrites the elements from `start` on, in row-major order. It does not wait for a GPU. */
  write(data: Float32Array | Int32Array, start: number): void {
    this.storage.write(data, start);
  }

  /** Fills an array of this one's dtype with the elements from `start` on. */
  read(into: Float32Array | Int32Array, start: number): void {
    this.storage.readPart(into, start);
  }

  /** It may be called twice. */
  close(): void {
    if (this.tensor.isDisposed) return;
    // A variable that outlives its storage is given a copy of it.
    this.tensor.dispose();
    this.binding.release();
  }
}
