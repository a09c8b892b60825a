import { basename } from 'node:path';
import type { TypedArray } from '@rl/tensor';
import type { Graph } from '../graph/graph.js';
import type { Machine } from '../loops/form.js';
import { lower, type ArenaLayout } from '../loops/lower.js';
import { cachedLibrary, findLibrary, readNote, writeNote } from './cache.js';
import { emitC } from './emit.js';
import { hashGraph } from './graph-hash.js';
import type { Toolchain } from './toolchain.js';

/** A graph's library, with what it takes to call it. */
export interface Built {
  readonly library: string;
  readonly threads: number;
  readonly layout: ArenaLayout;
}

/** A {@link Built} as it is stored. A constant goes by its place in the graph, so that no values are kept. */
interface Note extends Omit<ArenaLayout, 'inputs' | 'constants'> {
  readonly library: string;
  readonly threads: number;
  /** The machine's, if the passes asked for them. Asking starts them. */
  readonly threadsOffered?: number;
  readonly inputs: readonly (number | null)[];
  readonly constants: readonly { readonly offset: number; readonly place: number }[];
}

/** Finds a graph's library by the graph itself, so that a graph that was built before goes through no pass. */
export class GraphCache {
  /** @param codeIdentity - That of the passes. Without one, every graph goes through them. */
  constructor(
    private readonly directory: string,
    private readonly toolchain: Toolchain,
    private readonly codeIdentity: string | undefined,
  ) {}

  /**
   * @param wanted - The most threads that the code may use.
   * @param startThreads - Starts them, and returns how many there are.
   */
  build(graph: Graph, wanted: number, startThreads: () => number): Built {
    const { directory, toolchain, codeIdentity } = this;
    const key = codeIdentity && hashGraph(graph, `${codeIdentity}\n${wanted}\n${toolchain.identity}`);
    const found = key && this.find(key.hash, key.constants, startThreads);
    if (found) return found;

    let threadsOffered: number | undefined;
    const machine: Machine = {
      ...toolchain.instructions.machine,
      get threads() {
        return (threadsOffered = startThreads());
      },
    };
    const { module, ...layout } = lower(graph, machine);
    const { threads } = module;
    const library = cachedLibrary(directory, toolchain, emitC(module, toolchain.instructions));
    if (key) {
      const inputs = layout.inputs.map((offset) => offset ?? null);
      const constants = layout.constants.map(({ offset, data }) => ({ offset, place: key.constants.indexOf(data) }));
      const note: Note = { ...layout, inputs, constants, library: basename(library), threads, threadsOffered };
      // A constant that a pass has made cannot be found without that pass.
      if (constants.every(({ place }) => place >= 0)) writeNote(directory, key.hash, JSON.stringify(note));
    }
    return { library, threads, layout };
  }

  private find(hash: string, data: readonly TypedArray[], startThreads: () => number): Built | undefined {
    const text = readNote(this.directory, hash);
    if (text === undefined) return undefined;
    const { library: name, threads, threadsOffered, ...layout } = JSON.parse(text) as Note;
    const library = findLibrary(this.directory, name);
    if (!library || (threadsOffered !== undefined && threadsOffered !== startThreads())) return undefined;
    const inputs = layout.inputs.map((offset) => offset ?? undefined);
    const constants = layout.constants.map(({ offset, place }) => ({ offset, data: data[place] }));
    return { library, threads, layout: { ...layout, inputs, constants } };
  }
}
