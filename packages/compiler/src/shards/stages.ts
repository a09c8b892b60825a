import { sizeOf } from '@rl/tensor/internal';
import { GraphBuilder } from '../graph/builder.js';
import { isViewOp, renameGuard, rootsOf, wordsOf } from '../graph/graph.js';
import type { Graph, InputType, NodeId, ValueType } from '../graph/graph.js';
import { padded } from '../schedule/arena.js';
import type { Split } from './split.js';

/** An array in the memory that the threads share. The offset counts bytes. */
export type Slot = InputType & { readonly offset: number };

/** What a thread does between two meetings. */
export interface Stage {
  readonly graph: Graph;
  readonly inputs: readonly Slot[];
  /** None for the first thread's last stage, whose outputs are the caller's. */
  readonly outputs: readonly Slot[];
  /** The thread's own number for each variable: the undivided graph's come first, and then values kept between stages. */
  readonly variables: readonly number[];
}

/** A divided graph as plain data. Only the first thread has the last stage, in which alone the variables change. */
export interface Plan {
  /** Of the shared memory, in bytes. */
  readonly size: number;
  /** The inputs and the variables to put there before a run, by their index. */
  readonly inputs: ReadonlyMap<number, Slot>;
  readonly weights: ReadonlyMap<number, Slot>;
  readonly threads: readonly (readonly Stage[])[];
}

/**
 * For each thread's nodes, how many meetings must follow it; −1 if nothing needs it. So everything runs as late as it
 * can, which keeps a forward pass in one stage with its backward pass wherever no statistic of the batch lies between.
 */
function meetingsAfter({ graph, threads, messages }: Split): number[][] {
  const after = threads.map(({ nodes }) => nodes.map(() => -1));
  for (const root of rootsOf(graph)) after[0][root] = 0;
  for (let changed = true; changed;) {
    changed = false;
    threads.forEach(({ nodes }, thread) => {
      const own = after[thread];
      for (let id = nodes.length - 1; id >= 0; id--) {
        const node = nodes[id];
        for (const input of node.inputs) own[input] = Math.max(own[input], own[id]);
        const message = node.op === 'input' && own[id] >= 0 && messages[node.index - graph.inputs.length];
        if (!message || after[message.thread][message.node] > own[id]) continue;
        after[message.thread][message.node] = own[id] + 1;
        changed = true;
      }
    });
  }
  // A scan's results can only be taken where it runs.
  return after.map((own, thread) =>
    threads[thread].nodes.map(({ op, inputs }, id) => own[op === 'result' ? inputs[0] : id]),
  );
}

/** Cuts each thread's nodes wherever it must wait for the others. */
export function planStages(split: Split): Plan {
  const { graph, threads, isDivided, messages } = split;
  const after = meetingsAfter(split);
  const [inputs, weights, mail] = [0, 1, 2].map(() => new Map<number, Slot>());
  let size = 0;
  const slotIn = (slots: Map<number, Slot>, index: number, type: InputType): Slot => {
    if (!slots.has(index)) {
      slots.set(index, { shape: type.shape, dtype: type.dtype, bytes: type.bytes, offset: size });
      size += 4 * padded(wordsOf(type));
    }
    return slots.get(index)!;
  };
  const inputSlot = (thread: number, index: number, { shape, dtype }: ValueType): Slot => {
    if (index >= graph.inputs.length) return slotIn(mail, index - graph.inputs.length, { shape, dtype });
    const { offset, bytes } = slotIn(inputs, index, graph.inputs[index]);
    const skipped = isDivided[index] ? threads[thread].range.first * sizeOf(shape.slice(1)) : 0;
    return { shape, dtype, bytes, offset: offset + (bytes ? 1 : 4) * skipped };
  };
  const kept = threads.map(() => new Map<NodeId, number>());

  const stageOf = (thread: number, remaining: number): Stage => {
    const [{ nodes }, b, copies] = [threads[thread], new GraphBuilder(), new Map<NodeId, NodeId>()];
    const [slots, variables, types]: [Slot[], number[], ValueType[]] = [[], [], []];
    const read = (slot: Slot): NodeId => b.node({ op: 'input', index: slots.push(slot) - 1 }, [], slot);
    const declare = (number: number, { shape, dtype }: ValueType): number => {
      if (!variables.includes(number)) types[variables.push(number) - 1] = { shape, dtype };
      return variables.indexOf(number);
    };
    const load = (number: number, type: ValueType): NodeId =>
      b.node({ op: 'variable', index: declare(number, type) }, [], type);
    const make = (id: NodeId): NodeId => {
      const node = nodes[id];
      if (node.op === 'input') return read(inputSlot(thread, node.index, node));
      if (node.op === 'variable')
        return thread === 0 ? load(node.index, node) : read(slotIn(weights, node.index, node));
      const isFree = node.inputs.length === 0 || isViewOp(node.op);
      if (isFree || after[thread][id] === remaining) return b.node(node, node.inputs.map(copy), node);
      if (!kept[thread].has(id)) kept[thread].set(id, graph.variables.length + kept[thread].size);
      return load(kept[thread].get(id)!, node);
    };
    const copy = (id: NodeId): NodeId => copies.get(id) ?? copies.set(id, make(id)).get(id)!;
    const isHere = (id: NodeId): boolean => after[thread][id] === remaining;
    for (const id of nodes.keys()) if (isHere(id)) copy(id);

    const sent = [...mail].filter(([index]) => messages[index].thread === thread && isHere(messages[index].node));
    const keeping = [...kept[thread]].filter(([id]) => isHere(id)).map(([node, variable]) => ({ variable, node }));
    const roots =
      remaining === 0 ? graph : { outputs: sent.map(([index]) => messages[index].node), updates: keeping, guards: [] };
    const outputs = roots.outputs.map(copy);
    const updates = roots.updates.map(({ variable, node }) => ({
      variable: declare(variable, nodes[node]),
      node: copy(node),
    }));
    const guards = roots.guards.map((guard) => renameGuard(guard, copy));
    return {
      graph: { inputs: slots, variables: types, nodes: b.nodes, outputs, updates, guards },
      inputs: slots,
      outputs: sent.map(([, slot]) => slot),
      variables,
    };
  };

  // From the last stage backwards, so that each knows what the later ones need of it.
  const stages: Stage[][] = threads.map((_, thread) => (thread === 0 ? [stageOf(0, 0)] : []));
  const meetings = after.flat().reduce((a, b) => Math.max(a, b), 0);
  for (let remaining = 1; remaining <= meetings; remaining++) {
    stages.forEach((own, thread) => own.unshift(stageOf(thread, remaining)));
  }
  return { size, inputs, weights, threads: stages };
}
