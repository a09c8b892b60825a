import { createRequire } from 'node:module';

/** The same on Linux, macOS and the BSDs. */
const PROT_READ = 1;
const MAP_SHARED = 1;

/** The part of koffi that is used here. It is an optional dependency, so its own types may be absent. */
interface Koffi {
  load(library: null): { func(signature: string): (...parameters: unknown[]) => number | bigint };
  view(address: bigint, length: number): ArrayBuffer;
  errno(): number;
}

/** A file in the address space, read-only. */
export interface MemoryMap {
  /** Must not be touched after `unmap`, or beyond the end of the file. */
  view(offset: number, length: number): ArrayBuffer;
  unmap(): void;
}

/** Maps `length` bytes of an open file. */
export type MapFile = (descriptor: number, length: number) => MemoryMap;

let loaded: MapFile | string | undefined;

/** The system's `mmap`, or the reason why it cannot be used. */
export function fileMapper(): MapFile | string {
  return (loaded ??= load());
}

function load(): MapFile | string {
  if (process.platform === 'win32') return 'Windows has no mmap';
  if (!process.arch.includes('64')) return 'this is not a 64-bit system';
  try {
    const koffi = createRequire(import.meta.url)('koffi') as Koffi;
    const libc = koffi.load(null);
    const mmap = libc.func('intptr_t mmap(intptr_t, size_t, int, int, int, int64_t)');
    const munmap = libc.func('int munmap(intptr_t, size_t)');
    return (descriptor, length) => {
      const address = BigInt(mmap(0, length, PROT_READ, MAP_SHARED, descriptor, 0));
      if (address === -1n) throw new Error(`mmap failed with error number ${koffi.errno()}`);
      return {
        view: (offset, bytes) => (bytes === 0 ? new ArrayBuffer(0) : koffi.view(address + BigInt(offset), bytes)),
        unmap: () => void munmap(address, length),
      };
    };
  } catch {
    return 'the optional package koffi cannot be loaded (npm install koffi)';
  }
}
