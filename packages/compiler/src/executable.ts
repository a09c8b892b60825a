import { UsageError, type TypedArray } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';
import { guardNodes, type Graph, type Guard, type InputType, type ValueType } from './graph/graph.js';
import { checkGuards } from './graph/guard-error.js';
import { padded } from './schedule/arena.js';
import type { Device, Linked, Memory, Runnable, Stored, Target } from './target.js';

/** One array in a target's memory. The host reads and writes it by copying. */
class Region {
  private cached?: Float32Array | Int32Array | Uint8Array;
  private readonly size: number;

  constructor(
    protected readonly memory: Memory,
    private readonly offset: number,
    readonly type: InputType,
  ) {
    this.size = sizeOf(type.shape);
  }

  write(data: ArrayLike<number>, start = 0): void {
    if (this.size > 0) this.view().set(data, start);
  }

  read(into: TypedArray): void {
    if (this.size > 0) into.set(this.view());
  }

  view(): Float32Array | Int32Array | Uint8Array {
    // Growing a WebAssembly memory empties the views of it.
    if (this.cached?.length !== this.size) {
      const { buffer, byteOffset } = this.memory;
      const View = this.type.dtype === 'float32' ? Float32Array : this.type.bytes ? Uint8Array : Int32Array;
      this.cached = new View(buffer, byteOffset + 4 * this.offset, this.size);
    }
    return this.cached;
  }
}

/** The memory of one variable. Any number of executables on its target can share it. */
export class Storage extends Region {
  declare readonly memory: Memory;

  constructor(target: Target, type: ValueType) {
    super(target.allocate(padded(sizeOf(type.shape))), 0, type);
  }

  readPart(into: Float32Array | Int32Array, start: number): void {
    into.set(this.view().subarray(start, start + into.length));
  }

  close(): void {
    this.memory.free();
  }
}

/** A graph compiled for a target, bound to the storage of its variables. */
export class Executable {
  /** Until it is closed. */
  linked?: Linked;
  private readonly arena: Memory;
  private readonly inputs: (Region | undefined)[];
  private readonly outputs: Region[];
  private readonly guards: readonly Guard[];
  private readonly readGuard: (place: number) => number;

  /**
   * @param variables - Borrowed: they must outlive this.
   * @param options.mayShare - Whether its kernels may use other threads. Default true.
   */
  constructor(target: Target, graph: Graph, variables: readonly Storage[], { mayShare = true } = {}) {
    const { link, arenaSize, inputs, outputs, constants } = target.generate(graph, mayShare);
    const arena = (this.arena = target.allocate(arenaSize));
    try {
      this.linked = link([arena, ...variables.map(({ memory }) => memory)]);
    } catch (error) {
      arena.free();
      throw error;
    }
    for (const { offset, data } of constants) {
      const dtype = data[Symbol.toStringTag] === 'Float32Array' ? 'float32' : 'int32';
      new Region(arena, offset, { shape: [data.length], dtype }).write(data);
    }
    this.inputs = inputs.map((offset, i) =>
      offset === undefined ? undefined : new Region(arena, offset, graph.inputs[i]),
    );
    this.outputs = graph.outputs.map((node, i) => new Region(arena, outputs[i], graph.nodes[node]));
    this.guards = graph.guards;
    const checks = guardNodes(graph.guards).map(
      (node, i) => new Region(arena, outputs[graph.outputs.length + i], graph.nodes[node]),
    );
    this.readGuard = (place) => checks[place].view()[0];
  }

  /** Runs once. The caller has checked that each array has the length that the graph gives it. */
  run(inputs: readonly ArrayLike<number>[], outputs: readonly TypedArray[]): void {
    if (!this.linked) throw new UsageError('This program has been closed; load or compile it again.');
    this.send(inputs);
    this.linked.run();
    this.receive(outputs);
  }

  send(inputs: readonly ArrayLike<number>[]): void {
    for (let i = 0; i < inputs.length; i++) this.inputs[i]?.write(inputs[i]);
  }

  receive(outputs: readonly TypedArray[]): void {
    checkGuards(this.guards, this.readGuard);
    for (let i = 0; i < outputs.length; i++) this.outputs[i].read(outputs[i]);
  }

  close(): void {
    if (!this.linked) return;
    this.linked.close();
    this.linked = undefined;
    this.arena.free();
  }
}

/** Room for a variable on any compiled runtime. */
export function storageOn(target: Target | Device, type: ValueType): Stored {
  return target.name === 'cuda' ? target.store(type) : new Storage(target, type);
}

/** Compiles a graph on any compiled runtime, for variables that {@link storageOn} made there. */
export function executableOn(target: Target | Device, graph: Graph, variables: readonly Stored[]): Runnable {
  if (target.name === 'cuda') return target.compile(graph, variables);
  return new Executable(target, graph, variables as readonly Storage[]);
}
