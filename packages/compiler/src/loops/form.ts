/*
 * The loop form: what every emitter translates. A value is a vector of untyped 32-bit lanes, and a scalar is a vector
 * of which one lane matters. Every element therefore goes through the same instructions wherever it lies in its array.
 */

/** What the loop form needs to know about a target. */
export interface Machine {
  /** Lanes in a vector: a power of two, at most 16. */
  readonly lanes: number;
  /** The block of a matrix product that fits in the registers. */
  readonly tile: { readonly rows: number; readonly vectors: number };
  /** The steps along k in one turn of a matrix product's inner loop. Default 1. */
  readonly unroll?: number;
  /** Whether it has an instruction to fetch memory ahead of its use. Default false. */
  readonly prefetches?: boolean;
  /** The threads that a program may use. Default 1. */
  readonly threads?: number;
  /** Whether the hardware treats denormal floats as zero while a program runs. */
  readonly flushesDenormals: boolean;
}

/** Names a vector in a function. */
export type Value = number;

/** An offset in elements: `constant + Σ counter·factor`, with outer counters first. */
export interface Index {
  readonly constant: number;
  readonly terms: readonly (readonly [counter: number, factor: number])[];
}

export interface Address {
  /** The number of one of the function's pointers. */
  readonly pointer: number;
  readonly index: Index;
}

/**
 * The first `count` lanes lie `stride` elements apart. A load may leave anything in the other lanes, and with a
 * stride of 1 it may read a whole vector.
 */
export interface Lanes extends Address {
  readonly stride: number;
  readonly count: number;
  /** For a load: the elements are unsigned bytes, which the index counts too. Each is widened to its lane. */
  readonly bytes?: true;
}

/**
 * Comparisons give all ones or all zeros. `min` and `max` give their first operand if either is NaN. `fma` is
 * a·b + c, rounded once where the machine can. `toInt` truncates, and `intDivide` too; neither is ever given operands
 * without a result. `select` takes bits from its second operand where the first has ones, and else from its third.
 */
export type Primitive =
  | ('add' | 'subtract' | 'multiply' | 'divide' | 'fma' | 'sqrt' | 'min' | 'max' | 'equal' | 'less' | 'lessEqual')
  | ('intAdd' | 'intSubtract' | 'intMultiply' | 'intDivide' | 'intEqual' | 'intLess')
  | ('and' | 'or' | 'xor' | 'select' | 'toFloat' | 'toInt' | 'copy');

export type Shift = 'shiftLeft' | 'shiftRight' | 'shiftRightSigned';

export type Source =
  /** One bit pattern for all lanes, or one for each. */
  | { readonly op: 'constant'; readonly bits: readonly number[] }
  | { readonly op: 'load'; readonly from: Lanes }
  | { readonly op: Primitive; readonly inputs: readonly Value[] }
  | { readonly op: Shift; readonly inputs: readonly Value[]; readonly bits: number }
  /** Picks each lane from the two operands laid end to end. */
  | { readonly op: 'shuffle'; readonly inputs: readonly Value[]; readonly picks: readonly number[] };

export type Statement =
  | { readonly kind: 'define' | 'assign'; readonly value: Value; readonly source: Source }
  | { readonly kind: 'store'; readonly to: Lanes; readonly value: Value }
  /** A hint that this will be read soon. The address may lie outside any buffer. */
  | { readonly kind: 'prefetch'; readonly from: Address }
  /** Runs at least once. */
  | { readonly kind: 'repeat'; readonly counter: number; readonly times: number; readonly body: Block }
  /** Reads an integer into a counter. Runs `body` if it lies in [0, limit), and else `otherwise`. */
  | {
      readonly kind: 'lookup';
      readonly counter: number;
      readonly from: Address;
      readonly limit: number;
      readonly body: Block;
      readonly otherwise: Block;
    }
  /** Runs `body` if any of the `count` tasks from `first` on is this thread's. A thread has one run of the tasks. */
  | { readonly kind: 'claim'; readonly first: Index; readonly count: number; readonly body: Block }
  | { readonly kind: 'call'; readonly kernel: number; readonly pointers: readonly Address[] };

export type Block = readonly Statement[];

export interface LoopFunction {
  readonly pointers: number;
  /** How many values and counters the body names. */
  readonly values: number;
  readonly counters: number;
  readonly body: Block;
}

export interface LoopKernel extends LoopFunction {
  /** For profiles. It never reaches the generated code. A kernel that only calls others has none. */
  readonly name?: string;
  readonly flops: number;
  /** If above 0, each of its `threads` runs the function, and its claims divide this many tasks among them. */
  readonly tasks: number;
  readonly threads: number;
  /** If above 0, the last pointer is to scratch memory, of which each thread has this many elements. */
  readonly scratch: number;
}

/** `entry` gets its pointers from a table: the arena, then each variable. */
export interface LoopModule {
  readonly kernels: readonly LoopKernel[];
  readonly entry: LoopFunction;
  /** The size of the pool that runs the kernels that have tasks. */
  readonly threads: number;
}

export function constantIndex(constant: number): Index {
  return { constant, terms: [] };
}

/** `start + Σ indices[k]·factors[k]`, for indices that share no counter. */
export function combine(start: number, indices: readonly Index[], factors: readonly number[]): Index {
  const terms: [number, number][] = [];
  let constant = start;
  for (let k = 0; k < indices.length; k++) {
    constant += indices[k].constant * factors[k];
    if (factors[k] !== 0) for (const term of indices[k].terms) terms.push([term[0], term[1] * factors[k]]);
  }
  return { constant, terms: terms.length > 1 ? terms.sort((a, b) => a[0] - b[0]) : terms };
}

export function shifted(index: Index, by: number): Index {
  return { ...index, constant: index.constant + by };
}
