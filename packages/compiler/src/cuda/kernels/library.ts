import { evaluator, literal, toMemory } from '../../loops/elementwise.js';
import { constantIndex, type Machine, type Primitive, type Shift, type Source, type Value } from '../../loops/form.js';
import { LoopWriter } from '../../loops/writer.js';
import type { PointOp, ValueDType } from '../../graph/graph.js';
import type { Expression } from '../../schedule/kernel.js';

/*
 * The element-wise ops as device functions on untyped words. They are printed from the recipes that the processors run,
 * in correctly rounded instructions only, so a GPU's exp or random draw has the bits of a processor's.
 */

const SCALAR: Machine = { lanes: 1, tile: { rows: 1, vectors: 1 }, flushesDenormals: true };

/** What every translation unit starts with. It includes no header, so NVRTC needs none. */
const PRELUDE = `typedef unsigned word;
#define DEVICE static __device__ __forceinline__
#define F(x) __uint_as_float(x)
#define W(x) __float_as_uint(x)
extern __shared__ float4 shared[];
#ifdef BASES
template<int N> struct Table{word*const*bases;unsigned long long packed[N];
__device__ __forceinline__ word*operator[](unsigned i)const{return bases[blockIdx.y*BASES+(packed[i]>>40)]+(packed[i]<<24>>24);}};
template<int N> struct Pointers{Table<N> at;};
#else
template<int N> struct Pointers{word*at[N];};
#endif`;

const rounded =
  (intrinsic: string) =>
  (...operands: string[]): string =>
    `W(${intrinsic}(${operands.map((x) => `F(${x})`).join()}))`;
const compared = (as: string, op: string) => (a: string, b: string) => `${as}(${a})${op}${as}(${b})?~0u:0u`;
const infix = (op: string) => (a: string, b: string) => a + op + b;

const PRIMITIVES: Record<Primitive, (...operands: string[]) => string> = {
  add: rounded('__fadd_rn'),
  subtract: rounded('__fsub_rn'),
  multiply: rounded('__fmul_rn'),
  divide: rounded('__fdiv_rn'),
  fma: rounded('__fmaf_rn'),
  sqrt: rounded('__fsqrt_rn'),
  min: (a, b) => `F(${b})<F(${a})?${b}:${a}`,
  max: (a, b) => `F(${b})>F(${a})?${b}:${a}`,
  equal: compared('F', '=='),
  less: compared('F', '<'),
  lessEqual: compared('F', '<='),
  intAdd: infix('+'),
  intSubtract: infix('-'),
  intMultiply: infix('*'),
  intDivide: (a, b) => `int(${a})/int(${b})`,
  intEqual: compared('int', '=='),
  intLess: compared('int', '<'),
  and: infix('&'),
  or: infix('|'),
  xor: infix('^'),
  select: (mask, a, b) => `${mask}?${a}:${b}`,
  toFloat: (a) => `W(float(int(${a})))`,
  toInt: (a) => `int(F(${a}))`,
  copy: (a) => a,
};

const SHIFTS: Record<Shift, (x: string, bits: number) => string> = {
  shiftLeft: (x, bits) => `${x}<<${bits}`,
  shiftRight: (x, bits) => `${x}>>${bits}`,
  shiftRightSigned: (x, bits) => `int(${x})>>${bits}`,
};

function print(source: Source): string {
  if (source.op === 'constant') return `${source.bits[0] >>> 0}u`;
  if (source.op === 'load') return `x${source.from.pointer}`;
  const operands = source.inputs.map((value) => `v${value}`);
  if (source.op === 'shuffle') return operands[source.picks[0]];
  return 'bits' in source ? SHIFTS[source.op](operands[0], source.bits) : PRIMITIVES[source.op](...operands);
}

/** What each value of some straight-line code is, in order, and which of them is its result. */
function definitions(write: (w: LoopWriter) => Value): { values: Map<Value, string>; result: Value } {
  const w = new LoopWriter(SCALAR);
  const result = write(w);
  const defined = w.finish(0).body.flatMap((line) => (line.kind === 'define' ? [line] : []));
  return { values: new Map(defined.map(({ value, source }) => [value, print(source)])), result };
}

/** A number as the word that holds it in memory. */
export function wordOf(value: number, dtype: ValueDType): string {
  const { values, result } = definitions((w) => literal(w, value, dtype === 'bool' ? 'int32' : dtype));
  return values.get(result)!;
}

function pointFunction(name: string, op: PointOp, dtype: ValueDType, operands: readonly ValueDType[]): string {
  const inputs = operands.map((operand): Expression => ({ op: 'product', dtype: operand }));
  const { values, result } = definitions((w) => {
    const parameter = (leaf: Expression): Value =>
      w.load({ pointer: inputs.indexOf(leaf), index: constantIndex(0), stride: 0, count: 1 });
    return toMemory(w, evaluator(w, parameter)({ op, dtype, inputs }), dtype);
  });
  const lines = [...values].map(([value, text]) => `word v${value}=${text};`);
  return `DEVICE word ${name}(${operands.map((_, i) => `word x${i}`).join()}){${lines.join('')}return v${result};}`;
}

/** The definitions of one translation unit, each once. It holds only numbers and templates: no text of a user's. */
export class Library {
  private readonly definitions = new Set([PRELUDE]);
  private readonly names = new Map<string, string>();

  /** Adds a definition that has its own name. */
  include(definition: string): void {
    this.definitions.add(definition);
  }

  /** The name of the function that `define` writes. Those with one key are written once. */
  named(prefix: string, key: string, define: (name: string) => string): string {
    if (!this.names.has(key)) {
      this.names.set(key, `${prefix}${this.names.size}`);
      this.include(define(this.names.get(key)!));
    }
    return this.names.get(key)!;
  }

  /** The function for an op with a result of `dtype`. A bool is 0 or 1. */
  operation(op: PointOp, dtype: ValueDType, operands: readonly ValueDType[]): string {
    return this.named(`${op}_`, `${op} ${dtype} ${operands}`, (name) => pointFunction(name, op, dtype, operands));
  }

  get source(): string {
    return `${[...this.definitions].join('\n')}\n`;
  }
}
