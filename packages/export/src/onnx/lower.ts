import { GraphBuilder, simplify, withNodes, type Graph, type GraphNode, type NodeId } from '@rl/compiler/internal';

/** ONNX's gathers count a negative index from the end, and fail on one beyond it. So no such index may reach them. */
function gather(b: GraphBuilder, node: GraphNode, [source, indices]: readonly NodeId[]): NodeId {
  const [batch, , picks] = node.shape;
  const [first, last] = [0, b.nodes[source].shape[2] - 1].map((index) => b.fill(index, [], 'int32'));
  const inside = b.apply('minimum', b.apply('maximum', indices, first), last);
  const isInside = b.reshape(b.apply('equal', inside, indices), [batch, 1, picks, 1]);
  const absent = b.fill(node.dtype === 'float32' ? NaN : 0, [], node.dtype);
  return b.select(isInside, b.node(node, [source, inside], node), absent);
}

/** Each row of the result is the sum of the rows whose index is its own. */
function scatterAdd(b: GraphBuilder, { shape, dtype }: GraphNode, [rows, indices]: readonly NodeId[]): NodeId {
  const isOwn = b.apply('equal', b.iota([shape[0], 1, 1]), b.reshape(indices, [b.nodes[rows].shape[0], 1]));
  return b.reshape(b.reduce('add', b.select(isOwn, rows, b.fill(0, [], dtype)), [1]), shape);
}

/** The same graph without the indexing that ONNX lacks. */
export function lowerIndexing(graph: Graph): Graph {
  const b = new GraphBuilder();
  const places: NodeId[] = [];
  for (const node of graph.nodes) {
    const inputs = node.inputs.map((input) => places[input]);
    if (node.op === 'gather') places.push(gather(b, node, inputs));
    else places.push(node.op === 'scatterAdd' ? scatterAdd(b, node, inputs) : b.node(node, inputs, node));
  }
  return simplify(withNodes(graph, b.nodes, (id) => places[id]));
}
