import type { PointOp, ValueDType } from '@rl/compiler/internal';
import type { OnnxWriter } from './writer.js';

/* Element-wise ops in ONNX: the name of its op, or a recipe where it has none that means the same. */

type Recipe = (w: OnnxWriter, ...operands: string[]) => string;

/** eˣ − 1 = tanh(x/2)·(eˣ + 1), which loses nothing near zero. */
const expm1: Recipe = (w, x) => {
  const half = w.op('Mul', [x, w.scalar(0.5, 'float32')]);
  return w.op('Mul', [w.op('Tanh', [half]), w.op('Add', [w.op('Exp', [x]), w.scalar(1, 'float32')])]);
};

/** With u = 1 + x as it was rounded, log(u)·x/(u − 1) undoes the rounding. */
const log1p: Recipe = (w, x) => {
  const one = w.scalar(1, 'float32');
  const u = w.op('Add', [x, one]);
  const rounded = w.op('Sub', [u, one]);
  const ratio = w.op('Where', [w.op('Equal', [rounded, x]), one, w.op('Div', [x, rounded])]);
  return w.op('Where', [w.op('Equal', [u, one]), x, w.op('Mul', [w.op('Log', [u]), ratio])]);
};

/** `Div` rounds towards zero, and traps on a zero divisor and on the lowest integer over −1. */
const floorDivide: Recipe = (w, a, b) => {
  const [zero, one, minusOne] = [0, 1, -1].map((value) => w.scalar(value, 'int32'));
  const isTrap = w.op('Or', [w.op('Equal', [b, zero]), w.op('Equal', [b, minusOne])]);
  const divisor = w.op('Where', [isTrap, one, b]);
  const quotient = w.op('Div', [a, divisor]);
  const isInexact = w.op('Not', [w.op('Equal', [w.op('Mul', [quotient, divisor]), a])]);
  const isNegative = w.op('Xor', [w.op('Less', [a, zero]), w.op('Less', [b, zero])]);
  const floored = w.op('Sub', [quotient, w.cast(w.op('And', [isInexact, isNegative]), 'int32')]);
  return w.op('Where', [isTrap, w.op('Mul', [a, b]), floored]);
};

const OPS: Partial<Record<PointOp, string | Recipe>> = {
  ...{ negate: 'Neg', abs: 'Abs', exp: 'Exp', log: 'Log', tanh: 'Tanh', sqrt: 'Sqrt', floor: 'Floor', round: 'Round' },
  ...{ sin: 'Sin', cos: 'Cos', atan: 'Atan', erf: 'Erf', expm1, log1p },
  ...{ add: 'Add', subtract: 'Sub', multiply: 'Mul', divide: 'Div', floorDivide, pow: 'Pow' },
  ...{ minimum: 'Min', maximum: 'Max', equal: 'Equal', less: 'Less', lessEqual: 'LessOrEqual' },
  ...{ not: 'Not', and: 'And', or: 'Or', select: 'Where' },
};

/** ONNX leaves the cast of NaN, and of what is out of range, undefined. */
const truncate: Recipe = (w, x) => {
  const number = w.op('Where', [w.op('IsNaN', [x]), w.scalar(0, 'float32'), x]);
  const limits = [-(2 ** 31), 2 ** 31 - 128].map((limit) => w.scalar(limit, 'float32'));
  return w.cast(w.op('Clip', [number, ...limits]), 'int32');
};

/** onnxruntime has no `Where` for bools. */
const selectFlag: Recipe = (w, condition, yes, no) =>
  w.op('Or', [w.op('And', [condition, yes]), w.op('And', [w.op('Not', [condition]), no])]);

/** How to write an op whose last operand is of the dtype `from`, if it can be written. */
export function recipeFor(op: PointOp, from: ValueDType, to: ValueDType): Recipe | undefined {
  if (op === 'cast') return from === 'float32' && to === 'int32' ? truncate : (w, x) => w.cast(x, to);
  if (op === 'select' && to === 'bool') return selectFlag;
  const entry = OPS[op];
  return typeof entry === 'string' ? (w, ...operands) => w.op(entry, operands) : entry;
}
