import { UsageError, type TypedArray } from '@rl/tensor';
import { dtypeOfData, sizeOf } from '@rl/tensor/internal';
import { guardNodes, type Graph, type InputType } from '../graph/graph.js';
import { checkGuards } from '../graph/guard-error.js';
import { loadKoffi } from '../native/koffi.js';
import type { Runnable } from '../target.js';
import { CU } from './declarations.js';
import { partOf, PIECE, withRoom, type Context, type Words } from './driver.js';
import { result } from './foreign.js';
import { THREADS } from './kernels/task.js';
import { arrayOf, Holdings, type DeviceStorage } from './memory.js';
import { aligned, plan, type Packet, type Place, type Plan } from './plan.js';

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

/** A graph of tensors as one CUDA graph: a copy in, the launches, and a copy out. */
export class CudaStep implements Runnable {
  private launchable?: bigint;
  private readonly holdings: Holdings;
  /** Views of pinned memory. */
  private inputs: (Words | undefined)[] = [];
  private outputs: Words[] = [];
  /** Where the inputs go from and to, if they are so long that they travel in pieces ahead of the graph. */
  private route?: { readonly from: bigint; readonly to: bigint };
  private readonly written: readonly DeviceStorage[];

  /** @param variables - Borrowed: they must outlive this. */
  constructor(
    private readonly context: Context,
    private readonly graph: Graph,
    private readonly variables: readonly DeviceStorage[],
    build: (source: string) => Uint8Array,
  ) {
    const planned = plan(graph);
    this.written = graph.updates.map(({ variable }) => variables[variable]);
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
    const { context, launchable, graph } = this;
    if (launchable === undefined) throw new UsageError('This program has been closed; load or compile it again.');
    if (this.route) this.send(inputs, this.route);
    else for (let i = 0; i < inputs.length; i++) this.inputs[i]?.set(inputs[i]);
    context.enter().cuGraphLaunch(launchable, context.stream);
    try {
      for (const variable of this.written) variable.afterLaunch();
    } finally {
      context.wait();
    }
    checkGuards(graph.guards, (place) => this.outputs[graph.outputs.length + place][0]);
    for (let i = 0; i < outputs.length; i++) outputs[i].set(this.outputs[i]);
  }

  close(): void {
    [this.launchable, this.inputs, this.outputs] = [undefined, [], []];
    this.holdings.close();
  }

  /** Each piece starts on its way as soon as it is in pinned memory, and travels while the host copies the next. */
  private send(inputs: readonly ArrayLike<number>[], { from, to }: { from: bigint; to: bigint }): void {
    const api = this.context.enter();
    let sent = 0;
    let filled = 0;
    const flush = (): void => {
      api.cuMemcpyHtoDAsync_v2(to + BigInt(sent), from + BigInt(sent), filled - sent, this.context.stream);
      sent = filled;
    };
    this.inputs.forEach((view, i) => {
      if (!view) return;
      const piece = (4 * PIECE) / view.BYTES_PER_ELEMENT;
      for (let start = 0; start < view.length; start += piece) {
        const end = Math.min(start + piece, view.length);
        view.set(partOf(inputs[i], start, end), start);
        filled = 4 * Math.ceil((view.byteOffset + end * view.BYTES_PER_ELEMENT) / 4);
        if (filled - sent >= 4 * PIECE) flush();
      }
    });
    if (filled > sent) flush();
  }

  private load(planned: Plan, build: (source: string) => Uint8Array): void {
    const { context, graph, holdings } = this;
    const { source, launches, arenaSize, inputs, outputs, constants } = planned;
    const koffi = loadKoffi();
    const arena = holdings.hold(context.allocate(arenaSize), 'cuMemFree_v2');
    const bases = [arena, ...this.variables.map(({ address }) => address)];
    const addressOf = ({ base, offset }: Place): bigint => bases[base] + BigInt(4 * offset);
    const inArena = (offset: number): bigint => addressOf({ base: 0, offset });
    for (const { offset, data } of constants) {
      context.upload(inArena(offset), data, dtypeOfData(data)?.startsWith('float') ? Float32Array : Int32Array);
    }

    const pin = ({ size, offsets }: Packet, types: readonly InputType[]): [bigint, (Words | undefined)[]] => {
      const pointer = holdings.hold(context.allocatePinned(aligned(size)), 'cuMemFreeHost');
      const buffer = koffi.view(pointer, 4 * aligned(size));
      const view = (offset: number, type: InputType): Words =>
        new (type.bytes ? Uint8Array : arrayOf(type))(buffer, 4 * offset, sizeOf(type.shape));
      return [pointer, offsets.map((offset, i) => (offset === undefined ? undefined : view(offset, types[i])))];
    };
    const returned = [...graph.outputs, ...guardNodes(graph.guards)].map((id) => graph.nodes[id]);
    const [[sent, sentViews], [received, receivedViews]] = [pin(inputs, graph.inputs), pin(outputs, returned)];
    [this.inputs, this.outputs] = [sentViews, receivedViews as Words[]];

    // Loading code may allocate, which a capture forbids. So every function is looked up before it starts.
    const api = context.enter();
    const functions = new Map<string, bigint>();
    if (launches.length > 0) {
      const image = build(source);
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
    if (inputs.size > 2 * PIECE) this.route = { from: sent, to: inArena(inputs.start) };
    const launchable = capture(context, () => {
      if (inputs.size > 0 && !this.route)
        api.cuMemcpyHtoDAsync_v2(inArena(inputs.start), sent, 4 * inputs.size, stream);
      for (const { name, blocks, sharedBytes, pointers } of launches) {
        // One parameter, a struct of pointers, which the driver copies during the call.
        const parameters = [BigUint64Array.from(pointers, addressOf)];
        api.cuLaunchKernel(functions.get(name), blocks, 1, 1, THREADS, 1, 1, sharedBytes, stream, parameters, null);
      }
      if (outputs.size > 0) api.cuMemcpyDtoHAsync_v2(received, inArena(outputs.start), 4 * outputs.size, stream);
    });
    this.launchable = holdings.hold(launchable, 'cuGraphExecDestroy');
  }
}
