import { sameShape } from '@rl/tensor/internal';
import type { GraphBuilder } from './builder.js';
import type { GraphNode, NodeId } from './graph.js';

/** How far a product is looked for. From one layer's gradient to the next are about four nodes. */
const MAX_DEPTH = 8;

/** For two nodes that apply one linear function to different operands, the place of those operands. */
function differingOperand(a: GraphNode, b: GraphNode): number | undefined {
  const isAlike =
    (a.op === 'matmul' && b.op === 'matmul' && a.transposeA === b.transposeA && a.transposeB === b.transposeB) ||
    (a.op === 'convolve' &&
      b.op === 'convolve' &&
      sameShape([...a.strides, ...a.dilations], [...b.strides, ...b.dilations])) ||
    (a.op === 'reduce' &&
      b.op === 'reduce' &&
      a.reducer === 'add' &&
      b.reducer === 'add' &&
      sameShape(a.axes, b.axes)) ||
    (a.op === b.op && (a.op === 'multiply' || a.op === 'reshape'));
  const places = isAlike ? [...a.inputs.keys()].filter((i) => a.inputs[i] !== b.inputs[i]) : [];
  return places.length === 1 ? places[0] : undefined;
}

/**
 * x + y with a matrix product less, if there is one to save: A·G + A·H is A·(G + H), also through reshapes, sums and
 * common factors. A trunk that two heads share then takes one backward pass, and not one for each. It changes rounding.
 */
export function factorSum(builder: GraphBuilder, x: NodeId, y: NodeId, depth = 0): NodeId | undefined {
  const [a, b] = [builder.nodes[x], builder.nodes[y]];
  const place = depth < MAX_DEPTH ? differingOperand(a, b) : undefined;
  if (place === undefined) return undefined;
  const [first, second] = [a.inputs[place], b.inputs[place]];
  if (!sameShape(builder.nodes[first].shape, builder.nodes[second].shape)) return undefined;
  const isProduct = a.op === 'matmul' || a.op === 'convolve';
  const sum = isProduct ? builder.apply('add', first, second) : factorSum(builder, first, second, depth + 1);
  return sum === undefined ? undefined : builder.node(a, a.inputs.with(place, sum), a);
}
