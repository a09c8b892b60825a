import * as tf from '@tensorflow/tfjs-core';
import { isMarkOp } from '@rl/compiler/internal';
import type { GraphBuilder, Guard, NodeId, ValueDType, ValueType } from '@rl/compiler/internal';
import { UsageError, zeros } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';
import { calledAt } from '../call-site.js';
import { CountingBackend, dataIdOf, peek, runningOps, type DataId } from '../internals.js';
import { remaindersOf, type Known } from '../remainders.js';
import { Frame, type Handle } from './frame.js';
import { GradientScopes } from './scopes.js';

/** What a tensor holds during a trace. A variable's handle is made when it is first needed. */
export class Symbolic {
  references = 1;
  constructor(readonly handle: () => Handle) {}
}

const HOST_RANDOM = /^(rand|random(Normal|StandardNormal|Uniform|UniformInt|Gamma)|truncatedNormal)$/;

export function typeOfTensor({ shape, dtype }: tf.TensorInfo): ValueType {
  if (dtype === 'string' || dtype === 'complex64')
    throw new UsageError(`compile: ${dtype} tensors cannot be compiled.`);
  return { shape: [...shape], dtype };
}

export function refuseStockRandom(op: string): never {
  const advice = runningOps().includes('dropout')
    ? "Use dropout() from @rl/nn in place of tf.dropout or a LayersModel's dropout."
    : 'Draw from a tensorRng() instead, and build layers before compiling.';
  throw new UsageError(
    `compile: tf.${op} draws on the host, so every call would see the same numbers. ${advice}${calledAt()}`,
  );
}

/** One call of a TensorFlow.js kernel, such as `Sub`, with the shapes of its inputs. */
export interface OpCall {
  readonly op: string;
  readonly inputs: readonly (readonly number[])[];
}

/** A scan's body, in which the variables hold other values than around it. */
interface Body {
  readonly frame: Frame;
  enter(variable: tf.Variable): void;
  leave(): void;
}

/** The backend of a trace: it records kernels in a graph instead of running them. */
export class Recorder extends CountingBackend<Symbolic> {
  readonly root = new Frame();
  /** Where kernels are being recorded. */
  frame = this.root;
  /** The variables that were read or assigned, in the order of the graph's. */
  readonly used = new Map<tf.Variable, NodeId>();
  readonly scopes = new GradientScopes();
  /** Those of the open frames, each in its own frame's nodes. */
  readonly guards: Guard[] = [];
  /** Where the ops are listed, if anyone has asked for them. */
  calls?: OpCall[];
  /** The root's constants that were rounded from float64, with what they lost. */
  readonly rounded = new Map<NodeId, Known>();
  private readonly lent = new Map<
    tf.Variable,
    { readonly starts: Map<Frame, DataId>; readonly giveBack: () => void }
  >();
  /** The scans whose bodies are running, outermost first. */
  private readonly bodies: Body[] = [];
  /** By dtype too, since an eager cast to a wider dtype shares its input's data, as an eager reshape does. */
  private readonly captured = new Map<DataId, Partial<Record<ValueDType, NodeId>>>();

  get builder(): GraphBuilder {
    return this.frame.builder;
  }

  /** Gives a variable symbolic contents until `release`. Its real data is safe from `assign` meanwhile. */
  adopt(variable: tf.Variable): void {
    const start = new Symbolic(() => ({ frame: this.root, node: this.variableNode(variable) }));
    const starts = new Map<Frame, DataId>([[this.root, start]]);
    this.lent.set(variable, { starts, giveBack: this.lend(variable, start) });
    for (const body of this.bodies) {
      body.enter(variable);
      starts.set(body.frame, dataIdOf(variable));
    }
  }

  release(): void {
    this.lent.forEach(({ giveBack }) => giveBack());
  }

  /** Notes what each variable holds. The function returned lists those assigned since, with what they held. */
  watchVariables(): () => { variable: tf.Variable; before: Handle }[] {
    const { frame } = this;
    const noted = new Map([...this.lent.keys()].map((variable) => [variable, dataIdOf(variable)]));
    // Tensors from outside the trace may be disposed by an assignment, so they are read now.
    for (const [variable, id] of noted) if (!(id instanceof Symbolic)) this.handleOf(variable);
    return () =>
      [...this.lent].flatMap(([variable, { starts }]) => {
        const dataId = noted.get(variable) ?? starts.get(frame)!;
        if (variable.isDisposed || dataIdOf(variable) === dataId) return [];
        return [{ variable, before: this.handleOf({ dataId, shape: variable.shape, dtype: variable.dtype }) }];
      });
  }

  /** What a variable holds now, whatever is assigned to it later. One that is never asked for is not counted as read. */
  contentsOf(variable: tf.Variable): () => Handle {
    const id = dataIdOf(variable);
    if (id instanceof Symbolic) return id.handle;
    const handle = this.handleOf(variable);
    return () => handle;
  }

  variableNode(variable: tf.Variable): NodeId {
    if (!this.used.has(variable)) this.used.set(variable, this.root.declare('variable', typeOfTensor(variable)));
    return this.used.get(variable)!;
  }

  /** A tensor from outside the trace becomes a constant. */
  handleOf(tensor: tf.TensorInfo): Handle {
    const id = dataIdOf(tensor);
    const lost = remaindersOf(tensor);
    if (lost) return { frame: this.root, node: this.roundedNode(tensor, lost) };
    if (id instanceof Symbolic) return id.handle();
    const { shape, dtype } = typeOfTensor(tensor);
    const { builder } = this.root;
    if (!this.captured.has(id)) this.captured.set(id, {});
    const node = (this.captured.get(id)![dtype] ??= constant(builder, peek(tensor), { shape, dtype }));
    return { frame: this.root, node: builder.reshape(node, shape) };
  }

  /** A constant of its own, since values that are equal in float32 may have lost different bits. */
  private roundedNode(tensor: tf.TensorInfo, lost: Known): NodeId {
    for (const [node, known] of this.rounded) if (known === lost) return node;
    const value = { shape: [...tensor.shape], dtype: 'float32', data: Float32Array.from(peek(tensor)) } as const;
    const node = this.root.builder.node({ op: 'constant', value }, [], value);
    this.rounded.set(node, lost);
    return node;
  }

  /** The node that an op reads for a tensor. */
  nodeOf(tensor: tf.Tensor): NodeId {
    return this.frame.resolve(this.scopes.read(tensor, this.handleOf(tensor)));
  }

  /** What a kernel returns for a node of the current frame. */
  infoOf(node: NodeId): tf.TensorInfo & { dataId: Symbolic } {
    const handle = { frame: this.frame, node };
    const { shape, dtype } = this.builder.nodes[node];
    return { dataId: new Symbolic(() => handle), shape: [...shape], dtype };
  }

  tensorOf(node: NodeId): tf.Tensor {
    const { dataId, shape, dtype } = this.infoOf(node);
    return this.tensorOn(dataId, shape, dtype);
  }

  /** Records `run` in the frame of a scan's body. */
  within<T>(body: Body, run: () => T): T {
    const outer = this.frame;
    this.frame = body.frame;
    this.bodies.push(body);
    try {
      for (const variable of this.lent.keys()) body.enter(variable);
      return run();
    } finally {
      body.leave();
      this.bodies.pop();
      this.frame = outer;
    }
  }

  override write(values: tf.backend_util.BackendValues, shape: number[], dtype: tf.DataType): DataId {
    const random = runningOps().find((name) => HOST_RANDOM.test(name));
    if (random) refuseStockRandom(random);
    return this.infoOf(constant(this.builder, values as tf.TypedArray, typeOfTensor({ dataId: {}, shape, dtype })))
      .dataId;
  }

  /** Only constants have values yet. */
  override readSync(dataId: DataId): tf.TypedArray {
    const { frame, node } = (dataId as Symbolic).handle();
    let source = frame.builder.nodes[node];
    while (isMarkOp(source.op)) source = frame.builder.nodes[source.inputs[0]];
    if (source.op === 'constant') return source.value.data.slice() as tf.TypedArray;
    if (source.op === 'fill') return zeros(source.shape, source.dtype).data.fill(source.value);
    throw new UsageError(
      'compile: a tensor has no values while it is being traced, so it cannot be read or printed. Return it from the ' +
        'function, branch with tf.where or when(), or debug on the tfjs-cpu runtime.',
    );
  }
}

function constant(builder: GraphBuilder, values: ArrayLike<number>, { shape, dtype }: ValueType): NodeId {
  const array = zeros<ValueDType>(shape, dtype);
  if (sizeOf(shape) > 0) array.data.set(values);
  return builder.constant(array);
}

/** Holds the recorder of the trace that is running, if one is. */
export const tracing: { recorder?: Recorder } = {};
