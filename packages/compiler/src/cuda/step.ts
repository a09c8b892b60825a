import { UsageError, type TypedArray } from '@rl/tensor';
import type { Graph } from '../graph/graph.js';
import type { Copies, Runnable } from '../target.js';
import { addressing } from './addressing.js';
import { Arena } from './arena.js';
import { CU } from './declarations.js';
import { withRoom, type Context } from './driver.js';
import { result } from './foreign.js';
import { THREADS } from './kernels/task.js';
import { Holdings, type DeviceStorage } from './memory.js';
import { plan, type Plan } from './plan.js';

/** A batch is loaded again whenever one of its copies leaves. */
const batchPlans = new WeakMap<Graph, Plan>();

/** Records what `enqueue` puts on the stream, and makes it a graph that is ready to launch. */
function capture(context: Context, enqueue: () => void): bigint {
  const [api, { stream }] = [context.enter(), context];
  const end = (): bigint => result((out) => api.cuStreamEndCapture(stream, out));
  // In this mode other threads may go on allocating and copying meanwhile.
  api.cuStreamBeginCapture_v2(stream, CU.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
  try {
    enqueue();
  } catch (error) {
    try {
      api.cuGraphDestroy(end());
    } catch {
      // Ending a spoiled capture fails too, but frees the stream. The first error is the cause.
    }
    throw error;
  }
  const graph = end();
  try {
    return result((out) => api.cuGraphInstantiateWithFlags(out, graph, 0));
  } finally {
    api.cuGraphDestroy(graph);
  }
}

/** Copies of a graph of tensors as one CUDA graph: the uploads, the launches that one copy takes, and the downloads. */
export class CudaStep implements Runnable, Copies {
  copies: readonly Arena[] = [];
  private launchable?: bigint;
  private readonly holdings: Holdings;
  private readonly written: readonly DeviceStorage[];

  /** @param variables - Those of each copy. Borrowed: they must outlive this. */
  constructor(
    private readonly context: Context,
    private readonly graph: Graph,
    private readonly variables: readonly (readonly DeviceStorage[])[],
    build: (source: string) => Uint8Array,
  ) {
    const planned = batchPlans.get(graph) ?? plan(graph, context.gpu);
    if (variables.length > 1) batchPlans.set(graph, planned);
    this.written = variables.flatMap((own) => graph.updates.map(({ variable }) => own[variable]));
    this.holdings = new Holdings(context);
    try {
      withRoom(
        () => this.load(planned, build),
        () => `The GPU is out of memory for the code of a program with ${planned.launches.length} launches.`,
      );
    } catch (error) {
      this.holdings.close();
      throw error;
    }
  }

  run(inputs: readonly ArrayLike<number>[], outputs: readonly TypedArray[]): void {
    if (this.launchable === undefined) throw new UsageError('This program has been closed; load or compile it again.');
    this.copies[0].send(inputs);
    this.runAll();
    this.copies[0].receive(outputs);
  }

  runAll(): void {
    const { context } = this;
    context.enter().cuGraphLaunch(this.launchable, context.stream);
    try {
      for (const variable of this.written) variable.afterLaunch();
    } finally {
      context.wait();
    }
  }

  close(): void {
    this.launchable = undefined;
    this.copies = [];
    this.holdings.close();
  }

  private load(planned: Plan, build: (source: string) => Uint8Array): void {
    const { context, graph, variables, holdings } = this;
    const { source, launches } = planned;
    const arenas = variables.map(() => new Arena(context, graph, planned, holdings));
    const bases = variables.map((own, copy) => [arenas[copy], ...own].map(({ address }) => address));
    const { definitions, parameter } = addressing(context, holdings, bases);

    // Loading code may allocate, which a capture forbids. So every function is looked up before it starts.
    const api = context.enter();
    const functions = new Map<string, bigint>();
    if (launches.length > 0) {
      const image = build(definitions + source);
      const module = holdings.hold(
        result((out) => api.cuModuleLoadData(out, image)),
        'cuModuleUnload',
      );
      for (const name of new Set(launches.map((launch) => launch.name))) {
        functions.set(
          name,
          result((out) => api.cuModuleGetFunction(out, module, name)),
        );
      }
    }

    const { stream } = context;
    const rows = arenas.length;
    const launchable = capture(context, () => {
      for (const arena of arenas) arena.enqueueUpload();
      for (const { name, blocks, sharedBytes, pointers } of launches) {
        // The driver copies the parameter during the call.
        const parameters = [parameter(pointers)];
        api.cuLaunchKernel(functions.get(name), blocks, rows, 1, THREADS, 1, 1, sharedBytes, stream, parameters, null);
      }
      for (const arena of arenas) arena.enqueueDownload();
    });
    this.launchable = holdings.hold(launchable, 'cuGraphExecDestroy');
    this.copies = arenas;
  }
}
