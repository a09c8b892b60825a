import { createHash } from 'node:crypto';
import type { TypedArray } from '@rl/tensor';
import { bytesOf } from '@rl/tensor/internal';
import type { Graph, GraphNode } from '../graph/graph.js';

/** A hash of everything in a graph and of some text, and the data of the graph's constants in a fixed order. */
export function hashGraph(graph: Graph, text: string): { readonly hash: string; readonly constants: TypedArray[] } {
  const constants: TypedArray[] = [];
  const spellNode = (node: GraphNode): object => {
    // JSON has no −0, NaN or infinities.
    if (node.op === 'fill') return [node, Object.is(node.value, -0) ? '-0' : String(node.value)];
    if (node.op === 'scan') return { ...node, body: spell(node.body) };
    if (node.op !== 'constant') return node;
    const { data } = node.value;
    // Two constants that share their data may share their place in the arena.
    const place = constants.includes(data) ? constants.indexOf(data) : constants.push(data) - 1;
    return { ...node, value: { ...node.value, data: [place, data[Symbol.toStringTag], data.length] } };
  };
  const spell = (part: Graph): object => ({ ...part, nodes: part.nodes.map(spellNode) });
  const hash = createHash('sha256').update(JSON.stringify([text, spell(graph)]));
  for (const data of constants) hash.update(bytesOf(data));
  return { hash: hash.digest('hex'), constants };
}
