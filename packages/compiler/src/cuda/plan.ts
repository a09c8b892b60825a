import type { TypedArray } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';
import { wordsOf, type Graph } from '../graph/graph.js';
import { lowerGuards } from '../graph/guards.js';
import { simplify } from '../graph/simplify.js';
import { validateGraph } from '../graph/validate.js';
import { Allocator } from '../schedule/arena.js';
import type { Access, Buffer } from '../schedule/kernel.js';
import { schedule } from '../schedule/schedule.js';
import type { Hardware } from './hardware.js';
import { hoistSums } from './hoist-sums.js';
import { Library } from './kernels/library.js';
import { stagesOf, type Entry, type Stage } from './stages.js';

/** A place in device memory. `base` 0 is the arena, and the variables follow. Offsets count 32-bit elements. */
export interface Place {
  readonly base: number;
  readonly offset: number;
}

export interface Launch extends Omit<Entry, 'buffers'> {
  readonly pointers: readonly Place[];
}

/** Arrays that lie together in the arena, so that one copy moves them all. */
export interface Packet {
  readonly start: number;
  readonly size: number;
  /** From `start`. Undefined for an input that nothing reads. */
  readonly offsets: readonly (number | undefined)[];
}

/** A graph as CUDA source, the launches that run it, and where its data lies in its arena. */
export interface Plan {
  readonly source: string;
  readonly launches: readonly Launch[];
  readonly arenaSize: number;
  readonly inputs: Packet;
  /** The graph's outputs, followed by its `guardNodes`. */
  readonly outputs: Packet;
  readonly constants: readonly { readonly offset: number; readonly data: TypedArray }[];
}

/** Where the inputs, outputs and variables of one schedule are. */
type Frame = Record<'input' | 'output' | 'variable', (index: number) => Place>;

/** The room for `size` elements, in whole lines of 128 bytes: what a warp reads at once. It is never 0. */
export const aligned = (size: number): number => 32 * Math.max(Math.ceil(size / 32), 1);

/** Places the temporaries. The tasks of a stage run side by side, so memory is reused only by a later stage. */
function placeTemporaries(stages: readonly Stage[], allocator: Allocator, offsets: Map<Buffer, number>): void {
  const touched = stages.map(({ touches }) => new Set(touches.filter(({ home }) => home.kind === 'temporary')));
  const pending = new Map<Buffer, number>();
  for (const buffer of touched.flatMap((set) => [...set])) pending.set(buffer, (pending.get(buffer) ?? 0) + 1);
  stages.forEach(({ loops }, i) => {
    for (const buffer of touched[i]) {
      if (!offsets.has(buffer)) offsets.set(buffer, allocator.take(aligned(buffer.size)));
      pending.set(buffer, pending.get(buffer)! - 1);
    }
    for (const loop of loops) placeTemporaries(loop.stages, allocator, offsets);
    for (const buffer of touched[i]) if (pending.get(buffer) === 0) allocator.release(offsets.get(buffer)!);
  });
}

/** Runs every pass, from validation to CUDA source. */
export function plan(original: Graph, hardware: Hardware): Plan {
  validateGraph(original);
  const graph = simplify(hoistSums(simplify(lowerGuards(original, false))));
  const library = new Library();
  const stages = stagesOf({ library, hardware, isAligned: () => true }, schedule(graph));

  const offsets = new Map<Buffer, number>();
  const allocator = new Allocator();
  placeTemporaries(stages, allocator, offsets);
  let arenaSize = allocator.peak;
  const append = (size: number): number => (arenaSize += aligned(size)) - aligned(size);
  const packet = (sizes: readonly (number | undefined)[]): Packet => {
    const start = arenaSize;
    const within = sizes.map((size) => (size === undefined ? undefined : append(size) - start));
    return { start, size: arenaSize - start, offsets: within };
  };
  const homes = stages.flatMap(({ touches }) => touches.map(({ home }) => home));
  const used = new Set(homes.map((home) => home.kind === 'input' && home.index));
  const inputs = packet(graph.inputs.map((type, i) => (used.has(i) ? wordsOf(type) : undefined)));
  const outputs = packet(graph.outputs.map((id) => sizeOf(graph.nodes[id].shape)));

  const constants: { offset: number; data: TypedArray }[] = [];
  const placeOf = (buffer: Buffer, frame: Frame): Place => {
    const { home, size } = buffer;
    if ('index' in home) return frame[home.kind](home.index);
    if (home.kind === 'constant' && !offsets.has(buffer)) {
      constants.push({ offset: append(size), data: home.data });
      offsets.set(buffer, constants.at(-1)!.offset);
    }
    return { base: 0, offset: offsets.get(buffer)! };
  };

  const launches: Launch[] = [];
  const launch = ({ entries, loops }: Stage, frame: Frame): void => {
    for (const { buffers, ...entry } of entries) {
      launches.push({ ...entry, pointers: buffers.map((buffer) => placeOf(buffer, frame)) });
    }
    for (const { loop, stages: body } of loops) {
      for (let time = 0; time < loop.length; time++) {
        const now = ({ buffer, offset, strides }: Access): Place => {
          const start = placeOf(buffer, frame);
          return { ...start, offset: start.offset + offset + time * strides[0] };
        };
        const inner: Frame = {
          input: (index) => now(loop.inputs[index]),
          output: (index) => now(loop.outputs[index]),
          variable: (index) => placeOf(loop.carries[index].buffer, frame),
        };
        for (const stage of body) launch(stage, inner);
      }
    }
  };
  const inPacket = (of: Packet) => (index: number) => ({ base: 0, offset: of.start + of.offsets[index]! });
  const frame: Frame = {
    input: inPacket(inputs),
    output: inPacket(outputs),
    variable: (index) => ({ base: 1 + index, offset: 0 }),
  };
  for (const stage of stages) launch(stage, frame);
  return { source: library.source, launches, arenaSize: aligned(arenaSize), inputs, outputs, constants };
}
