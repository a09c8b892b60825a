import { copiesOn, sameGraph } from '@rl/compiler/internal';
import type { Copies, Device, Graph, Stored, Target } from '@rl/compiler/internal';
import { UsageError, type TypedArray } from '@rl/tensor';
import { compileWith, type Argument, type Compiled, type Link } from './compile.js';
import type { AsArrays } from './records.js';
import { currentRuntime } from './runtimes.js';
import { refuseNesting } from './trace/trace.js';

/** A compiled function whose calls wait for those of the other functions of its {@link CallBatch}. */
export interface Batched<Input, Output> extends Pick<Compiled<Input, Output>, keyof Compiled<Input, Output>> {
  /** The input and the variables are read when the batch runs. A guard that fails rejects this call and no other. */
  (input: Argument<Input>, into?: AsArrays<Output>): Promise<AsArrays<Output>>;
}

/** Functions whose calls run together, as soon as each one that is open has a call waiting. */
export interface CallBatch {
  /** As `compile`, on the current runtime. Close the function after its last call, or the others will wait for it. */
  compile<Input = void, Output = void>(fn: (input: Input) => Output): Batched<Input, Output>;
  /** Runs the calls that are waiting, without the rest. */
  flush(): void;
}

/** One function's use of a graph. */
interface Copy {
  readonly variables: readonly Stored[];
  readonly owner: { compileSeconds: number };
}

/** A call that has been asked for. */
interface Waiting {
  /** Traces the function if need be and readies its variables. Returns the arrays that will hold the result. */
  start(): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

interface Started {
  readonly copy: Copy;
  readonly inputs: readonly ArrayLike<number>[];
  readonly outputs: readonly TypedArray[];
  readonly waiting: Waiting;
}

/** The functions that have one graph. Their code is kept for as long as the same ones run together. */
class Group {
  readonly started: Started[] = [];
  private members: readonly Copy[] = [];
  private compiled?: Copies;

  constructor(
    readonly target: Target | Device,
    readonly graph: Graph,
  ) {}

  /** Runs the started calls, and rejects those that fail. */
  run(): void {
    const calls = this.started.splice(0);
    if (calls.length === 0) return;
    try {
      const compiled = this.compiledFor(calls.map(({ copy }) => copy));
      calls.forEach(({ inputs }, i) => compiled.copies[i].send(inputs));
      compiled.runAll();
      calls.forEach(({ outputs, waiting }, i) => {
        try {
          compiled.copies[i].receive(outputs);
        } catch (error) {
          waiting.reject(error);
        }
      });
    } catch (error) {
      for (const { waiting } of calls) waiting.reject(error);
    }
  }

  /** Frees the code, which is bound to its members' variables. */
  release(): void {
    this.compiled?.close();
    this.compiled = undefined;
  }

  private compiledFor(members: readonly Copy[]): Copies {
    const isSame = members.length === this.members.length && members.every((copy, i) => copy === this.members[i]);
    if (this.compiled && isSame) return this.compiled;
    this.release();
    const start = performance.now();
    const variables = members.map((copy) => copy.variables);
    this.compiled = copiesOn(this.target, this.graph, variables);
    this.members = members;
    for (const { owner } of members) owner.compileSeconds += (performance.now() - start) / 1000;
    return this.compiled;
  }
}

/**
 * Joins the calls of several functions, such as the updates of several seeds. Those that compute the same thing, each on
 * its own variables, run side by side: on `cuda` in the launches that one would take, and on `native` each on one of
 * the threads. Each gives the bits that it would give alone.
 *
 * @example
 * const batch = callBatch();
 * const steps = counters.map((x) => batch.compile(() => void x.assign(tf.add(x, 1))));
 * await Promise.all(steps.map((step) => step()));
 */
export function callBatch(): CallBatch {
  const open = new Set<{ waiting?: Waiting }>();
  const groups: Group[] = [];

  const flush = (): void => {
    const results = new Map<Waiting, unknown>();
    for (const member of open) {
      const { waiting } = member;
      try {
        if (waiting) results.set(waiting, waiting.start());
      } catch (error) {
        waiting!.reject(error);
      }
      member.waiting = undefined;
    }
    for (const group of groups) group.run();
    // A call that has been rejected stays so.
    for (const [waiting, result] of results) waiting.resolve(result);
  };
  const flushIfAllWait = (): void => {
    for (const { waiting } of open) if (!waiting) return;
    flush();
  };

  const compile = <Input, Output>(fn: (input: Input) => Output): Batched<Input, Output> => {
    const member: { waiting?: Waiting } = {};
    const link: Link = (target, graph, variables) => {
      let group = groups.find((known) => known.target === target && sameGraph(known.graph, graph));
      if (!group) groups.push((group = new Group(target, graph)));
      const copy = { variables, owner: batched };
      return {
        run: (inputs, outputs) => group.started.push({ inputs, outputs, copy, waiting: member.waiting! }),
        close: () => group.release(),
      };
    };
    const compiled = compileWith(fn, currentRuntime(), link);
    const call = async (input: Argument<Input>, into?: AsArrays<Output>): Promise<unknown> => {
      if (!open.has(member)) throw new UsageError('This compiled function has been closed; compile it again.');
      if (member.waiting) throw new UsageError('A function of a batch has one call at a time. Await the last one.');
      refuseNesting();
      const start = (): unknown => {
        const before = compiled.compileSeconds;
        const result = compiled(input, into);
        batched.compileSeconds += compiled.compileSeconds - before;
        return result;
      };
      return new Promise((resolve, reject) => {
        member.waiting = { start, resolve, reject };
        flushIfAllWait();
      });
    };
    const close = (): void => {
      if (!open.delete(member)) return;
      member.waiting?.reject(new UsageError('This compiled function was closed while its call was waiting.'));
      compiled.close();
      flushIfAllWait();
    };
    const batched = Object.assign(call, {
      runtime: compiled.runtime,
      compileSeconds: 0,
      close,
      [Symbol.dispose]: close,
    });
    open.add(member);
    return batched as Batched<Input, Output>;
  };
  return { compile, flush };
}
