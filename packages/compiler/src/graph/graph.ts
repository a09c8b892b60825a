import type { NdArray, Shape } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';

/** The element types inside a graph. */
export type ValueDType = 'float32' | 'int32' | 'bool';

/** The static type of a value. */
export type ValueType = { readonly shape: Shape; readonly dtype: ValueDType };

/** An int32 input with `bytes` is given as uint8, and is widened only in the registers of the kernels that read it. */
export type InputType = ValueType & { readonly bytes?: true };

/** The 32-bit words that an input takes. */
export const wordsOf = ({ shape, bytes }: InputType): number => Math.ceil(sizeOf(shape) / (bytes ? 4 : 1));

/** A node's position in its graph's list. */
export type NodeId = number;

const FLOAT = ['float32'] as const;
const NUMBER = ['float32', 'int32'] as const;
const INTEGER = ['int32'] as const;
const BOOL = ['bool'] as const;

/** How an element-wise op is typed. Its operands share one dtype, which is also the result's unless it says so. */
export interface Signature {
  readonly arity: number;
  readonly operands: readonly ValueDType[];
  readonly result?: ValueDType;
}

/**
 * The ops that work on each element alone. Their operands all have the result's shape.
 *
 * Integer arithmetic wraps, and `floorDivide` by zero gives 0. `minimum` and `maximum` keep NaN. `round` takes halves
 * to even. `uniform` and `normal` turn two key words and two counter words into one draw, by Threefry-2x32-20.
 */
export const ELEMENTWISE = {
  negate: { arity: 1, operands: NUMBER },
  abs: { arity: 1, operands: NUMBER },
  exp: { arity: 1, operands: FLOAT },
  expm1: { arity: 1, operands: FLOAT },
  log: { arity: 1, operands: FLOAT },
  log1p: { arity: 1, operands: FLOAT },
  tanh: { arity: 1, operands: FLOAT },
  sqrt: { arity: 1, operands: FLOAT },
  floor: { arity: 1, operands: FLOAT },
  round: { arity: 1, operands: FLOAT },
  sin: { arity: 1, operands: FLOAT },
  cos: { arity: 1, operands: FLOAT },
  atan: { arity: 1, operands: FLOAT },
  erf: { arity: 1, operands: FLOAT },
  add: { arity: 2, operands: NUMBER },
  subtract: { arity: 2, operands: NUMBER },
  multiply: { arity: 2, operands: NUMBER },
  divide: { arity: 2, operands: FLOAT },
  floorDivide: { arity: 2, operands: INTEGER },
  pow: { arity: 2, operands: FLOAT },
  minimum: { arity: 2, operands: NUMBER },
  maximum: { arity: 2, operands: NUMBER },
  equal: { arity: 2, operands: NUMBER, result: 'bool' },
  less: { arity: 2, operands: NUMBER, result: 'bool' },
  lessEqual: { arity: 2, operands: NUMBER, result: 'bool' },
  not: { arity: 1, operands: BOOL },
  and: { arity: 2, operands: BOOL },
  or: { arity: 2, operands: BOOL },
  uniform: { arity: 4, operands: INTEGER, result: 'float32' },
  normal: { arity: 4, operands: INTEGER, result: 'float32' },
} as const satisfies Record<string, Signature>;

export type ElementwiseOp = keyof typeof ELEMENTWISE;

/** The element-wise ops, with the two whose operands differ in dtype: `select(condition, yes, no)` and `cast`. */
export type PointOp = ElementwiseOp | 'select' | 'cast';

export const REDUCERS = ['add', 'multiply', 'minimum', 'maximum'] as const;
export type Reducer = (typeof REDUCERS)[number];

/** What a node computes, beside its inputs and its type. */
export type Operation =
  | { readonly op: 'input' | 'variable'; readonly index: number }
  /**
   * Of a float32 `input` node of the outermost graph, which may be given as float64: part 0 is what rounding took from
   * it, itself rounded, and part 1 is the rest. `lowerRemainders` replaces it before any target sees it.
   */
  | { readonly op: 'remainder'; readonly part: 0 | 1 }
  | { readonly op: 'constant'; readonly value: NdArray }
  | { readonly op: 'fill'; readonly value: number }
  | { readonly op: PointOp }
  | { readonly op: 'reshape' }
  /** Repeats the axes of length 1. The rank stays. */
  | { readonly op: 'broadcast' }
  | { readonly op: 'transpose'; readonly permutation: readonly number[] }
  /** A step may be negative. */
  | { readonly op: 'slice'; readonly begin: readonly number[]; readonly step: readonly number[] }
  | { readonly op: 'concat'; readonly axis: number }
  /** The reduced axes stay, with length 1. */
  | { readonly op: 'reduce'; readonly reducer: Reducer; readonly axes: readonly number[] }
  /** `[batch, m, k]` by `[batch, k, n]`, after the transposes. */
  | { readonly op: 'matmul'; readonly transposeA: boolean; readonly transposeB: boolean }
  /**
   * Slides a filter `[rows, columns, channels, filters]` over images `[batch, height, width, channels]`, without padding
   * or flipping, to give `[batch, down, across, filters]`. Both lists are for the height and then the width.
   */
  | { readonly op: 'convolve'; readonly strides: readonly number[]; readonly dilations: readonly number[] }
  /** `[batch, outer, n, inner]` at `[batch, j]` gives `[batch, outer, j, inner]`; NaN or 0 for an index out of range. */
  | { readonly op: 'gather' }
  /** Sums the rows of `[j, inner]` into `[n, inner]` at `[j]`. An index out of range adds nothing. */
  | { readonly op: 'scatterAdd' }
  /**
   * Runs `body` `length` times. The inputs are the initial carries, then the sequences, then values that stay fixed.
   * In the body the carries are the variables, and the inputs are one step of each sequence and the fixed values. The
   * node has no value itself: `result` picks among the final carries, followed by the body's stacked outputs.
   */
  | {
      readonly op: 'scan';
      readonly body: Graph;
      readonly length: number;
      readonly sequences: number;
      readonly reverse: boolean;
    }
  | { readonly op: 'result'; readonly index: number }
  /**
   * The marks have the value of their first input, and only steer differentiation. `withoutMarks` removes them before
   * any target or program sees them. An `identity` is equal to no other node, so a gradient can be taken for it alone.
   */
  | { readonly op: 'identity'; readonly serial: number }
  | { readonly op: 'stopGradient' }
  /** Its gradient goes to its other inputs, by a `GradientRule`. */
  | { readonly op: 'customGradient'; readonly rule: { readonly name: string } };

export type GraphNode = Operation & ValueType & { readonly inputs: readonly NodeId[] };

/** A scalar condition, with the message and the code of the `GuardError` that says that it failed. */
export type Guard = {
  readonly message: string;
  readonly code?: string;
  readonly node: NodeId;
  /** If it was traced in a scan's body: int32 scalars, which give the error's `steps`. */
  readonly steps?: readonly NodeId[];
};

/** A computation over arrays of fixed shapes, as plain data. A node's inputs come before it. */
export type Graph = {
  readonly inputs: readonly InputType[];
  readonly variables: readonly ValueType[];
  readonly nodes: readonly GraphNode[];
  readonly outputs: readonly NodeId[];
  /** New values of variables. They take effect together, after everything has read the old ones. */
  readonly updates: readonly { readonly variable: number; readonly node: NodeId }[];
  /** Scalar conditions. Unless all hold, no variable is updated and the run fails with the first one's message. */
  readonly guards: readonly Guard[];
};

export function isPointOp(op: string): op is PointOp {
  return op === 'select' || op === 'cast' || Object.hasOwn(ELEMENTWISE, op);
}

/** Whether an op only rearranges its input, so that strides can stand for it. */
export function isViewOp(op: string): boolean {
  return op === 'reshape' || op === 'broadcast' || op === 'transpose' || op === 'slice';
}

export function isMarkOp(op: string): boolean {
  return op === 'identity' || op === 'stopGradient' || op === 'customGradient';
}

/** The types that a scan's `result` nodes pick from. */
export function scanResults({ body, length }: { readonly body: Graph; readonly length: number }): ValueType[] {
  const stacked = body.outputs.map((id) => ({ shape: [length, ...body.nodes[id].shape], dtype: body.nodes[id].dtype }));
  return [...body.variables, ...stacked];
}

/** The shape of a `convolve` node. An axis on which the filter does not fit has a length below 1. */
export function convolvedShape(
  images: Shape,
  filter: Shape,
  { strides, dilations }: { readonly strides: readonly number[]; readonly dilations: readonly number[] },
): Shape {
  const places = [0, 1].map((k) => Math.floor((images[1 + k] - 1 - (filter[k] - 1) * dilations[k]) / strides[k]) + 1);
  return [images[0], ...places, filter[3]];
}

/** Each guard's condition, followed by its steps. */
export function guardNodes(guards: readonly Guard[]): NodeId[] {
  return guards.flatMap(({ node, steps = [] }) => [node, ...steps]);
}

export function renameGuard(guard: Guard, rename: (id: NodeId) => NodeId): Guard {
  return { ...guard, node: rename(guard.node), ...(guard.steps && { steps: guard.steps.map(rename) }) };
}

/** The nodes whose values leave the graph. */
export function rootsOf({ outputs, updates, guards }: Graph): NodeId[] {
  return [...outputs, ...updates.map(({ node }) => node), ...guardNodes(guards)];
}

/** The graph with other nodes, where `rename` gives each root's new place. */
export function withNodes(graph: Graph, nodes: readonly GraphNode[], rename: (id: NodeId) => NodeId): Graph {
  return {
    ...graph,
    nodes,
    outputs: graph.outputs.map(rename),
    updates: graph.updates.map(({ variable, node }) => ({ variable, node: rename(node) })),
    guards: graph.guards.map((guard) => renameGuard(guard, rename)),
  };
}

/** The value that a reduction starts from. */
export function identityOf(reducer: Reducer, dtype: ValueDType): number {
  if (reducer === 'add' || reducer === 'multiply') return reducer === 'add' ? 0 : 1;
  if (dtype === 'float32') return reducer === 'minimum' ? Infinity : -Infinity;
  return reducer === 'minimum' ? 2 ** 31 - 1 : -(2 ** 31);
}
