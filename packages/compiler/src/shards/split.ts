import { sizeOf } from '@rl/tensor/internal';
import { rootsOf, withNodes, type Graph, type GraphNode, type NodeId } from '../graph/graph.js';
import { layOut } from './layout.js';
import { WHOLE, type Placement } from './placement.js';
import { Shard, type Range } from './shard.js';

/** A value that one thread computes and others read. */
export interface Message {
  readonly thread: number;
  readonly node: NodeId;
}

/** A graph divided among threads. Together they compute what it does, up to the order of sums over rows. */
export interface Split {
  /** The first thread's nodes, with the roots and the declarations of the undivided graph. */
  readonly graph: Graph;
  readonly threads: readonly { readonly range: Range; readonly nodes: readonly GraphNode[] }[];
  /** For each of the graph's inputs, whether a thread reads only its own rows. */
  readonly isDivided: readonly boolean[];
  /** An `input` node whose index is past the graph's inputs reads one of these. */
  readonly messages: readonly Message[];
}

/** The batch is the first axis of the largest input. Any other choice would give the same results, more slowly. */
export function batchOf({ inputs }: Graph): number {
  const [largest] = inputs.filter(({ shape }) => shape[0] > 1).sort((a, b) => sizeOf(b.shape) - sizeOf(a.shape));
  return largest?.shape[0] ?? 1;
}

/** Divides a simplified graph's batch among `count` threads, which must not be more than its rows. */
export function splitGraph(graph: Graph, count: number): Split {
  const batch = batchOf(graph);
  const isDivided = graph.inputs.map(({ shape }) => shape[0] === batch && sizeOf(shape) > 0);
  const inputs = isDivided.map((divided): Placement => (divided ? { kind: 'rows', axis: 0, run: 1 } : WHOLE));
  const variables = graph.variables.map(() => WHOLE);
  const layout = layOut(graph, inputs, variables, batch);

  const messages: Message[] = [];
  const firstMessages = new Map<NodeId, number>();
  const collect = (reader: Shard, id: NodeId): NodeId[] => {
    if (!firstMessages.has(id)) {
      firstMessages.set(id, graph.inputs.length + messages.length);
      messages.push(...shards.map(({ parts }, thread) => ({ thread, node: parts[id] })));
    }
    return shards.map(({ builder, parts }, thread) =>
      reader.builder.node({ op: 'input', index: firstMessages.get(id)! + thread }, [], builder.nodes[parts[id]]),
    );
  };
  const edge = (thread: number): number => Math.floor((thread * batch) / count);
  const shards: Shard[] = Array.from({ length: count }, (_, thread) => {
    const range = { first: edge(thread), count: edge(thread + 1) - edge(thread), batch };
    return new Shard(graph, layout, range, (id) => collect(shards[thread], id));
  });
  graph.nodes.forEach(() => shards.forEach((shard) => shard.advance()));

  const roots = new Map(rootsOf(graph).map((id) => [id, shards[0].placed(id, WHOLE)]));
  return {
    graph: withNodes(graph, shards[0].builder.nodes, (id) => roots.get(id)!),
    threads: shards.map(({ range, builder }) => ({ range, nodes: builder.nodes })),
    isDivided,
    messages,
  };
}
