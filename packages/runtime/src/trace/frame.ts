import { GraphBuilder, type Graph, type NodeId, type ValueType } from '@rl/compiler/internal';
import { UsageError } from '@rl/tensor';

/** A node of some frame's graph. */
export interface Handle {
  readonly frame: Frame;
  readonly node: NodeId;
}

/** One of a body's carries: its first value in the frame around, and its nodes at the start and the end of a step. */
export interface Carry {
  readonly initial: NodeId;
  readonly carry: NodeId;
  readonly next: NodeId;
}

const SAME_DRAWS =
  'scan: every step would get the same random draws from these keys. Use a tensorRng, or scan over the keys.';

/** A graph being recorded: the traced function's own, or the body of a scan inside it. */
export class Frame {
  readonly builder = new GraphBuilder();
  readonly inputs: ValueType[] = [];
  readonly variables: ValueType[] = [];
  /** The nodes of the parent that the body reads, and the inputs that stand for them. */
  readonly captures = new Map<NodeId, NodeId>();
  /** The nodes of the parent that the body steps through, and the inputs that stand for their slices. */
  readonly sequences: { readonly outer: NodeId; readonly slice: NodeId }[] = [];
  /** The two remainders of each node that `joinFloat64` made. */
  readonly remainders = new Map<NodeId, readonly [NodeId, NodeId]>();
  private readonly fixed = new Map<NodeId, NodeId>();
  private readonly randomKeys = new Set<NodeId>();

  constructor(readonly parent?: Frame) {}

  /** Adds an input or a variable. */
  declare(op: 'input' | 'variable', { shape, dtype }: ValueType): NodeId {
    const index = (op === 'input' ? this.inputs : this.variables).push({ shape, dtype }) - 1;
    return this.builder.node({ op, index }, [], { shape, dtype });
  }

  /** Adds an input for one step of a node of the parent. */
  stepThrough(outer: NodeId): NodeId {
    const { shape, dtype } = this.parent!.builder.nodes[outer];
    const slice = this.declare('input', { shape: shape.slice(1), dtype });
    this.sequences.push({ outer, slice });
    return slice;
  }

  /** The node of this frame that has a handle's value. */
  resolve({ frame, node }: Handle): NodeId {
    if (frame === this) return node;
    if (!this.parent) {
      throw new UsageError(
        'A tensor was used outside the traced function or scan body that made it. Return it instead.',
      );
    }
    const outer = this.parent.resolve({ frame, node });
    const source = this.parent.builder.nodes[outer];
    if (source.op === 'fill') return this.builder.node(source, [], source);
    if (!this.captures.has(outer)) this.captures.set(outer, this.declare('input', source));
    return this.captures.get(outer)!;
  }

  /** Notes the keys of a random draw. Those of a body must change from step to step. */
  drawFrom(keys: Handle): void {
    if (this.parent && keys.frame !== this) throw new UsageError(SAME_DRAWS);
    this.randomKeys.add(keys.node);
  }

  /** Says that a carry is never assigned, and always has the value of a node of the parent. */
  fix(carry: NodeId, outer: NodeId): void {
    if (this.randomKeys.has(carry)) throw new UsageError(SAME_DRAWS);
    this.fixed.set(carry, outer);
  }

  /** The graph of the traced function itself. */
  graph(parts: Pick<Graph, 'outputs' | 'updates' | 'guards'>): Graph {
    return { inputs: this.inputs, variables: this.variables, nodes: this.builder.nodes, ...parts };
  }

  /**
   * The graph of a scan's body, whose nodes may have been declared in any order, and the parent's nodes for its inputs:
   * the sequences, and then what stays fixed.
   */
  body(carries: readonly Carry[], outputs: readonly NodeId[]): { graph: Graph; operands: NodeId[] } {
    const inputs = [
      ...this.sequences.map(({ outer, slice }) => [slice, outer]),
      ...[...this.captures].map(([outer, input]) => [input, outer]),
      ...this.fixed,
    ];
    const nodes = [...this.builder.nodes];
    const place = (op: 'input' | 'variable', id: NodeId, index: number): ValueType => {
      const { shape, dtype } = nodes[id];
      nodes[id] = { op, index, inputs: [], shape, dtype };
      return { shape, dtype };
    };
    const graph = {
      inputs: inputs.map(([id], index) => place('input', id, index)),
      variables: carries.map(({ carry }, index) => place('variable', carry, index)),
      nodes,
      outputs,
      updates: carries.map(({ next }, variable) => ({ variable, node: next })),
      guards: [],
    };
    return { graph, operands: inputs.map(([, outer]) => outer) };
  }
}
