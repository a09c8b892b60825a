import { coarsest, dense, identityOf, loadsOf, restride, sameLayout } from '@rl/compiler/internal';
import type { Access, Buffer, Expression, Step, Store, ValueDType } from '@rl/compiler/internal';
import { UsageError } from '@rl/tensor';
import { sizeOf } from '@rl/tensor/internal';
import { PointWriter } from './expressions.js';
import { BLOCK } from './library.js';
import type { Scope } from './scope.js';
import { indent } from './text.js';

/* The compiler's fused kernels as JavaScript loops. */

type StepOf<Kind> = Step & { readonly kind: Kind };
/** A loop's counter and length. */
type Axis = readonly [counter: string, extent: number];

const COUNTERS = 'ijklmnpqrsuvw';

const axesOf = (extents: readonly number[]): Axis[] =>
  extents.map((extent, axis) => [extent === 1 ? '0' : (COUNTERS[axis] ?? `i${axis}`), extent]);

function loops(axes: readonly Axis[], body: readonly string[]): string[] {
  return axes.reduceRight(
    (inner, [i, extent]) => {
      if (extent === 1) return inner;
      const head = `for (let ${i} = 0; ${i} < ${extent}; ${i}++)`;
      return inner.length === 1 ? [`${head} ${inner[0]}`] : [`${head} {`, ...indent(inner), '}'];
    },
    [...body],
  );
}

/** Loops around statements that may declare names, which then need a block even where nothing repeats. */
function scoped(axes: readonly Axis[], body: readonly string[]): string[] {
  const needsBlock = axes.every(([, extent]) => extent === 1) && /^(const|let) /.test(body[0]);
  return needsBlock ? ['{', ...indent(body), '}'] : loops(axes, body);
}

function element(scope: Scope, { buffer, offset, strides }: Access, dtype: ValueDType, axes: readonly Axis[]): string {
  const terms = axes.flatMap(([i], axis) =>
    i === '0' || strides[axis] === 0 ? [] : [strides[axis] === 1 ? i : `${strides[axis]} * ${i}`],
  );
  const index = [...(offset !== 0 || terms.length === 0 ? [offset] : []), ...terms].join(' + ');
  return `${scope.array(buffer, dtype)}[${index.replaceAll('+ -', '- ')}]`;
}

function map(scope: Scope, extents: readonly number[], stores: readonly Store[]): string[] {
  const values = stores.map(({ value }) => value);
  const accesses = [...stores.map(({ access }) => access), ...loadsOf(values)];
  const merged = coarsest(
    extents,
    accesses.map(({ strides }) => strides),
  );
  const axes = axesOf(merged);
  const at = (access: Access, dtype: ValueDType): string =>
    element(scope, { ...access, strides: restride(access.strides, extents, merged)! }, dtype, axes);
  const point = new PointWriter(scope, at, values);
  const assignments = stores.map(({ access, value }) => `${at(access, value.dtype)} = ${point.stored(value)};`);
  return scoped(axes, [...point.statements, ...assignments]);
}

const temporary = (shape: readonly number[]): Access => {
  const buffer: Buffer = { size: sizeOf(shape), home: { kind: 'temporary' } };
  return { ...dense(shape), buffer };
};

/** The shapes over which a product's operands are indexed, and the sizes of the matrices that they make. */
function matricesOf(step: StepOf<'matmul' | 'convolve'>): Record<'a' | 'b' | 'sizes', readonly number[]> {
  if (step.kind === 'matmul') {
    const [count, m, n] = step.extents;
    return { a: [count, m, step.depth], b: [count, step.depth, n], sizes: [count, m, step.depth, n] };
  }
  const [windows, filters] = [step.extents.slice(0, -1), step.extents.at(-1)!];
  const sizes = [1, sizeOf(windows), sizeOf(step.depths), filters];
  return { a: [...windows, ...step.depths], b: [...step.depths, filters], sizes };
}

/** Some statements, and where they leave their result. */
interface Computed {
  readonly lines: string[];
  readonly access: Access;
}

/** An operand that is not contiguous, such as the windows of a convolution, is copied. */
function contiguous(scope: Scope, access: Access, shape: readonly number[]): Computed {
  if (sameLayout(access, dense(shape), shape)) return { lines: [], access };
  const copy = temporary(shape);
  return {
    lines: map(scope, shape, [{ access: copy, value: { op: 'load', dtype: 'float32', access } }]),
    access: copy,
  };
}

function denseProduct(scope: Scope, step: StepOf<'matmul' | 'convolve'>): Computed {
  const matrices = matricesOf(step);
  const lines: string[] = [];
  const factors = (['a', 'b'] as const).map((side) => {
    const operand = contiguous(scope, step[side], matrices[side]);
    lines.push(...operand.lines);
    return scope.array(operand.access.buffer, 'float32');
  });
  const access = temporary(step.extents);
  const operands = [scope.array(access.buffer, 'float32'), ...factors, ...matrices.sizes];
  return { lines: [...lines, `${scope.helper('matmul')}(${operands.join(', ')});`], access };
}

/** A constant array with the place of each point of some axes. */
function placesArray(scope: Scope, extents: readonly number[], strides: readonly number[], offset: number): string {
  const places = extents.reduce(
    (outer, extent, axis) =>
      outer.flatMap((place) => Array.from({ length: extent }, (_, i) => place + i * strides[axis])),
    [offset],
  );
  return scope.array({ size: places.length, home: { kind: 'constant', data: Int32Array.from(places) } }, 'int32');
}

/** A product with weights, which skips zeros and reads windows where they lie. Its sums are those of `denseProduct`. */
function layerProduct(scope: Scope, step: StepOf<'matmul' | 'convolve'>): Computed {
  const { a: shape, sizes } = matricesOf(step);
  const [, , k, n] = sizes;
  const hasRuns = step.a.strides.at(-1) === 1;
  const { lines, access: a } = hasRuns ? { lines: [], access: step.a } : contiguous(scope, step.a, shape);
  const rowAxes = step.extents.slice(0, -1);
  const rows = placesArray(scope, rowAxes, a.strides, a.offset);
  const runs = placesArray(scope, shape.slice(rowAxes.length, -1), a.strides.slice(rowAxes.length), 0);
  const [input, weights] = [a, step.b].map(({ buffer }) => scope.array(buffer, 'float32'));
  const layer = scope.layer([input, rows, runs, weights, k, n]);
  const access = temporary([...rowAxes, Math.ceil(n / BLOCK) * BLOCK]);
  const call = `${scope.helper('applyLayer')}(${scope.array(access.buffer, 'float32')}, ${layer});`;
  return { lines: [...lines, call], access };
}

function matmul(scope: Scope, step: StepOf<'matmul' | 'convolve'>): string[] {
  const { extents, stores, b } = step;
  const { b: shape, sizes } = matricesOf(step);
  const isLayer = sizes[0] === 1 && sameLayout(b, dense(shape), shape) && scope.maySkipZeros(b.buffer);
  const { lines, access: product } = (isLayer ? layerProduct : denseProduct)(scope, step);

  const rewritten = new Map<Expression, Expression>();
  const loading = (node: Expression): Expression => {
    if (!rewritten.has(node)) {
      if (node.op === 'product') rewritten.set(node, { op: 'load', dtype: 'float32', access: product });
      else rewritten.set(node, 'inputs' in node ? { ...node, inputs: node.inputs.map(loading) } : node);
    }
    return rewritten.get(node)!;
  };
  const epilogue = stores.map(({ access, value }) => ({ access, value: loading(value) }));
  return [...lines, ...map(scope, extents, epilogue)];
}

/** Floats are summed and multiplied in float64, and rounded once. */
function reduce(scope: Scope, { extents, kept, reducer, factors, target }: StepOf<'reduce'>): string[] {
  const { dtype } = factors[0];
  const axes = axesOf(extents);
  const point = new PointWriter(scope, (access, type) => element(scope, access, type, axes), factors);
  const value = factors.map((factor) => point.operand(factor)).join(' * ');
  const isFloat = dtype === 'float32';
  const step = {
    add: isFloat ? `total += ${value};` : `total = (total + ${value}) | 0;`,
    multiply: isFloat ? `total *= ${value};` : `total = Math.imul(total, ${value});`,
    minimum: `total = Math.min(total, ${value});`,
    maximum: `total = Math.max(total, ${value});`,
  }[reducer];
  const outer = axes.slice(0, kept);
  return scoped(outer, [
    `let total = ${identityOf(reducer, dtype)};`,
    ...loops(axes.slice(kept), [...point.statements, step]),
    `${element(scope, target, dtype, outer)} = total;`,
  ]);
}

function indexed(scope: Scope, kernel: StepOf<'gather' | 'scatterAdd'>): string[] {
  const { kind, extents, limit, dtype, source, indices, target } = kernel;
  const axes = axesOf(extents);
  const [inOrder, picked] = [axes, axes.with(2, ['index', limit])];
  const isInside = `index >= 0 && index < ${limit}`;
  const at = (access: Access, where: readonly Axis[]): string => element(scope, access, dtype, where);
  const statement =
    kind === 'gather'
      ? `${at(target, inOrder)} = ${isInside} ? ${at(source, picked)} : ${dtype === 'float32' ? NaN : 0};`
      : `if (${isInside}) ${at(target, picked)} += ${at(source, inOrder)};`;
  return [
    ...(kind === 'gather' ? [] : [`${scope.array(target.buffer, dtype)}.fill(0);`]),
    ...scoped(axes.slice(0, 3), [
      `const index = ${element(scope, indices, 'int32', [axes[0], axes[2]])};`,
      ...loops(axes.slice(3), [statement]),
    ]),
  ];
}

/** The statements that run one step of a schedule. */
export function writeStep(scope: Scope, step: Step): string[] {
  switch (step.kind) {
    case 'map':
      return map(scope, step.extents, step.stores);
    case 'matmul':
    case 'convolve':
      return matmul(scope, step);
    case 'reduce':
      return reduce(scope, step);
    case 'gather':
    case 'scatterAdd':
      return indexed(scope, step);
    default:
      throw new UsageError(`exportJs: the op "${step.kind}" cannot be written as JavaScript.`);
  }
}
