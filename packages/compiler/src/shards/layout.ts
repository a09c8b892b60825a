import type { Graph, GraphNode } from '../graph/graph.js';
import { keyOf, ruleByRows, ruleByTerms, WHOLE, type Placement, type Rule } from './placement.js';

/** How each node of a graph is computed when a batch is divided among threads. */
export interface Layout {
  readonly inputs: readonly Placement[];
  readonly variables: readonly Placement[];
  /** A scan's rule has the layout of its body. */
  readonly rules: readonly (Rule & { readonly body?: Layout })[];
}

type Scan = Extract<GraphNode, { op: 'scan' }>;

/** Whether a thread can get from one placement to the other alone. */
const isAtHand = (from: Placement, to: Placement): boolean => from.kind === 'whole' || keyOf(from) === keyOf(to);

const shifted = (placement: Placement, by: number): Placement =>
  placement.kind === 'rows' ? { ...placement, axis: placement.axis + by } : placement;

/** A scan is divided if its body never needs another thread's rows. Otherwise each thread runs all of it. */
function scanRule({ body, sequences }: Scan, given: readonly Placement[], batch: number): Layout['rules'][number] {
  const carried = body.variables.length;
  const isSequence = (i: number): boolean => i >= carried && i < carried + sequences;
  const operands = given.map((placement, i) =>
    placement.kind === 'rows' && !(isSequence(i) && placement.axis === 0) ? placement : WHOLE,
  );
  const inputs = operands.map((placement, i) => shifted(placement, isSequence(i) ? -1 : 0)).slice(carried);
  // A carry that starts whole, as zeros do, takes the placement of its next value.
  for (;;) {
    const layout = layOut(body, inputs, operands.slice(0, carried), batch, true);
    const { rules } = layout;
    const meets = body.nodes.some((node, id) =>
      node.inputs.some((input, i) => !isAtHand(rules[input].result, rules[id].operands[i])),
    );
    const changed = body.updates.filter(({ variable, node }) => !isAtHand(rules[node].result, operands[variable]));
    if (meets || changed.some(({ variable }) => operands[variable].kind !== 'whole')) {
      return scanRule(
        { body, sequences } as Scan,
        given.map(() => WHOLE),
        batch,
      );
    }
    if (changed.length === 0) return { operands, result: WHOLE, body: layout };
    for (const { variable, node } of changed) operands[variable] = rules[node].result;
  }
}

/** Follows the rows from a graph's inputs through its nodes. An op that no rule divides gets whole operands. */
export function layOut(
  { nodes }: Graph,
  inputs: readonly Placement[],
  variables: readonly Placement[],
  batch: number,
  inLoop = false,
): Layout {
  const rules: Layout['rules'][number][] = [];
  const ruleFor = (node: GraphNode): Layout['rules'][number] => {
    const given = node.inputs.map((input) => rules[input].result);
    if (node.op === 'input') return { operands: [], result: inputs[node.index] };
    if (node.op === 'variable') return { operands: [], result: variables[node.index] };
    if (node.op === 'scan') return scanRule(node, given, batch);
    if (node.op === 'result') {
      const [{ outputs }, body] = [(nodes[node.inputs[0]] as Scan).body, rules[node.inputs[0]].body!];
      const results = [...body.variables, ...outputs.map((id) => shifted(body.rules[id].result, 1))];
      return { operands: given, result: results[node.index] };
    }
    const operands = node.inputs.map((input) => nodes[input]);
    for (const [i, placement] of given.entries()) {
      const rule = placement.kind === 'rows' && ruleByRows(node, operands, i, placement, batch);
      if (rule) return rule;
    }
    return ruleByTerms(node, given, inLoop) ?? { operands: given.map(() => WHOLE), result: WHOLE };
  };
  for (const node of nodes) rules.push(ruleFor(node));
  return { inputs, variables, rules };
}
