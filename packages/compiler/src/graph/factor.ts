import { sameShape } from '@rl/tensor/internal';
import type { GraphBuilder } from './builder.js';
import type { GraphNode, NodeId } from './graph.js';

/** How far a product is looked for. From one layer's gradient to the next are four nodes, or a dozen for a convolution. */
const MAX_DEPTH = 16;

/** Whether a node is a linear function of its operand at `place`. */
function isLinearIn({ nodes }: GraphBuilder, node: GraphNode, place: number): boolean {
  if (node.op === 'reduce') return node.reducer === 'add';
  if (node.op !== 'concat')
    return ['matmul', 'convolve', 'multiply', 'reshape', 'transpose', 'slice'].includes(node.op);
  return node.inputs.map((input) => nodes[input]).every((x, i) => i === place || (x.op === 'fill' && x.value === 0));
}

/** For two nodes that apply one linear function to different operands, the place of those operands. */
function differingOperand(builder: GraphBuilder, x: NodeId, y: NodeId): number | undefined {
  const [a, b] = [builder.nodes[x], builder.nodes[y]];
  const places = a.op === b.op ? [...a.inputs.keys()].filter((i) => a.inputs[i] !== b.inputs[i]) : [];
  if (places.length !== 1 || !isLinearIn(builder, a, places[0])) return undefined;
  return builder.find(a, a.inputs.with(places[0], b.inputs[places[0]]), a) === y ? places[0] : undefined;
}

/**
 * x + y with a matrix product less, if there is one to save: A·G + A·H is A·(G + H), also through views, padding, sums and
 * common factors. A trunk that two heads share then takes one backward pass, and not one for each. It changes rounding.
 */
export function factorSum(builder: GraphBuilder, x: NodeId, y: NodeId, depth = 0): NodeId | undefined {
  const [a, b] = [builder.nodes[x], builder.nodes[y]];
  const place = depth < MAX_DEPTH ? differingOperand(builder, x, y) : undefined;
  if (place === undefined) return undefined;
  const [first, second] = [a.inputs[place], b.inputs[place]];
  if (!sameShape(builder.nodes[first].shape, builder.nodes[second].shape)) return undefined;
  const isProduct = a.op === 'matmul' || a.op === 'convolve';
  const sum = isProduct ? builder.apply('add', first, second) : factorSum(builder, first, second, depth + 1);
  return sum === undefined ? undefined : builder.node(a, a.inputs.with(place, sum), a);
}
