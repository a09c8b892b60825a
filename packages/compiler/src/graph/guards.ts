import { GraphBuilder } from './builder.js';
import { guardNodes, type Graph, type NodeId } from './graph.js';

const SMALLEST_NORMAL = 2 ** -126;

/**
 * Turns guards into ordinary nodes: each update becomes `select(all guards hold, new, old)`, and the
 * `guardNodes` become more outputs.
 *
 * @param flushDenormals - Store tiny values as zero. An optimizer's moments decay into that range, where many
 *   processors are slow, and not every target can have the hardware flush them.
 */
export function lowerGuards(graph: Graph, flushDenormals: boolean): Graph {
  const builder = new GraphBuilder();
  const renamed: NodeId[] = [];
  for (const node of graph.nodes)
    renamed.push(
      builder.node(
        node,
        node.inputs.map((input) => renamed[input]),
        node,
      ),
    );

  const conditions = graph.guards.map(({ node }) => renamed[node]);
  const passed = conditions.reduce((all, next) => builder.apply('and', all, next), builder.fill(1, [], 'bool'));
  const updates = graph.updates.map(({ variable, node }) => {
    const type = graph.variables[variable];
    let value = renamed[node];
    if (flushDenormals && type.dtype === 'float32') {
      const tiny = builder.apply('less', builder.apply('abs', value), builder.fill(SMALLEST_NORMAL, [], 'float32'));
      value = builder.select(tiny, builder.fill(0, [], 'float32'), value);
    }
    return {
      variable,
      node: builder.select(passed, value, builder.node({ op: 'variable', index: variable }, [], type)),
    };
  });
  const outputs = [...graph.outputs, ...guardNodes(graph.guards)].map((node) => renamed[node]);
  return { ...graph, nodes: builder.nodes, outputs, updates, guards: [] };
}
