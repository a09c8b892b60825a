import type { InstructionSet } from './emit.js';

/* Single instructions are written as assembly, since parsing the intrinsics' headers takes 0.4 s for each program. */

const SELECTING_MIN_MAX = `
INLINE vf MIN(vf a,vf b){vi less=b<a;return SELECT(less,b,a);}
INLINE vf MAX(vf a,vf b){vi more=a<b;return SELECT(more,b,a);}`;

/** Bits 15 and 6 of MXCSR: flush results to zero, and take denormal operands as zero. */
const X86_MODE = `
INLINE void restore(wide mode){unsigned word=mode;__asm__ volatile("ldmxcsr %0"::"m"(word):"memory");}
INLINE wide flush(void){unsigned word;__asm__ volatile("stmxcsr %0":"=m"(word));restore(word|0x8040);return word;}`;

const X86_WITH_FMA = `
#ifdef __clang__
#define ANY "v"
#else
#define ANY "vm"
#endif
INLINE vf FMA(vf a,vf b,vf c){__asm__("vfmadd231ps %2,%1,%0":"+v"(c):"v"(a),ANY(b));return c;}
INLINE vf SQRT(vf a){vf r;__asm__("vsqrtps %1,%0":"=v"(r):"v"(a));return r;}
INLINE vf MIN(vf a,vf b){vf r;__asm__("vminps %2,%1,%0":"=v"(r):"v"(b),"v"(a));return r;}
INLINE vf MAX(vf a,vf b){vf r;__asm__("vmaxps %2,%1,%0":"=v"(r):"v"(b),"v"(a));return r;}${X86_MODE}`;

const SSE2 = `
INLINE vf FMA(vf a,vf b,vf c){return a*b+c;}
INLINE vf SQRT(vf a){return __builtin_ia32_sqrtps(a);}${SELECTING_MIN_MAX}${X86_MODE}`;

/** Bit 24 of FPCR flushes denormals. */
const NEON = `
INLINE vf FMA(vf a,vf b,vf c){__asm__("fmla %0.4s,%1.4s,%2.4s":"+w"(c):"w"(a),"w"(b));return c;}
INLINE vf SQRT(vf a){vf r;__asm__("fsqrt %0.4s,%1.4s":"=w"(r):"w"(a));return r;}${SELECTING_MIN_MAX}
INLINE void restore(wide mode){__asm__ volatile("msr fpcr,%0"::"r"(mode):"memory");}
INLINE wide flush(void){wide mode;__asm__ volatile("mrs %0,fpcr":"=r"(mode));restore(mode|1<<24);return mode;}`;

function instructionSet(name: string, lanes: number, rows: number, vectors: number, prelude: string): InstructionSet {
  return {
    name,
    prelude,
    machine: { lanes, tile: { rows, vectors }, unroll: 2, prefetches: true, flushesDenormals: true },
  };
}

/** Best first, each with the macros that a compiler defines when it may use it. */
export const INSTRUCTION_SETS: readonly (InstructionSet & { readonly macros: readonly string[] })[] = [
  { ...instructionSet('AVX-512', 16, 6, 4, X86_WITH_FMA), macros: ['__x86_64__', '__AVX512F__', '__AVX512DQ__'] },
  { ...instructionSet('AVX2', 8, 6, 2, X86_WITH_FMA), macros: ['__x86_64__', '__AVX2__', '__FMA__'] },
  { ...instructionSet('SSE2', 4, 4, 2, SSE2), macros: ['__x86_64__'] },
  { ...instructionSet('NEON', 4, 6, 4, NEON), macros: ['__aarch64__'] },
];
