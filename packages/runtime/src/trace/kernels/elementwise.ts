import type * as tf from '@tensorflow/tfjs-core';
import type { ElementwiseOp, GraphBuilder, NodeId, ValueDType } from '@rl/compiler/internal';
import type { Kernel, Kernels } from './kernel.js';

/** A node that can be combined with plain numbers, so that a formula reads like one. */
class Term {
  constructor(
    private readonly b: GraphBuilder,
    readonly id: NodeId,
  ) {}

  get isInteger(): boolean {
    return this.b.nodes[this.id].dtype === 'int32';
  }

  /** A number in this term's dtype. */
  of(value: Term | number): Term {
    if (typeof value !== 'number') return value;
    return new Term(this.b, this.b.fill(value, [], this.b.nodes[this.id].dtype));
  }

  op(op: ElementwiseOp, ...others: (Term | number)[]): Term {
    return new Term(this.b, this.b.apply(op, this.id, ...others.map((other) => this.of(other).id)));
  }

  as(dtype: ValueDType): Term {
    return new Term(this.b, this.b.cast(this.id, dtype));
  }

  /** This where the condition holds, and else the other. */
  where(condition: Term, other: Term | number): Term {
    return new Term(this.b, this.b.select(condition.id, this.id, this.of(other).id));
  }

  plus = (other: Term | number): Term => this.op('add', other);
  minus = (other: Term | number): Term => this.op('subtract', other);
  times = (other: Term | number): Term => this.op('multiply', other);
  over = (other: Term | number): Term => this.op('divide', other);
  below = (other: Term | number): Term => this.op('less', other);
  above = (other: Term | number): Term => this.of(other).op('less', this);
}

type Formula<Attributes> = (x: Term, y: Term, attributes: Attributes) => Term;

const SELU = { scale: 1.0507009873554805, alpha: 1.6732632423543772 };

/** A kernel of one or two tensors. They are given one dtype: `dtype` if set, else their widest, and at least int32. */
function kernel<Attributes>(formula: Formula<Attributes>, dtype?: ValueDType, names?: string[]): Kernel<Attributes> {
  return (b, inputs, attributes) => {
    const ids = names?.map((name) => inputs[name]) ?? Object.values(inputs);
    const common = dtype ?? (ids.some((id) => b.nodes[id].dtype === 'float32') ? 'float32' : 'int32');
    const [x, y] = ids.map((id) => new Term(b, b.cast(id, common)));
    const result = formula(x, y, attributes).id;
    return dtype === undefined && ids.every((id) => b.nodes[id].dtype === 'bool') ? b.cast(result, 'bool') : result;
  };
}

const float = <Attributes>(formula: Formula<Attributes>): Kernel<Attributes> => kernel(formula, 'float32');
const unary = (op: ElementwiseOp): Kernel => float((x) => x.op(op));
const binary = (op: ElementwiseOp, dtype?: ValueDType): Kernel => kernel((x, y) => x.op(op, y), dtype);

const square = (x: Term): Term => x.times(x);
/** Whether the sign bit is set, as it is in −0. */
const isNegative = (x: Term): Term => x.below(0).op('or', x.of(1).over(x).below(0));
const withSignOf = (size: Term, x: Term): Term => size.op('negate').where(isNegative(x), size);
const elu = (x: Term, alpha: number): Term => x.where(x.above(0), x.op('expm1').times(alpha));
const floorDivide = (x: Term, y: Term): Term => (x.isInteger ? x.op('floorDivide', y) : x.over(y).op('floor'));
/** √(1 − x²) without cancellation near ±1. */
const complement = (x: Term): Term => x.of(1).minus(x).times(x.plus(1)).op('sqrt');

function atan2(y: Term, x: Term): Term {
  const [height, width] = [y.op('abs'), x.op('abs')];
  // 0/0 and ∞/∞ have angles too.
  const slope = height.of(1).where(height.above(0), 0).where(height.op('equal', width), height.over(width));
  const angle = slope.op('atan');
  return withSignOf(angle.of(Math.PI).minus(angle).where(isNegative(x), angle), y);
}

/** The remainder with the sign of `y`. */
function modulo(x: Term, y: Term): Term {
  const rest = x.minus(floorDivide(x, y).times(y));
  if (x.isInteger) return rest;
  // The quotient may have been rounded up to a whole number, or be 0 with an infinite divisor.
  const near = x.where(x.op('abs').below(y.op('abs')), rest);
  const overshot = near
    .below(0)
    .op('and', y.above(0))
    .op('or', near.above(0).op('and', y.below(0)));
  return near.plus(y).where(overshot, near);
}

/** e^|x|/2, which overflows no earlier than the result. */
const halfExp = (x: Term): Term => x.op('abs').minus(Math.LN2).op('exp');

export const ELEMENTWISE_KERNELS = {
  Abs: kernel((x) => x.op('abs')),
  Neg: kernel((x) => x.op('negate')),
  Square: kernel(square),
  Sign: kernel((x) => x.of(1).where(x.above(0), x.of(-1).where(x.below(0), 0))),
  Floor: kernel((x) => (x.isInteger ? x : x.op('floor'))),
  Ceil: kernel((x) => (x.isInteger ? x : x.op('negate').op('floor').op('negate'))),
  Round: kernel((x) => (x.isInteger ? x : x.op('round'))),
  ClipByValue: kernel((x, _, { clipValueMin, clipValueMax }: tf.ClipByValueAttrs) => {
    const limit = (bound: number): number => (x.isInteger ? Math.min(Math.max(bound, -(2 ** 31)), 2 ** 31 - 1) : bound);
    return x.op('maximum', limit(clipValueMin)).op('minimum', limit(clipValueMax));
  }),

  Exp: unary('exp'),
  Expm1: unary('expm1'),
  Log: unary('log'),
  Log1p: unary('log1p'),
  Sqrt: unary('sqrt'),
  Erf: unary('erf'),
  Rsqrt: float((x) => x.of(1).over(x.op('sqrt'))),
  Reciprocal: float((x) => x.of(1).over(x)),

  Sin: unary('sin'),
  Cos: unary('cos'),
  Tan: float((x) => x.op('sin').over(x.op('cos'))),
  Atan: unary('atan'),
  Atan2: float(atan2),
  Asin: float((x) => x.over(complement(x)).op('atan')),
  Acos: float((x) => atan2(complement(x), x)),
  Tanh: unary('tanh'),
  Sinh: float((x) => x.op('tanh').times(halfExp(x).plus(x.of(0.25).over(halfExp(x))))),
  Cosh: float((x) => halfExp(x).plus(x.of(0.25).over(halfExp(x)))),
  Atanh: float((x) => x.op('log1p').minus(x.op('negate').op('log1p')).times(0.5)),
  Asinh: float((x) => {
    const size = x.op('abs');
    const exact = size.plus(square(size).over(square(size).plus(1).op('sqrt').plus(1))).op('log1p');
    return withSignOf(size.op('log').plus(Math.LN2).where(size.above(1e9), exact), x);
  }),
  Acosh: float((x) => {
    const exact = x.minus(1).plus(x.minus(1).op('sqrt').times(x.plus(1).op('sqrt')));
    return x.op('log').plus(Math.LN2).where(x.above(1e9), exact.op('log1p'));
  }),

  Relu: kernel((x) => x.op('maximum', 0)),
  Relu6: kernel((x) => x.op('maximum', 0).op('minimum', 6)),
  LeakyRelu: float((x, _, { alpha }: tf.LeakyReluAttrs) => x.times(alpha).where(x.below(0), x)),
  Prelu: kernel((x, alpha) => x.times(alpha).where(x.below(0), x), 'float32', ['x', 'alpha']),
  Elu: float((x) => elu(x, 1)),
  EluGrad: kernel((dy, y) => dy.where(y.of(0).op('lessEqual', y), dy.times(y.plus(1))), 'float32', ['dy', 'y']),
  Selu: float((x) => elu(x, SELU.alpha).times(SELU.scale)),
  Sigmoid: float((x) => x.of(1).over(x.op('negate').op('exp').plus(1))),
  Softplus: float((x) => x.op('maximum', 0).plus(x.op('abs').op('negate').op('exp').op('log1p'))),
  Step: kernel((x, _, { alpha }: tf.StepAttrs) =>
    x.of(1).where(x.above(0), x.of(alpha).where(x.op('lessEqual', 0), NaN)),
  ),

  Add: binary('add'),
  Sub: binary('subtract'),
  Multiply: binary('multiply'),
  RealDiv: binary('divide', 'float32'),
  Maximum: binary('maximum'),
  Minimum: binary('minimum'),
  SquaredDifference: kernel((x, y) => square(x.minus(y))),
  FloorDiv: kernel((x, y) => floorDivide(x, y).as('int32')),
  Mod: kernel(modulo),
  Pow: kernel((x, y) => {
    if (!x.isInteger) return x.op('pow', y);
    // By squaring, which is exact where a float is not. A negative power is a fraction, and is truncated.
    let [result, factor, left] = [x.of(1), x, y.op('abs')];
    for (let bit = 0; bit < 5; bit++) {
      const half = left.op('floorDivide', 2);
      [result, factor, left] = [result.times(factor).where(left.above(half.times(2)), result), square(factor), half];
    }
    const isFraction = y.below(0).op('and', x.op('abs').above(1));
    // From the 32nd power on, an even number wraps to 0.
    const vanishes = left.above(0).op('and', modulo(x, x.of(2)).op('equal', 0));
    return x.of(0).where(isFraction.op('or', vanishes), result);
  }),

  Equal: binary('equal'),
  NotEqual: kernel((x, y) => x.op('equal', y).op('not')),
  Less: binary('less'),
  LessEqual: binary('lessEqual'),
  Greater: kernel((x, y) => x.above(y)),
  GreaterEqual: kernel((x, y) => y.op('lessEqual', x)),
  IsNan: float((x) => x.op('equal', x).op('not')),
  IsInf: float((x) => x.op('abs').op('equal', Infinity)),
  IsFinite: float((x) => x.op('abs').below(Infinity)),
  LogicalNot: kernel((x) => x.op('not'), 'bool'),
  LogicalAnd: binary('and', 'bool'),
  LogicalOr: binary('or', 'bool'),

  Identity: (_, { x }) => x,
  Cast: (b, { x }, { dtype }: { dtype: ValueDType }) => b.cast(x, dtype),
  AddN: (b, inputs) => Object.values(inputs).reduce((sum, x) => b.apply('add', sum, x)),
  Select: (b, { condition, t, e }) => {
    const dtypes = [t, e].map((id) => b.nodes[id].dtype);
    const dtype = (['float32', 'int32', 'bool'] as const).find((widest) => dtypes.includes(widest))!;
    return b.select(condition, b.cast(t, dtype), b.cast(e, dtype));
  },
  FusedBatchNorm: (
    b,
    { x, mean, variance, scale, offset },
    { varianceEpsilon = 0.001 }: Partial<tf.FusedBatchNormAttrs>,
  ) => {
    const term = (id: NodeId): Term => new Term(b, id);
    const normalized = term(x).minus(term(mean)).over(term(variance).plus(varianceEpsilon).op('sqrt'));
    return normalized.times(scale === undefined ? 1 : term(scale)).plus(offset === undefined ? 0 : term(offset)).id;
  },
} satisfies Kernels;
