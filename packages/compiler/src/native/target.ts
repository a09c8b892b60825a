import { messageOf } from '@rl/tensor/internal';
import { kernelClock, type KernelClock } from '../kernel-clock.js';
import type { LoopModule } from '../loops/form.js';
import { lower } from '../loops/lower.js';
import { Unavailable, type Linked, type Memory, type Target } from '../target.js';
import { cachedLibrary, openCache } from './cache.js';
import { emitC, ENTRY_NAME } from './emit.js';
import { GraphCache } from './graph-cache.js';
import { loadKoffi } from './koffi.js';
import { memoryAllocator } from './memory.js';
import { ownCodeIdentity } from './own-code.js';
import { EACH_NAME, POOL_NAME, POOL_SOURCE } from './pool.js';
import { usableThreads } from './threads.js';
import { findToolchain } from './toolchain.js';

/** A library with one function. */
interface Loaded {
  address(): bigint;
  call(table: BigUint64Array): void;
  unload(): void;
}

interface LinkedLibrary extends Linked {
  /** The addresses of its entry and of that function's argument. */
  call(): [bigint, bigint];
}

/** Generated C, built by the system's compiler and called through koffi. */
export function openNative(): Target {
  const toolchain = findToolchain();
  const koffi = loadKoffi();
  const cache = openCache();
  const load = (path: string, name: string): Loaded => {
    const library = koffi.load(path);
    return {
      address: () => koffi.address(library.symbol(name)),
      call: library.func(`void ${name}(void *table)`),
      unload: () => library.unload(),
    };
  };

  const fromPool = (name: string): Loaded => load(cachedLibrary(cache, toolchain.ordinary, POOL_SOURCE), name);
  const pools = new Map([[1, 0n]]);
  /** 0 where there are no POSIX threads. */
  const poolOf = (threads: number): bigint => {
    if (!pools.has(threads)) {
      const cell = BigUint64Array.of(BigInt(threads));
      try {
        fromPool(POOL_NAME).call(cell);
      } catch {
        cell[0] = 0n;
      }
      pools.set(threads, cell[0]);
    }
    return pools.get(threads)!;
  };

  const { machine } = toolchain.instructions;
  const graphs = new GraphCache(cache, toolchain, ownCodeIdentity());
  const libraryFor = (module: LoopModule, timed: boolean): string =>
    cachedLibrary(cache, toolchain, emitC(module, toolchain.instructions, timed));

  /** @param makeModule - Gives the library's loop form, from which the profiler builds its timed code. */
  const link = (
    library: string,
    threads: number,
    makeModule: () => LoopModule,
    pointers: readonly Memory[],
  ): LinkedLibrary => {
    const plain = load(library, ENTRY_NAME);
    let module: LoopModule | undefined;
    let timed: Loaded | undefined;
    const addresses = [...pointers.map(({ address }) => BigInt(address)), poolOf(threads), 0n];
    // The code knows its memory only by address, so the table keeps that memory alive.
    const table = Object.assign(BigUint64Array.from(addresses), { pointers });
    const runTimed = (clock: KernelClock): void => {
      module ??= makeModule();
      table[table.length - 1] = koffi.address(clock.tallyOf(module).buffer as ArrayBuffer);
      (timed ??= load(libraryFor(module, true), ENTRY_NAME)).call(table);
    };
    return {
      run: () => (kernelClock.running ? runTimed(kernelClock.running) : plain.call(table)),
      call: () => [plain.address(), koffi.address(table.buffer)],
      close: () => [plain, timed].forEach((loaded) => loaded?.unload()),
    };
  };

  const target: Target = {
    name: 'native',
    description: toolchain.description,
    machine,
    allocate: memoryAllocator(koffi),
    generate(graph, mayShare) {
      const wanted = mayShare ? usableThreads() : 1;
      const startThreads = (): number => (poolOf(wanted) === 0n ? 1 : wanted);
      const { library, threads, layout } = graphs.build(graph, wanted, startThreads);
      // The arena's layout depends on the threads that were offered, even if the code uses only one.
      const makeModule = (): LoopModule => lower(graph, { ...machine, threads: startThreads() }).module;
      return { ...layout, link: (pointers) => link(library, threads, makeModule, pointers) };
    },
    link: (module, pointers) => link(libraryFor(module, false), module.threads, () => module, pointers),
    together(linked) {
      const inTurn = (): void => linked.forEach(({ run }) => run());
      const threads = Math.min(usableThreads(), linked.length);
      const pool = threads > 1 ? poolOf(usableThreads()) : 0n;
      if (pool === 0n) return inTurn;
      const each = fromPool(EACH_NAME);
      const calls = (linked as readonly LinkedLibrary[]).flatMap(({ call }) => call());
      const table = BigUint64Array.of(pool, BigInt(threads), BigInt(linked.length), 0n, ...calls);
      return () => (kernelClock.running ? inTurn() : each.call(table));
    },
  };
  try {
    // A compiler may preprocess and yet fail to link, and a cache may lie where nothing can be executed.
    const trial = target.link({ kernels: [], entry: { pointers: 1, values: 0, counters: 0, body: [] }, threads: 1 }, [
      target.allocate(1),
    ]);
    trial.run();
    trial.close();
  } catch (error) {
    throw new Unavailable(`a trial program failed (${messageOf(error)}); check the C compiler and RL_CACHE_DIR`);
  }
  return target;
}
