import type { TypedArray } from '@rl/tensor';
import type { Graph, ValueType } from './graph/graph.js';
import type { LoopModule, Machine } from './loops/form.js';
import type { ArenaLayout } from './loops/lower.js';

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

/** A graph's code. */
export interface Generated extends ArenaLayout {
  /** Loads it. The pointers are the arena and then the variables. */
  link(pointers: readonly Memory[]): Linked;
}

/** The runtimes that run compiled code. */
export type CompiledRuntimeName = 'native' | 'wasm' | 'cuda';

/** All that differs between the compiled runtimes that run on the processor. */
export interface Target {
  readonly name: Exclude<CompiledRuntimeName, Device['name']>;
  /** The instruction set and the toolchain, for people. */
  readonly description: string;
  readonly machine: Machine;
  /** @param elements - How many 32-bit elements. */
  allocate(elements: number): Memory;
  /** @param mayShare - Whether its kernels may use other threads. */
  generate(graph: Graph, mayShare: boolean): Generated;
  /** Emits and loads a module whose entry gets these pointers. */
  link(module: LoopModule, pointers: readonly Memory[]): Linked;
  /** A function that runs each of these once, on as many threads as it may use. Their own kernels must use no other. */
  together(linked: readonly Linked[]): () => void;
}

/** A variable where compiled code can reach it. The host reads and writes it by copying, and writes it first. */
export interface Stored {
  readonly type: ValueType;
  /** Overwrites the elements from `start` on, as many as `data` has. */
  write(data: ArrayLike<number>, start?: number): void;
  read(into: TypedArray): void;
  /** Fills an array of the same dtype with the elements from `start` on. */
  readPart(into: Float32Array | Int32Array, start: number): void;
  close(): void;
}

/** A compiled graph, bound to its variables. */
export interface Runnable {
  /** Runs once. The caller has checked that each array has the length that the graph gives it. */
  run(inputs: readonly ArrayLike<number>[], outputs: readonly TypedArray[]): void;
  close(): void;
}

/** Copies of one compiled graph, each bound to variables of its own. A run of theirs has three steps. */
export interface Copies {
  readonly copies: readonly {
    send(inputs: readonly ArrayLike<number>[]): void;
    /** Throws if one of this copy's guards has failed. */
    receive(outputs: readonly TypedArray[]): void;
  }[];
  /** Runs every copy on what it was sent. */
  runAll(): void;
  close(): void;
}

/** A compiled runtime whose memory the host cannot address. It starts from the graph, and not from the loop form. */
export interface Device {
  readonly name: 'cuda';
  readonly description: string;
  store(type: ValueType): Stored;
  /** @param variables - From this device's `store`. Borrowed: they must outlive the result. */
  compile(graph: Graph, variables: readonly Stored[]): Runnable;
  compileCopies(graph: Graph, variables: readonly (readonly Stored[])[]): Copies;
}

/** One of the things that the cuda runtime needs: what was found, or else what is missing. */
export interface CudaPart {
  readonly name: string;
  readonly found: boolean;
  readonly detail: string;
}

/** A runtime cannot work on this machine. The message says what is missing, and how to get it. */
export class Unavailable extends Error {}

/** `5.3 GiB` for a number of 32-bit elements. */
export function formatSize(elements: number): string {
  const mebibytes = (elements * 4) / 2 ** 20;
  return mebibytes >= 1024 ? `${(mebibytes / 1024).toFixed(1)} GiB` : `${mebibytes.toFixed(1)} MiB`;
}
