import type { TypedArray } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';
import { wordsOf, type Graph } from '../graph/graph.js';
import { lowerGuards } from '../graph/guards.js';
import { simplify } from '../graph/simplify.js';
import { validateGraph } from '../graph/validate.js';
import { Allocator, padded, placeTemporaries } from '../schedule/arena.js';
import { copyKernel, type Access, type Buffer, type Kernel, type Schedule } from '../schedule/kernel.js';
import { schedule } from '../schedule/schedule.js';
import {
  combine,
  constantIndex,
  type Address,
  type Index,
  type LoopKernel,
  type LoopModule,
  type Machine,
} from './form.js';
import { writeConvolve } from './convolve.js';
import { writeIndexed } from './indexed.js';
import { KernelWriter } from './kernel-writer.js';
import { writeLookups } from './lookups.js';
import { writeMap } from './map.js';
import { writeMatmul } from './matmul.js';
import { outline } from './outline.js';
import { writeReduce } from './reduce.js';
import { writeWinograd } from './winograd.js';
import { flopsOf, nameOf, totalWork, workOf, WORTH_SHARING } from './work.js';
import { LoopWriter } from './writer.js';

/** Where a graph's data lies in its arena. Offsets and sizes count 32-bit elements. */
export interface ArenaLayout {
  readonly arenaSize: number;
  /** Undefined for an input that nothing reads. */
  readonly inputs: readonly (number | undefined)[];
  /** The graph's outputs, followed by its `guardNodes`. */
  readonly outputs: readonly number[];
  readonly constants: readonly { readonly offset: number; readonly data: TypedArray }[];
}

/** A graph in the loop form. */
export interface Lowered extends ArenaLayout {
  readonly module: LoopModule;
}

/** Where the inputs, outputs and variables of one schedule are. */
type Frame = Record<'input' | 'output' | 'variable', (index: number) => Address>;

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

/** Runs every pass, from validation to the loop form. */
export function lower(original: Graph, machine: Machine): Lowered {
  validateGraph(original);
  const graph = simplify(lowerGuards(original, !machine.flushesDenormals));
  const steps = schedule(graph, { winograd: true, lookups: true, batchAxes: true });

  // Temporaries share the start of the arena. Everything else follows them, and keeps its place.
  const offsets = new Map<Buffer, number>();
  const allocator = new Allocator();
  placeTemporaries(steps, allocator, offsets);
  let arenaSize = allocator.peak;
  const append = (size: number): number => (arenaSize += padded(size)) - padded(size);
  const inArena = (offset: number): Address => ({ pointer: 0, index: constantIndex(offset) });
  const inputs = graph.inputs.map((): number | undefined => undefined);
  const outputs = graph.outputs.map((id) => append(sizeOf(graph.nodes[id].shape)));
  const constants: { offset: number; data: TypedArray }[] = [];
  let scratch = { offset: 0, size: 0 };

  const entry = new LoopWriter(machine);
  const kernels: LoopKernel[] = [];
  const numbers = new Map<string, number>();
  const threads = (totalWork(steps) >= WORTH_SHARING.step && machine.threads) || 1;

  const addressOf = (buffer: Buffer, frame: Frame): Address => {
    const { home } = buffer;
    if (home.kind === 'constant' && !offsets.has(buffer)) {
      offsets.set(buffer, append(buffer.size));
      constants.push({ offset: offsets.get(buffer)!, data: home.data });
    }
    return 'index' in home ? frame[home.kind](home.index) : inArena(offsets.get(buffer)!);
  };

  const call = (kernel: Kernel, frame: Frame): void => {
    // Equal kernels, such as one layer of two critics, are written and compiled once.
    const { text, buffers } = outline(kernel);
    if (!numbers.has(text)) {
      const sharers = threads > 1 && workOf(kernel) >= WORTH_SHARING.kernel ? threads : 1;
      const w = writeKernel(kernel, new KernelWriter(machine, buffers, sharers));
      const facts = {
        name: nameOf(kernel),
        flops: flopsOf(kernel),
        tasks: w.tasks,
        scratch: w.scratchSize && padded(w.scratchSize),
      };
      numbers.set(text, kernels.push({ ...w.finish(w.pointers), ...facts }) - 1);
      const size = sharers * facts.scratch;
      if (size > scratch.size) scratch = { offset: append(size), size };
    }
    const number = numbers.get(text)!;
    entry.call(number, [
      ...buffers.map((buffer) => addressOf(buffer, frame)),
      ...(kernels[number].scratch > 0 ? [inArena(scratch.offset)] : []),
    ]);
  };

  const write = (body: Schedule, frame: Frame): void => {
    for (const step of body) {
      if (step.kind !== 'loop') {
        call(step, frame);
        continue;
      }
      for (const { buffer, initial } of step.carries) call(copyKernel(initial.buffer, initial.offset, buffer), frame);
      const at = ({ buffer, offset, strides }: Access, time: Index): Address => {
        const { pointer, index } = addressOf(buffer, frame);
        return { pointer, index: combine(offset, [index, time], [1, strides[0]]) };
      };
      entry.repeat(step.length, (time) => {
        write(step.body, {
          input: (index) => at(step.inputs[index], time),
          output: (index) => at(step.outputs[index], time),
          variable: (index) => addressOf(step.carries[index].buffer, frame),
        });
      });
    }
  };

  write(steps, {
    input: (index) => inArena((inputs[index] ??= append(wordsOf(graph.inputs[index])))),
    output: (index) => inArena(outputs[index]),
    variable: (index) => ({ pointer: 1 + index, index: constantIndex(0) }),
  });
  return {
    module: { kernels, entry: entry.finish(1 + graph.variables.length), threads },
    arenaSize,
    inputs,
    outputs,
    constants,
  };
}
