import type { Program } from '@rl/compiler';
import { isPointOp, type GraphNode, type NodeId, type PointOp } from '@rl/compiler/internal';
import { UsageError, type Shape } from '@rl/tensor';
import { sameShape, sizeOf } from '@rl/tensor/internal';
import { recipeFor } from './elementwise.js';
import { onDemand, written, type Value } from './values.js';
import type { OnnxWriter } from './writer.js';

type NodeOf<Op> = GraphNode & { readonly op: Op };

const REDUCTIONS = { add: 'ReduceSum', multiply: 'ReduceProd', minimum: 'ReduceMin', maximum: 'ReduceMax' };
/** An end of a `Slice` that lies before any axis's start, since −1 would mean its last entry. */
const BEFORE_THE_START = -(2 ** 31);

/** The axes that are longer than 1 in any of these shapes. The others are left out of the model. */
const longAxes = (...shapes: Shape[]): number[] =>
  [...shapes[0].keys()].filter((axis) => shapes.some((shape) => shape[axis] > 1));

const along = <T>(axes: readonly number[], list: readonly T[]): T[] => axes.map((axis) => list[axis]);

/** Writes the nodes of a one-row graph as ONNX nodes for any number of rows. */
export class Translator {
  private readonly values: Value[] = [];
  private rows?: string;

  /** @param inputs - By their places in the graph: each input's name and its shape in the model. */
  constructor(
    private readonly w: OnnxWriter,
    private readonly nodes: readonly GraphNode[],
    private readonly inputs: ReadonlyMap<number, { readonly name: string; readonly shape: Shape }>,
    private readonly weights: Program['weights'],
  ) {
    for (const node of nodes) this.values.push(this.translate(node));
  }

  /** A node's value with the batch axis, even if it is the same for all rows. */
  batched(id: NodeId, shape: Shape): string {
    const { w } = this;
    const value = this.values[id];
    if (value.isBatched) return value.in(shape);
    const [first] = this.inputs.values();
    this.rows ??= first ? w.op('Shape', [first.name], { end: 1 }) : w.integers([1]);
    const whole = shape.length === 0 ? this.rows : w.op('Concat', [this.rows, w.integers(shape)], { axis: 0 });
    return w.op('Expand', [value.in(shape), whole]);
  }

  private translate(node: GraphNode): Value {
    const { w } = this;
    const { dtype } = node;
    const stored = (label: string, data: ArrayLike<number>): Value =>
      onDemand(false, (shape) => w.array(label, data, shape, dtype));
    switch (node.op) {
      case 'input': {
        const { name, shape } = this.inputs.get(node.index)!;
        return written(w, name, shape, true);
      }
      case 'variable':
        return stored(`weight.${this.weights[node.index].name}`, this.weights[node.index].value.data);
      case 'constant':
        return stored('constant', node.value.data);
      case 'fill':
        return onDemand(false, (shape) => this.expand(w.scalar(node.value, dtype), shape));
      case 'reshape':
        return this.values[node.inputs[0]];
      case 'broadcast':
        return this.broadcast(node);
      case 'transpose':
        return this.transpose(this.values[node.inputs[0]], this.nodes[node.inputs[0]].shape, node.permutation);
      case 'slice':
        return this.slice(node);
      case 'concat':
        return this.concat(node);
      case 'reduce':
        return this.reduce(node);
      case 'matmul':
        return this.matmul(node);
      case 'convolve':
        return this.convolve(node);
      case 'gather':
        return this.gather(node);
      default:
        return isPointOp(node.op) ? this.pointwise(node, node.op) : this.refuse(node);
    }
  }

  private refuse({ op }: GraphNode, detail = ''): never {
    throw new UsageError(`exportOnnx: the op "${op}" cannot be written as ONNX${detail}. Export JavaScript instead.`);
  }

  private isBatched({ inputs }: GraphNode): boolean {
    return inputs.some((id) => this.values[id].isBatched);
  }

  /** Where an axis of the graph is in the model, if `kept` are those that are there. */
  private placeOf(axis: number, kept: readonly number[], isBatched: boolean): number {
    return kept.indexOf(axis) + Number(isBatched);
  }

  /** A node's value in a shape, with the batch axis if `reader` has one. */
  private operand(reader: GraphNode, id: NodeId, shape: Shape): string {
    return this.isBatched(reader) ? this.batched(id, shape) : this.values[id].in(shape);
  }

  private expand(name: string, shape: Shape): string {
    return shape.length === 0 ? name : this.w.op('Expand', [name, this.w.integers(shape)]);
  }

  /** Written on demand, since element-wise ops broadcast by themselves. */
  private broadcast({ shape, inputs: [x] }: GraphNode): Value {
    const [kept, source] = [longAxes(shape), this.values[x]];
    let whole: Value | undefined;
    return onDemand(source.isBatched, (wanted) => {
      const own = along(kept, shape);
      whole ??= written(this.w, this.expand(source.in(along(kept, this.nodes[x].shape)), own), own, source.isBatched);
      return whole.in(wanted);
    });
  }

  private pointwise(node: GraphNode, op: PointOp): Value {
    const { w } = this;
    const kept = longAxes(node.shape);
    const operands = node.inputs.map((id) => this.nodes[id]);
    const last = operands.at(-1)!;
    const isRelu = op === 'maximum' && last.op === 'fill' && last.dtype === 'float32' && last.value === 0;
    const isRepeated = ({ op: kind }: GraphNode): boolean => kind === 'fill' || kind === 'broadcast';
    // One operand has to give the result its shape.
    const full = operands.every(isRepeated) ? 0 : -1;
    const names = node.inputs.slice(0, isRelu ? 1 : undefined).map((id, i) => {
      const operand = operands[i];
      if (operand.op === 'fill' && i !== full) return w.scalar(operand.value, operand.dtype);
      const source = operand.op === 'broadcast' && i !== full ? operand.inputs[0] : id;
      return this.values[source].in(along(kept, this.nodes[source].shape));
    });
    const recipe = recipeFor(op, last.dtype, node.dtype) ?? this.refuse(node);
    return written(
      w,
      isRelu ? w.op('Relu', names) : recipe(w, ...names),
      along(kept, node.shape),
      this.isBatched(node),
    );
  }

  private transpose(value: Value, shape: Shape, permutation: readonly number[]): Value {
    const kept = longAxes(shape);
    const order = permutation.filter((axis) => kept.includes(axis));
    if (sameShape(order, kept)) return value;
    const perm = [...(value.isBatched ? [0] : []), ...order.map((axis) => this.placeOf(axis, kept, value.isBatched))];
    const name = this.w.op('Transpose', [value.in(along(kept, shape))], { perm });
    return written(this.w, name, along(order, shape), value.isBatched);
  }

  private slice({ shape, begin, step, inputs: [x] }: NodeOf<'slice'>): Value {
    const [source, value] = [this.nodes[x].shape, this.values[x]];
    const kept = longAxes(source);
    const cut = kept.filter((axis) => shape[axis] < source[axis] || step[axis] !== 1);
    if (cut.length === 0) return value;
    const ends = cut.map((axis) => begin[axis] + step[axis] * (shape[axis] - 1) + Math.sign(step[axis]));
    const lists = [
      along(cut, begin),
      ends.map((end) => (end < 0 ? BEFORE_THE_START : end)),
      cut.map((axis) => this.placeOf(axis, kept, value.isBatched)),
      along(cut, step),
    ];
    const name = this.w.op('Slice', [value.in(along(kept, source)), ...lists.map((list) => this.w.integers(list))]);
    return written(this.w, name, along(kept, shape), value.isBatched);
  }

  private concat(node: NodeOf<'concat'>): Value {
    const [kept, isBatched] = [longAxes(node.shape), this.isBatched(node)];
    const parts = node.inputs.map((id) => this.operand(node, id, along(kept, this.nodes[id].shape)));
    const name = this.w.op('Concat', parts, { axis: this.placeOf(node.axis, kept, isBatched) });
    return written(this.w, name, along(kept, node.shape), isBatched);
  }

  private reduce({ shape, reducer, axes: reduced, inputs: [x] }: NodeOf<'reduce'>): Value {
    const { w } = this;
    const [source, value] = [this.nodes[x].shape, this.values[x]];
    const kept = longAxes(source);
    const axes = kept.filter((axis) => reduced.includes(axis)).map((axis) => this.placeOf(axis, kept, value.isBatched));
    const input = value.in(along(kept, source));
    // In this opset only the sum takes its axes as an input.
    const name =
      reducer === 'add'
        ? w.op(REDUCTIONS.add, [input, w.integers(axes)])
        : w.op(REDUCTIONS[reducer], [input], { axes });
    return written(w, name, along(kept, shape), value.isBatched);
  }

  private matmul(node: NodeOf<'matmul'>): Value {
    const [count, m, n] = node.shape;
    const k = sizeOf(this.nodes[node.inputs[0]].shape) / (count * m);
    const [a, b] = [node.transposeA, node.transposeB].map((isTransposed, side) => {
      const id = node.inputs[side];
      return this.transpose(this.values[id], this.nodes[id].shape, isTransposed ? [0, 2, 1] : [0, 1, 2]);
    });
    const stack = count === 1 ? [] : [count];
    // In a dense layer the batch itself makes the rows of the matrix.
    const rows = count === 1 && m === 1 && a.isBatched && !b.isBatched ? [] : [...stack, m];
    const name = this.w.op('MatMul', [a.in([...rows, k]), b.in([...stack, k, n])]);
    return written(this.w, name, [...rows, n], this.isBatched(node));
  }

  /** ONNX has the channels ahead of the rows, and one axis for all images. */
  private convolve(node: NodeOf<'convolve'>): Value {
    const { w } = this;
    const [images, filter] = node.inputs.map((id) => this.values[id]);
    if (filter.isBatched) this.refuse(node, ' with a filter that depends on the observation');
    const [[count, ...image], filterShape] = node.inputs.map((id) => this.nodes[id].shape);
    const isOneEach = images.isBatched && count === 1;
    const all = isOneEach
      ? images.in(image)
      : w.op('Reshape', [images.in([count, ...image]), w.integers([-1, ...image])]);
    const operands = [
      w.op('Transpose', [all], { perm: [0, 3, 1, 2] }),
      w.op('Transpose', [filter.in(filterShape)], { perm: [3, 2, 0, 1] }),
    ];
    const settings = { kernel_shape: filterShape.slice(0, 2), strides: node.strides, dilations: node.dilations };
    const result = w.op('Transpose', [w.op('Conv', operands, settings)], { perm: [0, 2, 3, 1] });
    if (!images.isBatched || isOneEach) return written(w, result, node.shape.slice(Number(isOneEach)), isOneEach);
    return written(w, w.op('Reshape', [result, w.integers([-1, ...node.shape])]), node.shape, true);
  }

  /** Its indices are in range. */
  private gather(node: GraphNode): Value {
    const { w } = this;
    const [source, indices] = node.inputs;
    const [batch, outer, picks, inner] = node.shape;
    const { shape } = this.nodes[source];
    const isBatched = this.isBatched(node);
    if (batch * outer === 1 && !this.values[source].isBatched) {
      const name = w.op('Gather', [this.values[source].in(shape.slice(2)), this.values[indices].in([picks])]);
      return written(w, name, [picks, inner], isBatched);
    }
    const everywhere = this.expand(this.operand(node, indices, [batch, 1, picks, 1]), node.shape);
    const name = w.op('GatherElements', [this.operand(node, source, shape), everywhere], { axis: isBatched ? 3 : 2 });
    return written(w, name, node.shape, isBatched);
  }
}
