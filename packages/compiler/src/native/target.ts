import { createRequire } from 'node:module';
import { UsageError } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';
import { formatSize, Unavailable, type Target } from '../target.js';
import { cachedLibrary, openCache } from './cache.js';
import { emitC, ENTRY_NAME } from './emit.js';
import { findToolchain } from './toolchain.js';

/** The part of koffi that is used, declared here because the package is optional. */
interface Koffi {
  address(buffer: ArrayBuffer): bigint;
  load(path: string): { func(declaration: string): (table: BigUint64Array) => void; unload(): void };
}

const CACHE_LINE = 64;

function loadKoffi(): Koffi {
  try {
    return createRequire(import.meta.url)('koffi') as Koffi;
  } catch {
    throw new Unavailable('the optional package koffi could not be loaded; install it with "npm install koffi"');
  }
}

/** Generated C, built by the system's compiler and called through koffi. */
export function openNative(): Target {
  const toolchain = findToolchain();
  const koffi = loadKoffi();
  const cache = openCache();
  const target: Target = {
    name: 'native',
    description: toolchain.description,
    machine: toolchain.instructions.machine,
    allocate(elements) {
      let buffer: ArrayBuffer;
      try {
        buffer = new ArrayBuffer(4 * elements + CACHE_LINE);
      } catch (cause) {
        throw new UsageError(`There is no room for the ${formatSize(elements)} that this program needs.`, { cause });
      }
      const start = koffi.address(buffer);
      const byteOffset = Number(BigInt.asUintN(Math.log2(CACHE_LINE), -start));
      // The garbage collector frees it.
      return { address: start + BigInt(byteOffset), buffer, byteOffset, free() {} };
    },
    link(module, pointers) {
      const library = koffi.load(cachedLibrary(cache, toolchain, emitC(module, toolchain.instructions)));
      const entry = library.func(`void ${ENTRY_NAME}(void *table)`);
      // The code knows its memory only by address, so the table keeps that memory alive.
      const table = Object.assign(
        BigUint64Array.from(pointers, ({ address }) => BigInt(address)),
        { pointers },
      );
      return { run: () => entry(table), close: () => library.unload() };
    },
  };
  try {
    // A compiler may preprocess and yet fail to link, and a cache may lie where nothing can be executed.
    const trial = target.link({ kernels: [], entry: { pointers: 1, values: 0, counters: 0, body: [] } }, [
      target.allocate(1),
    ]);
    trial.run();
    trial.close();
  } catch (error) {
    throw new Unavailable(`a trial program failed (${messageOf(error)}); check the C compiler and RL_CACHE_DIR`);
  }
  return target;
}
