import type { TypedArray } from '@rl/tensor';
import { dtypeOfData, sizeOf } from '@rl/tensor/internal';
import { guardNodes, type Graph, type InputType } from '../graph/graph.js';
import { checkGuards } from '../graph/guard-error.js';
import { loadKoffi } from '../native/koffi.js';
import { partOf, PIECE, type Context, type Words } from './driver.js';
import { arrayOf, type Holdings } from './memory.js';
import { aligned, type Packet, type Plan } from './plan.js';

/** A packet on the device and in pinned memory, with a view of each of its arrays there. */
interface Route {
  readonly device: bigint;
  readonly pinned: bigint;
  readonly bytes: number;
  readonly views: readonly (Words | undefined)[];
}

/** The working memory of one copy of a graph, and the way of its inputs and outputs. */
export class Arena {
  readonly address: bigint;
  private readonly inputs: Route;
  private readonly outputs: Route;
  /** Long inputs travel in pieces, ahead of the CUDA graph. */
  private readonly sendsAhead: boolean;

  /** @param holdings - Owns the memory. */
  constructor(
    private readonly context: Context,
    private readonly graph: Graph,
    { arenaSize, inputs, outputs, constants }: Plan,
    holdings: Holdings,
  ) {
    this.address = holdings.hold(context.allocate(arenaSize), 'cuMemFree_v2');
    const at = (offset: number): bigint => this.address + BigInt(4 * offset);
    for (const { offset, data } of constants) {
      context.upload(at(offset), data, dtypeOfData(data)?.startsWith('float') ? Float32Array : Int32Array);
    }
    const route = ({ start, size, offsets }: Packet, types: readonly InputType[]): Route => {
      const pinned = holdings.hold(context.allocatePinned(aligned(size)), 'cuMemFreeHost');
      const buffer = loadKoffi().view(pinned, 4 * aligned(size));
      const view = (offset: number, type: InputType): Words =>
        new (type.bytes ? Uint8Array : arrayOf(type))(buffer, 4 * offset, sizeOf(type.shape));
      const views = offsets.map((offset, i) => (offset === undefined ? undefined : view(offset, types[i])));
      return { device: at(start), pinned, bytes: 4 * size, views };
    };
    const returned = [...graph.outputs, ...guardNodes(graph.guards)].map((id) => graph.nodes[id]);
    this.inputs = route(inputs, graph.inputs);
    this.outputs = route(outputs, returned);
    this.sendsAhead = inputs.size > 2 * PIECE;
  }

  /** The CUDA graph's first step. */
  enqueueUpload(): void {
    const { device, pinned, bytes } = this.inputs;
    if (bytes > 0 && !this.sendsAhead)
      this.context.enter().cuMemcpyHtoDAsync_v2(device, pinned, bytes, this.context.stream);
  }

  /** The CUDA graph's last step. */
  enqueueDownload(): void {
    const { device, pinned, bytes } = this.outputs;
    if (bytes > 0) this.context.enter().cuMemcpyDtoHAsync_v2(pinned, device, bytes, this.context.stream);
  }

  send(inputs: readonly ArrayLike<number>[]): void {
    if (this.sendsAhead) this.sendInPieces(inputs);
    else for (let i = 0; i < inputs.length; i++) this.inputs.views[i]?.set(inputs[i]);
  }

  receive(outputs: readonly TypedArray[]): void {
    const { graph } = this;
    const { views } = this.outputs;
    checkGuards(graph.guards, (place) => views[graph.outputs.length + place]![0]);
    for (let i = 0; i < outputs.length; i++) outputs[i].set(views[i]!);
  }

  /** Each piece starts on its way as soon as it is in pinned memory, and travels while the host copies the next. */
  private sendInPieces(inputs: readonly ArrayLike<number>[]): void {
    const { device, pinned, views } = this.inputs;
    const api = this.context.enter();
    let sent = 0;
    let filled = 0;
    const flush = (): void => {
      api.cuMemcpyHtoDAsync_v2(device + BigInt(sent), pinned + BigInt(sent), filled - sent, this.context.stream);
      sent = filled;
    };
    views.forEach((view, i) => {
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
}
