import type { LoopKernel, LoopModule, Machine } from '../loops/form.js';
import { BodyEmitter, list, type Caller } from './body.js';
import { dialect } from './dialect.js';
import { POOL_TYPES } from './pool.js';
import { divisible, type Definition } from './units.js';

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

/** A kernel's function. One with tasks is called through a `job`, which runs one thread's part of them. */
function defineKernel(kernel: LoopKernel, number: number, machine: Machine, call: Caller): Definition {
  const { pointers, tasks, threads, scratch } = kernel;
  const parameters = list(pointers, (p) => `char*p${p}`);
  const body = `{\n${new BodyEmitter(machine, (pointer) => `p${pointer}`, call).block(kernel.body)}\n}`;
  if (tasks === 0) {
    const head = `ROUTINE k${number}(${parameters})`;
    return { declaration: `${head};`, text: head + body };
  }
  const head = `ROUTINE job${number}(float**p,wide part)`;
  const own = list(pointers, (p) => `(char*)(p[${p}]${p === pointers - 1 ? `+part*${scratch}` : ''})`);
  const range = `part*${tasks}/${threads},(part+1)*${tasks}/${threads}`;
  return {
    declaration: `${head};`,
    text: `ROUTINE k${number}(${parameters},wide start,wide end)${body}
${head}{wide mode=flush();k${number}(${own},${range});restore(mode);LEAVE}`,
  };
}

/** MinGW's default C library has no timespec_get. */
const CLOCK = `#ifdef _WIN32
int QueryPerformanceCounter(wide*),QueryPerformanceFrequency(wide*);
static wide now(void){wide t,f;QueryPerformanceCounter(&t);QueryPerformanceFrequency(&f);return t/f*1000000000LL+t%f*1000000000LL/f;}
#else
#include <time.h>
static wide now(void){struct timespec t;timespec_get(&t,TIME_UTC);return t.tv_sec*1000000000LL+t.tv_nsec;}
#endif`;

const TALLY: Definition = { declaration: '', text: 'double*tally;char counting;' };

/** Two branches of a fork may finish the same kernel at once. */
const COUNT = `extern __attribute__((visibility("hidden"))) double*tally;
extern __attribute__((visibility("hidden"))) char counting;
static void count(int k,wide time){
while(__atomic_test_and_set(&counting,__ATOMIC_ACQUIRE));
tally[2*k]++;tally[2*k+1]+=time;
__atomic_clear(&counting,__ATOMIC_RELEASE);}`;

/**
 * Source that exports one function, which takes the table of pointers. After the entry's own, the table has
 * the pool of threads, and for `timed` code the tally of a `KernelClock`. Untimed code includes no header.
 */
export function emitC(module: LoopModule, { machine, prelude }: InstructionSet, timed = false): string {
  const { kernels, entry } = module;
  const pool = `((pool)table[${entry.pointers}])`;
  const call: Caller = (k, pointers) => {
    const shared = `LEAVE(*${pool})(${pool},job${k},(float**)(char*[]){${pointers}},${kernels[k].threads});`;
    const run = kernels[k].tasks > 0 ? shared : `k${k}(${pointers});`;
    return timed ? `{LEAVE wide t=now();${run}LEAVE count(${k},now()-t);}` : run;
  };
  const root = (pointer: number): string => (pointer === 0 ? 'arena' : `table[${pointer}]`);
  const main = `#ifdef _WIN32
__declspec(dllexport)
#endif
void ${ENTRY_NAME}(char**table){
char*arena=table[0];${timed ? `tally=(double*)table[${entry.pointers + 1}];` : ''}
wide mode=flush();
${new BodyEmitter(machine, root, call).block(entry.body)}
restore(mode);LEAVE
}`;
  const definitions = kernels.map((kernel, number) => defineKernel(kernel, number, machine, call));
  return `${dialect(machine.lanes, prelude)}
${POOL_TYPES}${timed ? `\n${CLOCK}\n${COUNT}` : ''}
${divisible([...definitions, ...(timed ? [TALLY] : []), { declaration: '', text: main }])}
`;
}
