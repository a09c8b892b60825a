import { GraphBuilder, simplify, withNodes, type Graph, type NodeId } from '@rl/compiler/internal';

/* Cutting a policy's graph down to what some of its outputs need. */

/** A graph's recurrent state, `[1, size]`: its place among the inputs, and the node of its next value. */
export interface Memory {
  readonly input: number;
  readonly node: NodeId;
}

/** The columns of the state that one node renews. With many agents, each group has such a part. */
interface Part {
  readonly node: NodeId;
  readonly start: number;
  readonly width: number;
}

/** The places of the inputs that a graph reads. */
export function inputsReadBy({ nodes }: Graph): number[] {
  return nodes.flatMap((node) => (node.op === 'input' ? [node.index] : []));
}

/** The graph for these outputs, with the guards that need no other input. */
export function withOwnGuards(graph: Graph, outputs: readonly NodeId[]): Graph {
  const readFor = (roots: readonly NodeId[]): number[] =>
    inputsReadBy(simplify({ ...graph, outputs: roots, guards: [] }));
  const read = readFor(outputs);
  const guards = graph.guards.filter(({ node }) => readFor([node]).every((input) => read.includes(input)));
  return simplify({ ...graph, outputs, guards });
}

export function withAllGuards(graph: Graph, outputs: readonly NodeId[]): Graph {
  return simplify({ ...graph, outputs });
}

function partsOf({ nodes }: Graph, next: NodeId): Part[] {
  const node = nodes[next];
  let end = 0;
  return (node.op === 'concat' && node.axis === 1 ? node.inputs : [next]).map((part) => {
    const width = nodes[part].shape[1];
    return { node: part, start: (end += width) - width, width };
  });
}

function reads({ nodes, outputs }: Graph, input: number, { start, width }: Part): boolean {
  const state = nodes.findIndex((node) => node.op === 'input' && node.index === input);
  const readers = nodes.filter(({ inputs }) => inputs.includes(state));
  const misses = (node: (typeof nodes)[number]): boolean =>
    node.op === 'slice' &&
    node.step[1] === 1 &&
    (node.begin[1] >= start + width || node.begin[1] + node.shape[1] <= start);
  return outputs.includes(state) || !readers.every(misses);
}

/** The graph with a state of the `kept` parts alone, whose next value is its last output. */
function withParts(graph: Graph, input: number, parts: readonly Part[], kept: readonly Part[]): Graph {
  const b = new GraphBuilder();
  const type = { shape: [1, kept.reduce((sum, { width }) => sum + width, 0)], dtype: 'float32' } as const;
  const state = b.node({ op: 'input', index: input }, [], type);
  let end = 0;
  const columns = parts.map((part) =>
    kept.includes(part)
      ? b.narrow(state, 1, (end += part.width) - part.width, part.width)
      : b.fill(0, [1, part.width], 'float32'),
  );
  const whole = kept.length === parts.length ? state : b.concat(columns, 1);
  const places: NodeId[] = [];
  for (const node of graph.nodes) {
    const inputs = node.inputs.map((id) => places[id]);
    places.push(node.op === 'input' && node.index === input ? whole : b.node(node, inputs, node));
  }
  const next = b.concat(
    kept.map(({ node }) => places[node]),
    1,
  );
  const copy = withNodes(graph, b.nodes, (id) => places[id]);
  return { ...copy, inputs: graph.inputs.with(input, type), outputs: [...copy.outputs, next] };
}

/**
 * The graph for some actions, with only as much memory as they draw on. If there is any, its next value follows the
 * actions among the outputs.
 */
export function pruned(
  graph: Graph,
  actions: readonly NodeId[],
  memory: Memory | undefined,
  cut: typeof withAllGuards,
): Graph {
  const parts = memory ? partsOf(graph, memory.node) : [];
  for (let kept: Part[] = []; ;) {
    const needed = cut(graph, [...actions, ...kept.map(({ node }) => node)]);
    const read = parts.filter((part) => reads(needed, memory!.input, part));
    if (read.length === 0) return needed;
    if (read.length === kept.length) {
      const narrowed = withParts({ ...graph, outputs: actions }, memory!.input, parts, kept);
      return cut(narrowed, narrowed.outputs);
    }
    kept = read;
  }
}
