import type { Graph } from '../packages/compiler/src/graph/graph.js';
import { splitGraph } from '../packages/compiler/src/shards/split.js';
import { planStages } from '../packages/compiler/src/shards/stages.js';

const sizeOf = (shape: readonly number[]): number => shape.reduce((a, b) => a * b, 1);

/** The multiply-adds of a graph's matrix products and convolutions. */
function workOf({ nodes }: Graph): number {
  return nodes.reduce((sum, node) => {
    if (node.op === 'scan') return sum + node.length * workOf(node.body);
    if (node.op === 'matmul') return sum + sizeOf(nodes[node.inputs[0]].shape) * node.shape[2];
    return node.op === 'convolve' ? sum + sizeOf(node.shape.slice(0, 3)) * sizeOf(nodes[node.inputs[1]].shape) : sum;
  }, 0);
}

/** For each thread, the share of a program's products that it computes when the batch is divided. */
export function workShares({ graph }: { readonly graph: Graph }, shards: number): number[] {
  const { threads } = planStages(splitGraph(graph, shards));
  return threads.map((stages) => stages.reduce((sum, stage) => sum + workOf(stage.graph), 0) / workOf(graph));
}
