import { sizeOf } from '@rl/tensor/internal';
import { GraphBuilder } from '../graph/builder.js';
import type { Graph, GraphNode, NodeId, Operation, ValueType } from '../graph/graph.js';
import type { Layout } from './layout.js';
import { keyOf, ruleByRows, WHOLE, type Placement, type Rows } from './placement.js';

/** A thread's rows of a batch. */
export interface Range {
  readonly first: number;
  readonly count: number;
  readonly batch: number;
}

/** Writes one thread's version of a graph. */
export class Shard {
  readonly builder = new GraphBuilder();
  /** For each node so far, this thread's part of it, placed as the layout says. */
  readonly parts: NodeId[] = [];
  private readonly converted = new Map<string, NodeId>();

  /** @param collect - Gives nodes of this thread that hold every thread's part of a value, in their order. */
  constructor(
    private readonly graph: Graph,
    private readonly layout: Layout,
    readonly range: Range,
    private readonly collect: (id: NodeId) => NodeId[],
  ) {}

  /** Writes the graph's next node. */
  advance(): void {
    const id = this.parts.length;
    const [node, rule] = [this.graph.nodes[id], this.layout.rules[id]];
    const operation = node.op === 'scan' ? { ...node, body: this.bodyOf(node.body, rule.body!) } : node;
    this.parts.push(this.write(operation, rule.operands, rule.result));
  }

  /** A node's value in any placement. */
  placed(id: NodeId, wanted: Placement): NodeId {
    if (keyOf(this.layout.rules[id].result) === keyOf(wanted)) return this.parts[id];
    const key = `${id} ${keyOf(wanted)}`;
    if (!this.converted.has(key)) this.converted.set(key, this.convert(id, wanted));
    return this.converted.get(key)!;
  }

  private convert(id: NodeId, wanted: Placement): NodeId {
    const [b, node, own] = [this.builder, this.graph.nodes[id], this.layout.rules[id].result];
    if (wanted.kind === 'partial') {
      return this.range.first === 0 ? this.placed(id, WHOLE) : b.fill(0, node.shape, node.dtype);
    }
    if (wanted.kind === 'rows') {
      // What does not come from the batch, such as a random draw, is still computed for this thread's rows only.
      const operands = node.inputs.map((input) => this.graph.nodes[input]);
      const rule = own.kind === 'whole' && ruleByRows(node, operands, 'result', wanted, this.range.batch);
      if (rule) return this.write(node, rule.operands, wanted);
      const rows = b.narrow(this.byRow(this.placed(id, WHOLE), node, wanted), 1, this.range.first, this.range.count);
      return b.reshape(rows, this.typeOf(node, wanted).shape);
    }
    const parts = this.collect(id);
    if (own.kind === 'partial') return parts.reduce((total, part) => b.apply(own.reducer, total, part));
    const rows = parts.map((part) => this.byRow(part, node, own as Rows));
    return b.reshape(b.concat(rows, 1), node.shape);
  }

  /** All or some rows of a value, as `[before, rows, after]`. */
  private byRow(part: NodeId, { shape }: ValueType, { axis, run }: Rows): NodeId {
    const after = run * sizeOf(shape.slice(axis + 1));
    const before = sizeOf(shape) / after / this.range.batch;
    return this.builder.reshape(part, [before, sizeOf(this.builder.nodes[part].shape) / before / after, after]);
  }

  private scaled(lengths: readonly number[], placement: Placement): readonly number[] {
    if (placement.kind !== 'rows') return lengths;
    return lengths.with(placement.axis, (lengths[placement.axis] / this.range.batch) * this.range.count);
  }

  private typeOf({ shape, dtype }: ValueType, placement: Placement): ValueType {
    return { shape: this.scaled(shape, placement), dtype };
  }

  private write(node: GraphNode, operands: readonly Placement[], result: Placement): NodeId {
    const operation: Operation = node.op === 'slice' ? { ...node, begin: this.scaled(node.begin, result) } : node;
    const inputs = node.inputs.map((input, i) => this.placed(input, operands[i]));
    return this.builder.node(operation, inputs, this.typeOf(node, result));
  }

  private bodyOf(body: Graph, layout: Layout): Graph {
    const inner = new Shard(body, layout, this.range, () => {
      throw new Error("A scan's layout needs the rows of another thread.");
    });
    body.nodes.forEach(() => inner.advance());
    return {
      inputs: body.inputs.map((type, i) => this.typeOf(type, layout.inputs[i])),
      variables: body.variables.map((type, i) => this.typeOf(type, layout.variables[i])),
      nodes: inner.builder.nodes,
      outputs: body.outputs.map((id) => inner.parts[id]),
      updates: body.updates.map(({ variable, node }) => ({
        variable,
        node: inner.placed(node, layout.variables[variable]),
      })),
      guards: [],
    };
  }
}
