import * as tf from '@tensorflow/tfjs-core';
import type { NodeId } from '@rl/compiler/internal';
import { captureCalls, describeOp } from '../call-site.js';
import { nextTensorId } from '../internals.js';
import type { Frame, Handle } from './frame.js';

/** An op that made integers or flags from floats, and where it was called. */
export interface DiscreteOp {
  readonly name: string;
  readonly calls: Error;
}

/** A gradient whose function is running. */
export interface Differentiation {
  readonly kind: 'gradient';
  readonly frame: Frame;
  /** For each tensor whose gradient is wanted, the `identity` node of each value that it was read with. */
  readonly sources: ReadonlyMap<tf.Tensor, Map<NodeId, NodeId>>;
  /** By their results. */
  readonly discrete: Map<NodeId, DiscreteOp>;
}

type Scope =
  | Differentiation
  /** No gradient flows to the tensors whose ids are lower. */
  | { readonly kind: 'stop'; readonly firstId: number }
  | { readonly kind: 'freeze' }
  /** A custom gradient is being recorded. */
  | { readonly kind: 'rule' };

/**
 * The calls of `tf.grad`, `withoutGradients` and their kin that are running in a trace. They decide which node an op
 * reads for a tensor, since gradients go by tensors, while equal tensors share a node.
 */
export class GradientScopes {
  /** Outermost first. */
  private readonly open: Scope[] = [];

  /** How many times what is recorded now may be differentiated. */
  get order(): number {
    let order = 0;
    for (const { kind } of this.open) {
      if (kind === 'stop') order = 0;
      else if (kind !== 'freeze') order += kind === 'gradient' ? 1 : -1;
    }
    return order;
  }

  isDifferentiated(tensor: tf.Tensor): boolean {
    return this.open.some((scope) => scope.kind === 'gradient' && scope.sources.has(tensor));
  }

  within<T>(scope: Scope, body: () => T): T {
    this.open.push(scope);
    try {
      return body();
    } finally {
      this.open.pop();
    }
  }

  /** Runs `body` so that no gradient flows out of it. It may compute gradients of its own. */
  stopping<T>(body: () => T): T {
    return this.open.length === 0 ? body() : this.within({ kind: 'stop', firstId: nextTensorId() }, body);
  }

  /** Runs `body` so that no gradient flows from it to variables. */
  freezing<T>(body: () => T): T {
    return this.open.length === 0 ? body() : this.within({ kind: 'freeze' }, body);
  }

  /** What an op reads for a tensor that holds `value`. */
  read(tensor: tf.Tensor, value: Handle): Handle {
    if (this.open.length === 0 || tensor.dtype !== 'float32') return value;
    const isVariable = tensor instanceof tf.Variable;
    const cut = this.open.findLastIndex((scope) =>
      scope.kind === 'stop' ? tensor.id < scope.firstId : scope.kind === 'freeze' && isVariable,
    );
    let { frame, node } = value;
    // An assignment passes no gradient either. The traced function's own inputs and variables depend on nothing.
    const dependsOnNothing = !frame.parent && frame.builder.nodes[node].inputs.length === 0;
    if ((cut >= 0 || isVariable) && !dependsOnNothing) node = frame.builder.stopGradient(node);
    for (let i = cut + 1; i < this.open.length; i++) {
      const scope = this.open[i];
      const identities = scope.kind === 'gradient' && scope.sources.get(tensor);
      if (!identities) continue;
      const source = scope.frame.resolve({ frame, node });
      frame = scope.frame;
      if (!identities.has(source)) identities.set(source, frame.builder.identity(source));
      node = identities.get(source)!;
    }
    return { frame, node };
  }

  /** Remembers an op that has no derivative, in case it turns out to be in a gradient's way. */
  noteOp(kernel: string, operands: readonly NodeId[], { frame, node }: Handle): void {
    const { nodes } = frame.builder;
    if (nodes[node].dtype === 'float32' || nodes[operands[0]]?.dtype !== 'float32') return;
    const scope = this.open.findLast(({ kind }) => kind === 'gradient' || kind === 'stop');
    if (scope?.kind !== 'gradient' || scope.frame !== frame) return;
    scope.discrete.set(node, { name: describeOp(kernel), calls: captureCalls() });
  }
}
