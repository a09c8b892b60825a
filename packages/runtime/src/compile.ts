import * as tf from '@tensorflow/tfjs-core';
import { checkProgram, type CompiledRuntimeName, type Program } from '@rl/compiler';
import { executableOn, holdsType, openTarget, PROGRAM_FORMAT, PROGRAM_VERSION, simplify } from '@rl/compiler/internal';
import { shardedOn, withRemainders } from '@rl/compiler/internal';
import type { Runnable, Target, ValueType } from '@rl/compiler/internal';
import { UsageError, zeros, type NdArray, type TensorDict } from '@rl/tensor';
import { checkChoice, checkOptions, describeArray, entryAt, formatPath, isFrozenFields } from '@rl/tensor/internal';
import { atomically } from './atomically.js';
import { withCompiledGradients } from './eager/gradients.js';
import { onBackend, peek } from './internals.js';
import { assemblerFor, tensorFrom, tensorsOf, toArrays, type AsArrays } from './records.js';
import { currentRuntime, EAGER_BACKENDS, RUNTIMES, type EagerRuntimeName, type Runtime } from './runtimes.js';
import { teamFor } from './shards.js';
import { Signature } from './signature.js';
import { typeOfTensor, type OpCall } from './trace/recorder.js';
import { refuseNesting, traceGraph, type Traced } from './trace/trace.js';
import { Binding } from './variable-store.js';

/** What a compiled function takes in place of the tensors `T`. */
export type Argument<T> = T extends tf.Tensor
  ? NdArray | number
  : T extends object
    ? { readonly [K in keyof T]: Argument<T[K]> } | TensorDict<{ readonly [K in keyof T]: Argument<T[K]> }>
    : T;

/** A tfjs function that takes and returns arrays. There is nothing to dispose but the function itself. */
export interface Compiled<Input, Output> extends Disposable {
  /** Given an earlier result as `into`, it writes there instead of allocating. */
  (input: Argument<Input>, into?: AsArrays<Output>): AsArrays<Output>;
  readonly runtime: Runtime;
  /** The time that has gone into tracing and generating code. */
  readonly compileSeconds: number;
  /** Frees the code and its memory. Variables keep their values. It may be called twice. */
  close(): void;
}

/** The function for one signature. */
interface Specialization {
  readonly signature: Signature;
  /** Runs on the signature's current data. */
  run(into: unknown): unknown;
  /** Runs on the arrays of the last run, where that is quicker. */
  rerun?(): void;
  close(): void;
}

type Body = (input: never) => unknown;

/** Makes what runs a traced function on its variables. */
export type Link = typeof executableOn;

const traceFor = (fn: Body, { assemble, types }: Signature): Traced =>
  traceGraph(types, (tensors) => fn(assemble(tensors) as never));

/** Finds or makes the arrays for a result, and lists their data in `found`. */
function destination(
  into: unknown,
  { outputs: paths, assemble }: Pick<Traced, 'outputs' | 'assemble'>,
  types: readonly ValueType[],
  found: NdArray['data'][],
): unknown {
  const result = into ?? assemble(types.map(({ shape, dtype }) => zeros(shape, dtype)));
  for (let i = 0; i < paths.length; i++) {
    const array = entryAt(result, paths[i]);
    if (!holdsType(array, types[i])) {
      throw new UsageError(`compile: "into" needs ${formatPath(paths[i])} as ${describeArray(types[i])}.`);
    }
    found[i] = array.data;
  }
  return result;
}

function generate(fn: Body, signature: Signature, runtime: CompiledRuntimeName, link: Link): Specialization {
  const target = openTarget(runtime);
  const { graph, variables, ...layout } = traceFor(fn, signature);
  const bindings: Binding[] = [];
  let executable: Runnable | undefined;
  const close = (): void => {
    executable?.close();
    bindings.forEach((binding) => binding.release());
  };
  try {
    for (const variable of variables) bindings.push(Binding.acquire(variable, target));
    const stored = bindings.map(({ storage }) => storage);
    executable = withRemainders(graph, signature.paths, (lowered) => link(target, lowered, stored));
  } catch (error) {
    close();
    throw error;
  }
  const written = variables.map((_, i) => graph.updates.some(({ variable }) => variable === i));
  const types = graph.outputs.map((id) => graph.nodes[id]);
  const data: NdArray['data'][] = [];
  const rerun = (): void => {
    for (let i = 0; i < bindings.length; i++) bindings[i].prepare(written[i]);
    executable.run(signature.data, data);
  };
  const run = (into: unknown): unknown => {
    const result = destination(into, layout, types, data);
    rerun();
    return result;
  };
  return { signature, run, rerun, close };
}

/** Runs the function itself. Like compiled code, it leaves every variable as it was if it fails. */
function interpret(fn: Body, signature: Signature, runtime: EagerRuntimeName): Specialization {
  const call = (into: unknown): unknown => {
    const inputs = signature.types.map((type, i) => tensorFrom(signature.data[i], type, signature.paths[i]));
    const returned = fn(signature.assemble(inputs) as never);
    const results = tensorsOf(returned);
    const data: NdArray['data'][] = [];
    const layout = { outputs: results.map(([path]) => path), assemble: assemblerFor(returned) };
    const result = destination(
      into,
      layout,
      results.map(([, x]) => typeOfTensor(x)),
      data,
    );
    results.forEach(([, tensor], i) => data[i].set(peek(tensor)));
    return result;
  };
  const backend = EAGER_BACKENDS[runtime];
  const run = (into: unknown): unknown =>
    onBackend(backend, tf.findBackend(backend), () => atomically(() => withCompiledGradients(() => call(into))));
  return { signature, run, close() {} };
}

/**
 * Compiles ordinary tfjs code (ops, layers, gradients, assignments to variables) into one call over typed arrays, on
 * the current runtime. `fn` takes and returns a tensor or a nested record of them.
 *
 * `fn` is traced once for each shape of its input. JavaScript values and tensors that it captures are frozen then, so
 * whatever changes between calls must be an input or a `tf.Variable`.
 *
 * @param options.runtime - One that `useRuntime` or `processorRuntime` returned, in place of the current one.
 * @param options.shards - The threads among which the input's first axis is divided, on `native` or `wasm`. The results
 *   are those of one thread, up to the order of sums over that axis. Default 1.
 * @example
 * const norm = compile((x: tf.Tensor) => tf.sqrt(tf.sum(tf.square(x))));
 * norm(ndarray([3, 4])).data[0]; // 5
 */
export function compile<Input = void, Output = void>(
  fn: (input: Input) => Output,
  options: { readonly runtime?: Runtime; readonly shards?: number } = {},
): Compiled<Input, Output> {
  checkOptions('compile', options, ['runtime', 'shards']);
  const { runtime = currentRuntime() } = options;
  checkChoice('compile', 'runtime.name', runtime?.name, RUNTIMES);
  const team = teamFor(options.shards, runtime);
  if (!team) return compileWith(fn, runtime, executableOn);
  const sharded: Link = (target, graph, stored) => shardedOn(target as Target, graph, stored, team);
  return compileWith(fn, runtime, sharded, () => team.close());
}

/** {@link compile}, with another way to run the graph on a compiled runtime. */
export function compileWith<Input, Output>(
  fn: (input: Input) => Output,
  runtime: Runtime,
  link: Link,
  onClose?: () => void,
): Compiled<Input, Output> {
  let specializations: Specialization[] | undefined = [];
  const specialize = (input: unknown): Specialization => {
    const start = performance.now();
    const signature = new Signature(input);
    const made = runtime.compiled
      ? generate(fn, signature, runtime.name as CompiledRuntimeName, link)
      : interpret(fn, signature, runtime.name as EagerRuntimeName);
    specializations!.push(made);
    compiled.compileSeconds += (performance.now() - start) / 1000;
    return made;
  };
  /** The last call, if its records are frozen, as a collector's are. */
  let fixed: { input: unknown; into: unknown; rerun(): void } | undefined;
  const call = (input: unknown, into?: unknown): unknown => {
    if (!specializations) throw new UsageError('This compiled function has been closed; compile it again.');
    refuseNesting();
    if (fixed && fixed.input === input && fixed.into === into) {
      fixed.rerun();
      return into;
    }
    fixed = undefined;
    let index = 0;
    while (index < specializations.length && !specializations[index].signature.matches(input)) index++;
    const { run, rerun } = specializations[index] ?? specialize(input);
    const result = run(into);
    if (rerun && isFrozenFields(into) && isFrozenFields(input)) fixed = { input, into, rerun };
    return result;
  };
  const close = (): void => {
    specializations?.forEach((specialization) => specialization.close());
    specializations = undefined;
    onClose?.();
  };
  const compiled = Object.assign(call, { runtime, compileSeconds: 0, close, [Symbol.dispose]: close });
  return compiled as Compiled<Input, Output>;
}

/**
 * Traces a function from a record to a record into a {@link Program}, with a copy of the present value of each
 * variable that it uses. It works on every runtime.
 *
 * @param example - Gives the input's keys, shapes and dtypes; its values are not used.
 * @param options.variables - Names for the weights. Any other variable goes by its tfjs name.
 */
export function traceProgram<Input extends object>(
  fn: (input: Input) => object,
  example: Argument<Input>,
  options: { readonly variables?: Readonly<Record<string, tf.Variable>> } = {},
): Program {
  checkOptions('traceProgram', options, ['variables']);
  const signature = new Signature(example);
  const { graph, variables, outputs } = traceFor(fn, signature);
  if ([...signature.paths, ...outputs].some((path) => path.length === 0)) {
    throw new UsageError('traceProgram: a program takes and returns records, as in ({ x }) => ({ y: … }).');
  }
  const names = new Map(Object.entries(options.variables ?? {}).map(([name, variable]) => [variable, name]));
  const weights = variables.map((variable) => ({
    name: names.get(variable) ?? variable.name,
    value: toArrays(variable),
  }));
  const program = checkProgram({
    format: PROGRAM_FORMAT,
    version: PROGRAM_VERSION,
    inputs: signature.paths,
    outputs,
    weights,
    graph,
  });
  return { ...program, graph: simplify(graph) };
}

/**
 * Runs a function once on tensors that have shapes but no values, and lists the ops that it calls. Nothing is compiled
 * or computed and no variable changes, so it is a quick way to check shapes. It works on every runtime.
 *
 * @param example - Gives the input's keys, shapes and dtypes; its values are not used.
 */
export function traceShapes<Input>(fn: (input: Input) => void, example: Argument<Input>): OpCall[] {
  const calls: OpCall[] = [];
  const { assemble, types } = new Signature(example);
  traceGraph(types, (tensors) => void fn(assemble(tensors) as Input), calls);
  return calls;
}
