import { GraphBuilder, withNodes, type Graph, type GraphNode, type NodeId } from '@rl/compiler/internal';
import { UsageError } from '@rl/tensor';

/** Beyond this many nodes a file is too large to ship, and too slow to load. */
const MAX_NODES = 20_000;

type Scan = Extract<GraphNode, { op: 'scan' }>;
type Sources = { readonly input: readonly NodeId[]; readonly variable: readonly NodeId[] };

class Unroller extends GraphBuilder {
  constructor(private readonly where: string) {
    super();
  }

  /** Copies nodes and returns their new places. A scan's body reads `sources` in place of its inputs and variables. */
  copy(nodes: readonly GraphNode[], sources?: Sources): NodeId[] {
    const places: NodeId[] = [];
    const results = new Map<NodeId, NodeId[]>();
    nodes.forEach((node, id) => {
      const inputs = node.inputs.map((input) => places[input]);
      if (node.op === 'scan') results.set(id, this.unroll(node, inputs));
      else if (node.op === 'result') places[id] = results.get(node.inputs[0])![node.index];
      else if (sources && (node.op === 'input' || node.op === 'variable')) places[id] = sources[node.op][node.index];
      else places[id] = this.node(node, inputs, node);
    });
    return places;
  }

  private unroll({ body, length, sequences, reverse }: Scan, operands: readonly NodeId[]): NodeId[] {
    const carries = operands.slice(0, body.variables.length);
    const stacks = body.outputs.map((): NodeId[] => []);
    for (let turn = 0; turn < length; turn++) {
      if (this.nodes.length > MAX_NODES || turn > MAX_NODES) {
        throw new UsageError(
          `${this.where}: the op "scan" is exported step by step, and ${length} steps are too many. Shorten the sequence.`,
        );
      }
      const time = reverse ? length - 1 - turn : turn;
      const input = operands
        .slice(carries.length)
        .map((x, i) => (i < sequences ? this.reshape(this.narrow(x, 0, time, 1), body.inputs[i].shape) : x));
      const places = this.copy(body.nodes, { input, variable: carries });
      for (const { variable, node } of body.updates) carries[variable] = places[node];
      body.outputs.forEach((id, i) => (stacks[i][time] = this.reshape(places[id], [1, ...body.nodes[id].shape])));
    }
    return [...carries, ...stacks.map((steps) => this.concat(steps, 0))];
  }
}

/** The same graph with each scan written out step by step. In a policy they are short, such as a running sum. */
export function unrollScans(where: string, graph: Graph): Graph {
  const unroller = new Unroller(where);
  const places = unroller.copy(graph.nodes);
  return withNodes(graph, unroller.nodes, (id) => places[id]);
}
