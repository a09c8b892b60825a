import * as tf from '@tensorflow/tfjs-core';
import { UsageError } from '@rl/tensor';
import MathBackendCPU from '#tfjs';

/* Every use of TensorFlow.js's internals is in this file. They are those of one release. */

const SUPPORTED_VERSION = '4.22.0';
/** Ends the name of an op's scope. */
const OP_SUFFIX = '__op';

/** Names a tensor's data within a backend. */
export type DataId = object;

interface TapeEntry {
  readonly id: number;
  inputs: Record<string, tf.Tensor>;
  readonly outputs: tf.Tensor[];
  readonly saved: tf.Tensor[];
  readonly gradient: (dys: (tf.Tensor | null)[]) => object;
}

/** What a kernel is run with. */
export interface KernelCall {
  readonly name: string;
  readonly inputs: Record<string, tf.Tensor>;
  readonly attributes?: tf.NamedAttrMap;
}

/** A call of a function that `tf.customGrad` made. */
export interface CustomCall {
  readonly inputs: readonly tf.Tensor[];
  forward(save: (tensors: tf.Tensor[]) => void): tf.Tensor;
  /** The gradient of each input, once `forward` has run. */
  backward(dy: tf.Tensor, saved: tf.Tensor[]): tf.Tensor[];
}

/** Asks for the value of `f`, and the gradient of each of `xs`. */
export interface GradientRequest {
  readonly f: () => tf.Tensor;
  readonly xs: tf.Tensor[];
  /** The gradient of the value. Default: ones. */
  readonly dy?: tf.Tensor | null;
  /** Whether some may go without a gradient, as variables may. Otherwise the caller makes that an error. */
  readonly allowNone: boolean;
}

export interface Gradients {
  readonly value: tf.Tensor;
  readonly grads: (tf.Tensor | undefined)[];
}

type EngineCall = { readonly inputs: KernelCall['inputs'] } & (
  | { readonly kernelName: string; readonly attrs?: tf.NamedAttrMap }
  | {
      forwardFunc(backend: undefined, save: (tensors: tf.Tensor[]) => void): tf.Tensor;
      backwardsFunc(dy: tf.Tensor, saved: tf.Tensor[]): Record<string, () => tf.Tensor>;
    }
);

interface Engine {
  backendName: string | null;
  backendInstance: tf.KernelBackend | null;
  readonly state: {
    readonly registeredVariables: Record<string, tf.Variable>;
    readonly tensorInfo: WeakMap<DataId, { backend: tf.KernelBackend }>;
    readonly scopeStack: { name: string }[];
    activeTape: TapeEntry[] | null;
    nextTapeNodeId: number;
    gradientDepth: number;
    kernelDepth: number;
  };
  runKernel(name: string, inputs: KernelCall['inputs'], attributes?: tf.NamedAttrMap): tf.Tensor | tf.Tensor[];
  readSync(dataId: DataId): tf.TypedArray;
  trackTensor(tensor: tf.Tensor, backend: tf.KernelBackend): void;
  disposeTensor(tensor: tf.Tensor): void;
  makeTensorFromTensorInfo(info: tf.TensorInfo, backend: tf.KernelBackend): tf.Tensor;
  makeVariable(initial: tf.Tensor, ...rest: unknown[]): tf.Variable;
  nextTensorId(): number;
  runKernelFunc(call: EngineCall): tf.Tensor | tf.Tensor[];
  gradients(f: () => tf.Tensor, xs: tf.Tensor[], dy?: tf.Tensor | null, allowNone?: boolean): Gradients;
}

function engine(): Engine {
  if (tf.version_core !== SUPPORTED_VERSION) {
    throw new UsageError(`rl needs TensorFlow.js ${SUPPORTED_VERSION}, but ${tf.version_core} is installed.`);
  }
  return tf.engine() as unknown as Engine;
}

/** Runs `body` with some fields of an object replaced. */
function withFields<Target extends object, T>(target: Target, fields: Partial<Target>, body: () => T): T {
  const before = Object.keys(fields).map((key) => [key, target[key as keyof Target]]);
  Object.assign(target, fields);
  try {
    return body();
  } finally {
    Object.assign(target, Object.fromEntries(before));
  }
}

/** A backend that only keeps reference counts. Each of its data ids is an object of its own making. */
export abstract class CountingBackend<Data extends { references: number }> extends tf.KernelBackend {
  override incRef(dataId: DataId): void {
    const owner = engine().state.tensorInfo.get(dataId)?.backend;
    if (owner === undefined || owner === this) (dataId as Data).references++;
    else owner.incRef(dataId);
  }

  override refCount(dataId: DataId): number {
    return (dataId as Data).references;
  }

  /** `force` means that the data has moved to another backend. */
  override disposeData(dataId: DataId, force = false): boolean {
    const data = dataId as Data;
    data.references = force ? 0 : data.references - 1;
    return data.references === 0;
  }

  override async read(dataId: DataId): Promise<tf.backend_util.BackendValues> {
    return this.readSync(dataId);
  }

  override numDataIds(): number {
    return 0;
  }

  override floatPrecision(): 32 {
    return 32;
  }

  /** A tensor in the current scope that takes over one reference to `data`. */
  tensorOn(data: Data, shape: readonly number[], dtype: tf.DataType): tf.Tensor {
    return engine().makeTensorFromTensorInfo({ dataId: data, shape: [...shape], dtype }, this);
  }

  /** Points a variable at `data`, which takes over one reference, and releases what it held. */
  rehome(variable: tf.Variable, data: Data): void {
    engine().disposeTensor(variable);
    this.lend(variable, data);
  }

  /** Points a variable at `data` and keeps what it held alive. Returns a function that undoes this. */
  lend(variable: tf.Variable, data: Data): () => void {
    const original = variable.dataId;
    variable.dataId = data;
    engine().trackTensor(variable, this);
    return () => {
      if (!variable.isDisposed) engine().disposeTensor(variable);
      variable.dataId = original;
      if (variable.isDisposed) engine().disposeTensor(variable);
    };
  }
}

/** Identifies a tensor's contents, which never change. Assigning to a variable gives it another id. */
export const dataIdOf = (tensor: tf.TensorInfo): DataId => tensor.dataId;

/** A tensor's values, without moving them between backends. They may be the backend's own memory. */
export function peek(tensor: tf.TensorInfo): tf.TypedArray {
  if (!engine().state.tensorInfo.has(tensor.dataId)) throw new UsageError('A tensor was used after it was disposed.');
  return engine().readSync(tensor.dataId);
}

/** A tensor with the present value of a variable or another tensor, made without running a kernel. */
export function snapshotOf({ dataId, shape, dtype }: tf.Tensor): tf.Tensor {
  const { backend } = engine().state.tensorInfo.get(dataId)!;
  backend.incRef(dataId);
  return engine().makeTensorFromTensorInfo({ dataId, shape, dtype }, backend);
}

export function allVariables(): tf.Variable[] {
  return Object.values(engine().state.registeredVariables);
}

/** Exchanges the contents of two variables of one shape and dtype. */
export function swapContents(a: tf.Variable, b: tf.Variable): void {
  [a.dataId, b.dataId] = [b.dataId, a.dataId];
}

/** The names of the ops that are running, outermost first. */
export function runningOps(): string[] {
  return engine().state.scopeStack.flatMap(({ name }) =>
    name.endsWith(OP_SUFFIX) ? [name.slice(0, -OP_SUFFIX.length)] : [],
  );
}

/** Runs `body` on a backend, off the tape. The backend need not be registered, and then nothing else can select it. */
export function onBackend<T>(name: string, backend: tf.KernelBackend, body: () => T): T {
  const withoutLeaks = (): T => {
    try {
      return body();
    } finally {
      // A gradient computation that throws leaves its tape behind.
      engine().state.activeTape?.forEach(({ saved }) => tf.dispose(saved));
    }
  };
  return withFields(engine(), { backendName: name, backendInstance: backend }, () => offTape(withoutLeaks));
}

/** Runs `body` with variables made by `create`, which is given the real constructor. */
export function interceptingVariables<T>(
  create: (initial: tf.Tensor, construct: (initial: tf.Tensor) => tf.Variable) => tf.Variable,
  body: () => T,
): T {
  const target = engine();
  const { makeVariable } = target;
  const intercept: Engine['makeVariable'] = (initial, ...rest) =>
    create(initial, (real) => makeVariable.call(target, real, ...rest));
  return withFields(target, { makeVariable: intercept }, body);
}

/** From now on, `observer` sees each kernel that has run. */
export function observeKernels(observer: (call: KernelCall, outputs: readonly tf.Tensor[]) => void): void {
  // On the prototype, so that it outlasts the replacement that `refusingMissingKernels` makes.
  const prototype = Object.getPrototypeOf(engine()) as Engine;
  const { runKernel } = prototype;
  prototype.runKernel = function (name, inputs, attributes) {
    const result = runKernel.call(this, name, inputs, attributes);
    observer({ name, inputs, attributes }, Array.isArray(result) ? result : [result]);
    return result;
  };
}

/** Runs `body`, in which `refuse` is called for a kernel that the current backend lacks. */
export function refusingMissingKernels<T>(refuse: (name: string) => never, body: () => T): T {
  const target = engine();
  const prototype = Object.getPrototypeOf(target) as Engine;
  target.runKernel = (name, ...rest) =>
    tf.getKernel(name, target.backendName!) ? prototype.runKernel.call(target, name, ...rest) : refuse(name);
  try {
    return body();
  } finally {
    Reflect.deleteProperty(target, 'runKernel');
  }
}

/** How many gradients are being taken, one within the other, of the ops that run now. */
export function gradientOrder(): number {
  const { gradientDepth, kernelDepth } = engine().state;
  return kernelDepth === 0 ? gradientDepth : 0;
}

/** Runs `body` as if no gradient were being computed. It may compute gradients of its own. */
export function offTape<T>(body: () => T): T {
  return withFields(engine().state, { activeTape: null, gradientDepth: 0, kernelDepth: 0 }, body);
}

/**
 * Takes a gradient on a tape of its own, so that it neither follows earlier ops nor clears the tape of a backward pass
 * that is running. An enclosing gradient gets the entries afterwards.
 */
function onOwnTape<T>(differentiate: () => T): T {
  const { state } = engine();
  const gradientDepth = gradientOrder();
  const outer = gradientDepth > 0 ? state.activeTape : null;
  return withFields(state, { activeTape: [], gradientDepth, kernelDepth: 0 }, () => {
    try {
      return differentiate();
    } finally {
      state.activeTape?.forEach((entry) => (outer ? outer.push(entry) : tf.dispose(entry.saved)));
    }
  });
}

/** Runs `body`, and then cuts the paths by which the ops that it recorded would send gradients to variables. */
export function detachingVariables<T>(body: () => T): T {
  if (gradientOrder() === 0) return body();
  const tape = engine().state.activeTape!;
  const start = tape.length;
  const result = body();
  for (const entry of tape.slice(start)) {
    // The tape goes by ids, and none is negative.
    const detach = (input: tf.Tensor): unknown => (input instanceof tf.Variable ? { id: -1 } : input);
    entry.inputs = Object.fromEntries(Object.entries(entry.inputs).map(([name, x]) => [name, detach(x) as tf.Tensor]));
  }
  return result;
}

/** What takes the place of tfjs's own handling of gradients. */
export interface GradientHooks {
  /** Answers `tf.grad`, `tf.variableGrads` and their kin. `onTape` does so with tfjs's tape. */
  readonly gradients: (request: GradientRequest, onTape: (request: GradientRequest) => Gradients) => Gradients;
  /** Runs a function that `tf.customGrad` made. */
  readonly custom: (call: CustomCall) => tf.Tensor;
  /** Runs a kernel. `run` does so as tfjs would, and puts it on the tape with tfjs's gradient. */
  readonly kernel?: (call: KernelCall, run: () => tf.Tensor | tf.Tensor[]) => tf.Tensor | tf.Tensor[];
}

export function interceptingGradients<T>({ gradients, custom, kernel }: GradientHooks, body: () => T): T {
  const target = engine();
  const prototype = Object.getPrototypeOf(target) as Engine;
  const runKernelFunc: Engine['runKernelFunc'] = (call) => {
    const run = (): tf.Tensor | tf.Tensor[] => prototype.runKernelFunc.call(target, call);
    if ('kernelName' in call) {
      return kernel ? kernel({ name: call.kernelName, inputs: call.inputs, attributes: call.attrs }, run) : run();
    }
    return custom({
      inputs: Object.values(call.inputs),
      forward: (save) => call.forwardFunc(undefined, save),
      backward: (dy, saved) => Object.values(call.backwardsFunc(dy, saved)).map((gradient) => gradient()),
    });
  };
  const onTape = ({ f, xs, dy, allowNone }: GradientRequest): Gradients =>
    onOwnTape(() => prototype.gradients.call(target, f, xs, dy, allowNone));
  const answer: Engine['gradients'] = (f, xs, dy, allowNone = false) => gradients({ f, xs, dy, allowNone }, onTape);
  return withFields(target, { runKernelFunc, gradients: answer }, body);
}

/** Tensors are numbered in the order in which they are made. */
export const nextTensorId = (): number => engine().nextTensorId();

/**
 * Puts an op on the tape, after it ran off it. `backward` is given the gradient of each output that has one and copies
 * of `needed`, and returns a function for the gradient of each input. That must be a new tensor.
 */
export function recordOnTape(
  inputs: readonly tf.Tensor[],
  outputs: tf.Tensor[],
  needed: readonly tf.Tensor[],
  backward: (dys: (tf.Tensor | null)[], saved: tf.Tensor[]) => (() => tf.Tensor)[],
): void {
  const saved: tf.Tensor[] = [];
  const differentiable = [...inputs.entries()].filter(([, x]) => x.dtype === 'float32');
  const gradient = (dys: (tf.Tensor | null)[]): object => backward(dys, saved);
  const { state } = engine();
  state.activeTape!.push({
    id: state.nextTapeNodeId++,
    inputs: Object.fromEntries(differentiable),
    outputs,
    saved,
    gradient,
  });
  // The copies go on the tape after the op, or a second derivative would not find its way back through an output.
  const copy = gradientOrder() > 1 ? tf.clone : snapshotOf;
  saved.push(...needed.map((x) => tf.keep(copy(x))));
}

/**
 * Gives tensors the chained forms of some ops, as in `x.add(y)`. Only the union package `@tensorflow/tfjs` registers
 * them in Node, yet several layers and gradients call them.
 */
export function addChainedOps(names: readonly (keyof typeof tf | 'flatten')[]): void {
  const methods = tf.Tensor.prototype as unknown as Record<string, unknown>;
  for (const name of names) {
    const op = (name === 'flatten' ? (x: tf.Tensor) => tf.reshape(x, [x.size]) : tf[name]) as (
      ...operands: unknown[]
    ) => unknown;
    methods[name] ??= function (this: tf.Tensor, ...rest: unknown[]): unknown {
      return op(this, ...rest);
    };
  }
}

/** The cpu backend's first use in Node prints advice to install tfjs-node, which would not speed compiled code up. */
export function silenceCpuBackend(): void {
  Object.defineProperty(MathBackendCPU.prototype, 'firstUse', { configurable: true, get: () => false, set() {} });
}
