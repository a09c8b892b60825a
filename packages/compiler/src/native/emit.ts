import type {
  Address,
  Block,
  Lanes,
  LoopFunction,
  LoopModule,
  Machine,
  Primitive,
  Shift,
  Source,
} from '../loops/form.js';

/*
 * The loop form as C with the vector extensions of GCC and Clang. The source holds only numbers and these templates:
 * no key, name or other text of a user's reaches it.
 */

/** An instruction set: its vectors, and the few operations that the extensions cannot spell. */
export interface InstructionSet {
  readonly name: string;
  readonly machine: Machine;
  /** Defines FMA, SQRT, MIN and MAX on the type `vf`, and `flush` and `restore` for the denormal mode. */
  readonly prelude: string;
}

export const ENTRY_NAME = 'rl_run';

const unsigned = (op: string) => (a: string, b: string) => `(vf)((vu)${a}${op}(vu)${b})`;
const signed = (op: string) => (a: string, b: string) => `(vf)((vi)${a}${op}(vi)${b})`;

const PRIMITIVES: Record<Primitive, (a: string, b: string, c: string) => string> = {
  add: (a, b) => `${a}+${b}`,
  subtract: (a, b) => `${a}-${b}`,
  multiply: (a, b) => `${a}*${b}`,
  divide: (a, b) => `${a}/${b}`,
  fma: (a, b, c) => `FMA(${a},${b},${c})`,
  sqrt: (a) => `SQRT(${a})`,
  min: (a, b) => `MIN(${a},${b})`,
  max: (a, b) => `MAX(${a},${b})`,
  equal: (a, b) => `(vf)(${a}==${b})`,
  less: (a, b) => `(vf)(${a}<${b})`,
  lessEqual: (a, b) => `(vf)(${a}<=${b})`,
  intAdd: unsigned('+'),
  intSubtract: unsigned('-'),
  intMultiply: unsigned('*'),
  intDivide: signed('/'),
  intEqual: signed('=='),
  intLess: signed('<'),
  and: unsigned('&'),
  or: unsigned('|'),
  xor: unsigned('^'),
  select: (mask, a, b) => `SELECT(${mask},${a},${b})`,
  toFloat: (a) => `__builtin_convertvector((vi)${a},vf)`,
  toInt: (a) => `(vf)__builtin_convertvector(${a},vi)`,
  copy: (a) => a,
};

const SHIFTS: Record<Shift, (x: string, bits: number) => string> = {
  shiftLeft: (x, bits) => `(vf)((vu)${x}<<${bits})`,
  shiftRight: (x, bits) => `(vf)((vu)${x}>>${bits})`,
  shiftRightSigned: (x, bits) => `(vf)((vi)${x}>>${bits})`,
};

const list = (length: number, entry: (i: number) => string): string =>
  Array.from({ length }, (_, i) => entry(i)).join(',');

function address({ pointer, index }: Address): string {
  const terms = index.terms.map(([counter, factor]) => `i${counter}*${factor}+`).join('');
  return `(p${pointer}+(${terms}${index.constant}))`;
}

function load(from: Lanes): string {
  const at = address(from);
  if (from.stride === 0) return `SPLAT(vf,*${at})`;
  return from.stride === 1 ? `*(memory*)${at}` : `(vf){${list(from.count, (lane) => `${at}[${lane * from.stride}]`)}}`;
}

function store(to: Lanes, value: string, lanes: number): string {
  const at = address(to);
  if (to.stride === 1 && to.count === lanes) return `*(memory*)${at}=${value};`;
  if (to.stride === 1 && to.count > 1) return `{vf part=${value};__builtin_memcpy(${at},&part,${4 * to.count});}`;
  return `${list(to.count, (lane) => `${at}[${lane * to.stride}]=${value}[${lane}]`)};`;
}

function expression(source: Source): string {
  if (source.op === 'load') return load(source.from);
  if (source.op === 'constant') {
    const words = source.bits.map((bits) => `${bits >>> 0}u`);
    return words.length === 1 ? `(vf)SPLAT(vu,${words[0]})` : `(vf)(vu){${words.join(',')}}`;
  }
  const [a, b, c] = source.inputs.map((value) => `v${value}`);
  if (source.op === 'shuffle') return `SHUFFLE(${a},${b},${source.picks.join(',')})`;
  return 'bits' in source ? SHIFTS[source.op](a, source.bits) : PRIMITIVES[source.op](a, b, c);
}

function block(statements: Block, lanes: number): string {
  const lines = statements.map((statement) => {
    switch (statement.kind) {
      case 'define':
        return `vf v${statement.value}=${expression(statement.source)};`;
      case 'assign':
        return `v${statement.value}=${expression(statement.source)};`;
      case 'store':
        return store(statement.to, `v${statement.value}`, lanes);
      case 'repeat': {
        const i = `i${statement.counter}`;
        return `ROLLED for(wide ${i}=0;${i}<${statement.times};${i}++)${block(statement.body, lanes)}`;
      }
      case 'lookup': {
        const { counter, from, limit, body, otherwise } = statement;
        const test = `wide i${counter}=*(integer*)${address(from)};if(i${counter}>=0&&i${counter}<${limit})`;
        return `{${test}${block(body, lanes)}else${block(otherwise, lanes)}}`;
      }
      case 'call':
        return `k${statement.kernel}(${statement.pointers.map(address).join(',')});`;
    }
  });
  return `{\n${lines.join('\n')}\n}`;
}

/** A translation unit that includes no header and exports one function, which takes the table of pointers. */
export function emitC({ kernels, entry }: LoopModule, { machine: { lanes }, prelude }: InstructionSet): string {
  const vector = `vector_size(${4 * lanes})`;
  const define = ({ pointers, body }: LoopFunction, number: number): string =>
    `static __attribute__((noinline)) void k${number}(${list(pointers, (p) => `float*p${p}`)})${block(body, lanes)}`;
  return `typedef float vf __attribute__((${vector}));
typedef int vi __attribute__((${vector}));
typedef unsigned vu __attribute__((${vector}));
typedef float memory __attribute__((${vector},aligned(4),may_alias));
typedef int integer __attribute__((may_alias));
typedef long long wide;
#define INLINE static inline __attribute__((always_inline))
#define SPLAT(type,x) ((type){${list(lanes, () => 'x')}})
#define SELECT(mask,a,b) ((vf)(((vu)mask&(vu)a)|(~(vu)mask&(vu)b)))
#ifdef __clang__
#define SHUFFLE(a,b,...) __builtin_shufflevector(a,b,__VA_ARGS__)
#define ROLLED _Pragma("nounroll")
#else
#define SHUFFLE(a,b,...) __builtin_shuffle(a,b,(vi){__VA_ARGS__})
#define ROLLED _Pragma("GCC unroll 1")
#endif
${prelude}
${kernels.map(define).join('\n')}
#ifdef _WIN32
__declspec(dllexport)
#endif
void ${ENTRY_NAME}(float**table){
wide mode=flush();
${block(entry.body, lanes).replace(/\(p(\d+)\+/g, '(table[$1]+')}
restore(mode);
}
`;
}
