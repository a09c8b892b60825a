import { sizeOf } from '@rl/tensor/internal';
import { GraphBuilder } from '../graph/builder.js';
import { rootsOf, withNodes, type Graph, type GraphNode, type NodeId } from '../graph/graph.js';
import { dropDeadNodes } from '../graph/simplify.js';

/*
 * The gradient of a recurrent layer's weights is a carry to which each step adds a product over the batch. That ties the
 * rows together. So the steps only stack the operands, and one product after the scan sums over time and the batch alike.
 */

type Scan = Extract<GraphNode, { op: 'scan' }>;

/** An operand may take this many times the memory of the scan's own sequences and outputs. */
const MOST_GROWTH = 8;

/** The sums over a batch that make up a value, if it is nothing else. */
function sumsIn(nodes: readonly GraphNode[], id: NodeId): GraphNode[] | undefined {
  const node = nodes[id];
  if (node.op === 'reshape' || node.op === 'add') {
    const parts = node.inputs.map((input) => sumsIn(nodes, input));
    return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
  }
  const isProduct = node.op === 'matmul' && node.transposeA && !node.transposeB && node.shape[0] === 1;
  return isProduct || (node.op === 'reduce' && node.reducer === 'add' && node.axes.includes(0)) ? [node] : undefined;
}

/** The carries that only collect sums, which nothing in the body reads, each with those sums. */
function collectors({ body, sequences }: Scan): Map<number, GraphNode[]> {
  const { nodes } = body;
  const uses = nodes.map(() => 0);
  for (const id of [...rootsOf(body), ...nodes.flatMap(({ inputs }) => inputs)]) uses[id]++;
  const stepped = [...body.inputs.slice(0, sequences), ...body.outputs.map((id) => nodes[id])];
  const room = MOST_GROWTH * stepped.reduce((sum, { shape }) => sum + sizeOf(shape), 0);
  const found = new Map<number, GraphNode[]>();
  for (const { variable, node } of body.updates) {
    const { op, inputs } = nodes[node];
    const side = inputs.findIndex((id) => nodes[id].op === 'variable' && nodes[id].index === variable);
    if (op !== 'add' || side < 0 || uses[node] > 1 || uses[inputs[side]] > 1) continue;
    const sums = sumsIn(nodes, inputs[1 - side]);
    if (sums?.every((sum) => sum.inputs.every((id) => sizeOf(nodes[id].shape) <= room))) found.set(variable, sums);
  }
  return found;
}

/** A sum of the body's over all of time, given its operands stacked. */
function overTime(b: GraphBuilder, sum: GraphNode, stacked: readonly NodeId[]): NodeId {
  if (sum.op === 'reduce') return b.reduce('add', stacked[0], [0, ...sum.axes.map((axis) => axis + 1)]);
  const operands = stacked.map((id) => {
    const [time, , rows, columns] = b.nodes[id].shape;
    return b.reshape(id, [1, time * rows, columns]);
  });
  return b.node(sum, operands, sum);
}

/** The results of a scan, as `result` nodes number them. */
function rebuild(b: GraphBuilder, scan: Scan, operands: readonly NodeId[]): NodeId[] {
  const { body, length, sequences, reverse } = scan;
  const hoisted = collectors(scan);
  const kept = [...body.variables.keys()].filter((index) => !hoisted.has(index));
  const outputs = [...body.outputs];
  for (const id of [...hoisted.values()].flat().flatMap(({ inputs }) => inputs)) {
    if (!outputs.includes(id)) outputs.push(id);
  }
  const rest = dropDeadNodes({
    ...body,
    variables: kept.map((index) => body.variables[index]),
    nodes: body.nodes.map((node) => (node.op === 'variable' ? { ...node, index: kept.indexOf(node.index) } : node)),
    outputs,
    updates: body.updates.flatMap(({ variable, node }) =>
      hoisted.has(variable) ? [] : [{ variable: kept.indexOf(variable), node }],
    ),
  });
  const results = b.scan(
    { body: rest, length, sequences, reverse },
    operands.filter((_, index) => !hoisted.has(index)),
  );
  const stacked = (id: NodeId): NodeId => results[kept.length + outputs.indexOf(id)];
  const carries = body.variables.map(({ shape }, index) => {
    const totals = hoisted.get(index)?.map((sum) => b.reshape(overTime(b, sum, sum.inputs.map(stacked)), shape));
    return totals?.reduce((all, next) => b.apply('add', all, next), operands[index]) ?? results[kept.indexOf(index)];
  });
  return [...carries, ...results.slice(kept.length)];
}

/** A simplified graph in which no scan carries a sum that can be taken after it. Only the order of those sums changes. */
export function hoistSums(graph: Graph): Graph {
  const b = new GraphBuilder();
  const renamed: NodeId[] = [];
  const results = new Map<NodeId, NodeId[]>();
  graph.nodes.forEach((node, id) => {
    const inputs = node.inputs.map((input) => renamed[input]);
    if (node.op === 'scan') results.set(id, rebuild(b, { ...node, body: hoistSums(node.body) }, inputs));
    else renamed[id] = node.op === 'result' ? results.get(node.inputs[0])![node.index] : b.node(node, inputs, node);
  });
  return dropDeadNodes(withNodes(graph, b.nodes, (id) => renamed[id]));
}
