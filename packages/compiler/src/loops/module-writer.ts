import type { TypedArray } from '@rl/tensor';
import { Allocator, padded, placeTemporaries } from '../schedule/arena.js';
import { copyKernel, type Access, type Buffer, type Kernel, type Loop, type Schedule } from '../schedule/kernel.js';
import { writeConvolve } from './convolve.js';
import { combine, constantIndex, type Address, type Index, type LoopKernel, type Machine } from './form.js';
import { writeIndexed } from './indexed.js';
import { KernelWriter } from './kernel-writer.js';
import { writeLookups } from './lookups.js';
import { writeMap } from './map.js';
import { writeMatmul } from './matmul.js';
import { outline } from './outline.js';
import { writeReduce } from './reduce.js';
import type { Fork, ThreadPlan } from './thread-plan.js';
import { writeWinograd } from './winograd.js';
import { flopsOf, nameOf } from './work.js';
import type { LoopWriter } from './writer.js';

/** Where the inputs, outputs and variables of one schedule are. */
export type Frame = Record<'input' | 'output' | 'variable', (index: number) => Address>;

/** The function that calls are written to: the entry, or one thread's branch of a fork. */
interface Caller {
  readonly w: LoopWriter;
  readonly thread?: number;
  /** Its address for an offset in the arena. */
  inArena(offset: number): Address;
}

function writeKernel(kernel: Kernel, w: KernelWriter): KernelWriter {
  if (kernel.kind === 'map') writeMap(w, kernel);
  else if (kernel.kind === 'matmul') writeMatmul(w, kernel);
  else if (kernel.kind === 'convolve' && kernel.winograd) writeWinograd(w, kernel, kernel.winograd);
  else if (kernel.kind === 'convolve' && kernel.lookups) writeLookups(w, kernel, kernel.lookups);
  else if (kernel.kind === 'convolve') writeConvolve(w, kernel);
  else if (kernel.kind === 'reduce') writeReduce(w, kernel);
  else writeIndexed(w, kernel);
  return w;
}

/** Each thread's temporaries lie together, so that no cache line goes back and forth for being reused. */
function placeByThread(plan: ThreadPlan): { offsets: Map<Buffer, number>; size: number } {
  const offsets = new Map<Buffer, number>();
  const allocators = [new Allocator()];
  const owners = placeTemporaries(plan.steps, allocators[0], offsets, (step) => {
    const place = plan.placeOf(step);
    return place && { allocator: (allocators[place.thread] ??= new Allocator()), last: place.fork.at(-1)!.at(-1)! };
  });
  let size = 0;
  const starts = new Map(allocators.flatMap((own) => [[own, (size += own.peak) - own.peak] as const]));
  for (const [buffer, owner] of owners) offsets.set(buffer, starts.get(owner)! + offsets.get(buffer)!);
  return { offsets, size };
}

/** Writes the calls of a schedule, and each kernel that they need. */
export class ModuleWriter {
  readonly kernels: LoopKernel[] = [];
  readonly constants: { offset: number; data: TypedArray }[] = [];
  /** Temporaries share the start of the arena. Everything else follows them, and keeps its place. */
  arenaSize: number;
  private readonly offsets: Map<Buffer, number>;
  private readonly numbers = new Map<string, number>();
  /** By thread. Threads that divide a kernel share the first one's. */
  private readonly scratch: { offset: number; size: number }[] = [];

  constructor(
    private readonly machine: Machine,
    private readonly plan: ThreadPlan,
  ) {
    ({ offsets: this.offsets, size: this.arenaSize } = placeByThread(plan));
  }

  append(size: number): number {
    return (this.arenaSize += padded(size)) - padded(size);
  }

  write(steps: Schedule, frame: Frame, caller: Caller): void {
    let latest: Fork | undefined;
    for (const step of steps) {
      const fork = caller.thread === undefined ? this.plan.placeOf(step)?.fork : undefined;
      if (fork && fork !== latest) this.fork(fork, frame, caller);
      else if (!fork && step.kind === 'loop') this.loop(step, frame, caller);
      else if (!fork && step.kind !== 'loop') this.call(step, frame, caller);
      latest = fork;
    }
  }

  private addressOf(buffer: Buffer, frame: Frame, caller: Caller): Address {
    const { home } = buffer;
    if (home.kind === 'constant' && !this.offsets.has(buffer)) {
      this.offsets.set(buffer, this.append(buffer.size));
      this.constants.push({ offset: this.offsets.get(buffer)!, data: home.data });
    }
    return 'index' in home ? frame[home.kind](home.index) : caller.inArena(this.offsets.get(buffer)!);
  }

  private call(kernel: Kernel, frame: Frame, caller: Caller): void {
    const threads = caller.thread === undefined ? this.plan.sharers(kernel) : 1;
    // Equal kernels, such as one layer of two critics, are written and compiled once.
    const { text, buffers } = outline(kernel);
    const key = `${threads} ${text}`;
    if (!this.numbers.has(key)) {
      const w = writeKernel(kernel, new KernelWriter(this.machine, buffers, threads));
      const facts = { name: nameOf(kernel), flops: flopsOf(kernel), scratch: w.scratchSize && padded(w.scratchSize) };
      this.numbers.set(key, this.kernels.push({ ...w.finish(w.pointers), ...facts, tasks: w.tasks, threads }) - 1);
    }
    const number = this.numbers.get(key)!;
    const pointers = buffers.map((buffer) => this.addressOf(buffer, frame, caller));
    const size = threads * this.kernels[number].scratch;
    const { thread = 0 } = caller;
    if (size > (this.scratch[thread]?.size ?? 0)) this.scratch[thread] = { offset: this.append(size), size };
    caller.w.call(number, size > 0 ? [...pointers, caller.inArena(this.scratch[thread].offset)] : pointers);
  }

  private loop(loop: Loop, frame: Frame, caller: Caller): void {
    for (const { buffer, initial } of loop.carries)
      this.call(copyKernel(initial.buffer, initial.offset, buffer), frame, caller);
    const at = ({ buffer, offset, strides }: Access, time: Index): Address => {
      const { pointer, index } = this.addressOf(buffer, frame, caller);
      return { pointer, index: combine(offset, [index, time], [1, strides[0]]) };
    };
    caller.w.repeat(loop.length, (time) => {
      const inside: Frame = {
        input: (index) => at(loop.inputs[index], time),
        output: (index) => at(loop.outputs[index], time),
        variable: (index) => this.addressOf(loop.carries[index].buffer, frame, caller),
      };
      this.write(loop.body, inside, caller);
    });
  }

  /** A kernel whose tasks are the branches. It gets one pointer for all addresses that differ by a constant. */
  private fork(fork: Fork, frame: Frame, caller: Caller): void {
    const w = new KernelWriter(this.machine, [], fork.length);
    const pointers: Address[] = [];
    const numbers = new Map<string, number>();
    const passed = ({ pointer, index: { constant, terms } }: Address): Address => {
      const key = `${pointer} ${terms}`;
      if (!numbers.has(key)) numbers.set(key, pointers.push({ pointer, index: { constant: 0, terms } }) - 1);
      return { pointer: numbers.get(key)!, index: constantIndex(constant) };
    };
    const inside: Frame = {
      input: (index) => passed(frame.input(index)),
      output: (index) => passed(frame.output(index)),
      variable: (index) => passed(frame.variable(index)),
    };
    const inArena = (offset: number): Address => passed(caller.inArena(offset));
    fork.forEach((branch, thread) =>
      w.share(fork.length, constantIndex(thread), 1, () => this.write(branch, inside, { w, thread, inArena })),
    );
    const facts = { flops: 0, scratch: 0, tasks: fork.length, threads: fork.length };
    caller.w.call(this.kernels.push({ ...w.finish(pointers.length), ...facts }) - 1, pointers);
  }
}
