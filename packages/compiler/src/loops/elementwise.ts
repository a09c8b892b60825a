import type { ElementwiseOp, ValueDType } from '../graph/graph.js';
import type { Expression } from '../schedule/kernel.js';
import type { Primitive, Value } from './form.js';
import * as math from './math.js';
import type { LoopWriter } from './writer.js';

/* A bool is 0 or 1 in memory, and a mask of all zeros or all ones in a register. */

type Recipe = (w: LoopWriter, ...operands: Value[]) => Value;

const not: Recipe = (w, mask) => w.op('xor', mask, w.int(-1));
const intNegate: Recipe = (w, x) => w.op('intSubtract', w.int(0), x);

/** `min` and `max` already keep a NaN on the left. */
const keepingNaN =
  (op: Primitive): Recipe =>
  (w, a, b) =>
    w.op('select', w.op('equal', b, b), w.op(op, a, b), b);

const floorDivide: Recipe = (w, a, b) => {
  // Hardware traps on a zero divisor, and on the lowest integer over −1.
  const [byZero, byMinusOne] = [0, -1].map((value) => w.op('intEqual', b, w.int(value)));
  const divisor = w.op('select', w.op('or', byZero, byMinusOne), w.int(1), b);
  const quotient = w.op('intDivide', a, divisor);
  const rest = w.op('intSubtract', a, w.op('intMultiply', quotient, divisor));
  const roundedUp = w.op(
    'and',
    not(w, w.op('intEqual', rest, w.int(0))),
    w.op('intLess', w.op('xor', rest, b), w.int(0)),
  );
  return w.op('and', not(w, byZero), w.op('select', byMinusOne, intNegate(w, a), w.op('intAdd', quotient, roundedUp)));
};

const FLOAT: Partial<Record<ElementwiseOp, Recipe | Primitive>> = {
  ...{ negate: math.negate, abs: math.abs, floor: math.floor, round: math.round, sqrt: 'sqrt', pow: math.pow },
  ...{ exp: math.exp, expm1: math.expm1, log: math.log, log1p: math.log1p, tanh: math.tanh, erf: math.erf },
  ...{ sin: math.sin, cos: math.cos, atan: math.atan, minimum: keepingNaN('min'), maximum: keepingNaN('max') },
  ...{ add: 'add', subtract: 'subtract', multiply: 'multiply', divide: 'divide' },
  ...{ equal: 'equal', less: 'less', lessEqual: 'lessEqual' },
};

const INTEGER: typeof FLOAT = {
  negate: intNegate,
  abs: (w, x) => w.op('select', w.op('intLess', x, w.int(0)), intNegate(w, x), x),
  add: 'intAdd',
  subtract: 'intSubtract',
  multiply: 'intMultiply',
  floorDivide,
  minimum: (w, a, b) => w.op('select', w.op('intLess', b, a), b, a),
  maximum: (w, a, b) => w.op('select', w.op('intLess', a, b), b, a),
  equal: 'intEqual',
  less: 'intLess',
  lessEqual: (w, a, b) => not(w, w.op('intLess', b, a)),
  uniform: math.uniform,
  normal: math.normal,
};

const RECIPES: Record<ValueDType, typeof FLOAT> = {
  float32: FLOAT,
  int32: INTEGER,
  bool: { not, and: 'and', or: 'or' },
};

/** An element-wise op of the graph, on operands of `dtype`. */
export function applyOp(w: LoopWriter, op: ElementwiseOp, dtype: ValueDType, ...operands: Value[]): Value {
  const recipe = RECIPES[dtype][op]!;
  return typeof recipe === 'string' ? w.op(recipe, ...operands) : recipe(w, ...operands);
}

export function literal(w: LoopWriter, value: number, dtype: ValueDType): Value {
  return dtype === 'float32' ? w.float(value) : w.int(dtype === 'bool' ? -value : value);
}

/** Floats are truncated to integers; NaN gives 0, and what is out of range the nearest integer that a float can name. */
function convert(w: LoopWriter, x: Value, from: ValueDType, to: ValueDType): Value {
  if (from === 'bool') return w.op('and', x, literal(w, 1, to));
  if (to === 'bool') return not(w, applyOp(w, 'equal', from, x, w.int(0)));
  if (to === 'float32') return w.op('toFloat', x);
  return w.op('toInt', math.clamp(w, w.op('and', x, w.op('equal', x, x)), -(2 ** 31), 2 ** 31 - 128));
}

/** A value as it is stored. */
export function toMemory(w: LoopWriter, x: Value, dtype: ValueDType): Value {
  return dtype === 'bool' ? convert(w, x, 'bool', 'int32') : x;
}

/** A function that evaluates expressions at one point, given how to get their loads and their product. */
export function evaluator(
  w: LoopWriter,
  leaf: (expression: Extract<Expression, { op: 'load' | 'product' }>) => Value,
): (expression: Expression) => Value {
  const done = new Map<Expression, Value>();
  const compute = (node: Expression): Value => {
    if (node.op === 'literal') return literal(w, node.value, node.dtype);
    if (!('inputs' in node)) return node.dtype === 'bool' ? convert(w, leaf(node), 'int32', 'bool') : leaf(node);
    const operands = node.inputs.map(evaluate);
    const [{ dtype }, second] = node.inputs;
    if (node.op === 'select') return w.op('select', ...operands);
    if (node.op === 'cast') return convert(w, operands[0], dtype, node.dtype);
    if ((node.op === 'minimum' || node.op === 'maximum') && dtype === 'float32') {
      // Against a number, as in relu and clipping, one instruction keeps NaN.
      const isNumber = second.op === 'literal' && !Number.isNaN(second.value);
      if (isNumber) return w.op(node.op === 'minimum' ? 'min' : 'max', ...operands);
    }
    return applyOp(w, node.op, dtype, ...operands);
  };
  const evaluate = (node: Expression): Value => {
    if (!done.has(node)) done.set(node, compute(node));
    return done.get(node)!;
  };
  return evaluate;
}

const LONG_OPS: readonly string[] = ['exp', 'expm1', 'log', 'log1p', 'tanh', 'erf', 'sin', 'cos', 'atan', 'pow'];

/** Roughly how many instructions the arithmetic of some expression nodes takes. */
export function costOf(nodes: readonly Expression[]): number {
  const cost = ({ op }: Expression): number =>
    op === 'uniform' || op === 'normal' ? 150 : LONG_OPS.includes(op) ? 20 : 1;
  return nodes.reduce((sum, node) => sum + ('inputs' in node ? cost(node) : 0), 0);
}
