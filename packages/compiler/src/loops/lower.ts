import type { TypedArray } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';
import { wordsOf, type Graph } from '../graph/graph.js';
import { lowerGuards } from '../graph/guards.js';
import { simplify } from '../graph/simplify.js';
import { validateGraph } from '../graph/validate.js';
import { schedule } from '../schedule/schedule.js';
import { constantIndex, type Address, type LoopModule, type Machine } from './form.js';
import { ModuleWriter, type Frame } from './module-writer.js';
import { ThreadPlan } from './thread-plan.js';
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

/** Runs every pass, from validation to the loop form. */
export function lower(original: Graph, machine: Machine): Lowered {
  validateGraph(original);
  const graph = simplify(lowerGuards(original, !machine.flushesDenormals));
  const steps = schedule(graph, { winograd: true, lookups: true, batchAxes: true });
  const plan = new ThreadPlan(steps, machine);

  const writer = new ModuleWriter(machine, plan);
  const inputs = graph.inputs.map((): number | undefined => undefined);
  const outputs = graph.outputs.map((id) => writer.append(sizeOf(graph.nodes[id].shape)));
  const inArena = (offset: number): Address => ({ pointer: 0, index: constantIndex(offset) });
  const frame: Frame = {
    input: (index) => inArena((inputs[index] ??= writer.append(wordsOf(graph.inputs[index])))),
    output: (index) => inArena(outputs[index]),
    variable: (index) => ({ pointer: 1 + index, index: constantIndex(0) }),
  };
  const entry = new LoopWriter(machine);
  writer.write(plan.steps, frame, { w: entry, inArena });

  const { kernels, arenaSize, constants } = writer;
  const threads = kernels.some(({ tasks }) => tasks > 0) ? machine.threads! : 1;
  const module = { kernels, entry: entry.finish(1 + graph.variables.length), threads };
  return { module, arenaSize, inputs, outputs, constants };
}
