import type { TypedArray } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';
import { Executable, Storage } from '../executable.js';
import type { Target } from '../target.js';
import type { Slot, Stage } from './stages.js';

export function viewOf(memory: ArrayBufferLike, { offset, shape, dtype, bytes }: Slot): TypedArray {
  const View = dtype === 'float32' ? Float32Array : bytes ? Uint8Array : Int32Array;
  return new View(memory as ArrayBuffer, offset, sizeOf(shape));
}

/** One thread's stages, compiled. */
export class Share {
  private readonly steps: { executable: Executable; inputs: TypedArray[]; outputs: TypedArray[] }[] = [];
  private readonly kept = new Map<number, Storage>();

  /** @param variables - The undivided graph's, which only the first thread has. Borrowed. */
  constructor(target: Target, stages: readonly Stage[], memory: ArrayBufferLike, variables: readonly Storage[] = []) {
    const views = (slots: readonly Slot[]): TypedArray[] => slots.map((slot) => viewOf(memory, slot));
    try {
      for (const { graph, inputs, outputs, variables: numbers } of stages) {
        const storages = numbers.map((number, i) => {
          if (!variables[number] && !this.kept.has(number))
            this.kept.set(number, new Storage(target, graph.variables[i]));
          return variables[number] ?? this.kept.get(number);
        });
        // The other cores have shards of their own.
        const executable = new Executable(target, graph, storages, { mayShare: false });
        this.steps.push({ executable, inputs: views(inputs), outputs: views(outputs) });
      }
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** A thread that has no rows has no stages, and does nothing. */
  run(stage: number, outputs?: readonly TypedArray[]): void {
    const step = this.steps.at(stage);
    step?.executable.run(step.inputs, outputs ?? step.outputs);
  }

  close(): void {
    for (const { executable } of this.steps) executable.close();
    for (const storage of this.kept.values()) storage.close();
  }
}
