import type { LoopModule, Machine } from './loops/form.js';

/** Memory that generated code can address. It starts as zeros, on a cache line. */
export interface Memory {
  /** As the generated code sees it. */
  readonly address: number | bigint;
  /** The host's view. A WebAssembly memory that grows has a new buffer, so read this again before each use. */
  readonly buffer: ArrayBuffer;
  readonly byteOffset: number;
  free(): void;
}

/** A module that is ready to run. */
export interface Linked {
  run(): void;
  close(): void;
}

/** The runtimes that run compiled code. */
export type CompiledRuntimeName = 'native' | 'wasm';

/** All that differs between the compiled runtimes. */
export interface Target {
  readonly name: CompiledRuntimeName;
  /** The instruction set and the toolchain, for people. */
  readonly description: string;
  readonly machine: Machine;
  /** @param elements - How many 32-bit elements. */
  allocate(elements: number): Memory;
  /** Emits and loads a module whose entry gets these pointers. */
  link(module: LoopModule, pointers: readonly Memory[]): Linked;
}

/** A runtime cannot work on this machine. The message says what is missing, and how to get it. */
export class Unavailable extends Error {}

/** `5.3 GiB` for a number of 32-bit elements. */
export function formatSize(elements: number): string {
  const mebibytes = (elements * 4) / 2 ** 20;
  return mebibytes >= 1024 ? `${(mebibytes / 1024).toFixed(1)} GiB` : `${mebibytes.toFixed(1)} MiB`;
}
