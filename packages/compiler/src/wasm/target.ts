import { constantIndex, type LoopModule, type Machine } from '../loops/form.js';
import { lower } from '../loops/lower.js';
import { LoopWriter } from '../loops/writer.js';
import { Unavailable, type Linked, type Memory, type Target } from '../target.js';
import { emitWasm, LANES } from './emit.js';
import { Heap } from './heap.js';

/** On x86-64 an engine has 14 or 15 vector registers to give out, and a tile must leave some for its operands. */
const MACHINE: Machine = { lanes: LANES, tile: { rows: 4, vectors: 2 }, flushesDenormals: false };

function link(heap: Heap, module: LoopModule, pointers: readonly Memory[], fusedMultiplyAdd: boolean): Linked {
  const compiled = new WebAssembly.Module(emitWasm(module, fusedMultiplyAdd));
  const run = new WebAssembly.Instance(compiled, { rl: { memory: heap.memory } }).exports.run as (
    table: number,
  ) => void;
  // The code knows its memory only by address, so the table keeps that memory alive.
  const table = Object.assign(heap.allocate(pointers.length), { pointers });
  new Uint32Array(table.buffer, table.byteOffset, pointers.length).set(pointers.map(({ address }) => Number(address)));
  return { run: () => run(table.byteOffset), close: () => table.free() };
}

/** Whether the engine runs SIMD code and gets 2·3 + 5 right. Drafts of relaxed SIMD ordered the operands otherwise. */
function works(heap: Heap, fusedMultiplyAdd: boolean): boolean {
  const w = new LoopWriter(MACHINE);
  w.store(
    { pointer: 0, index: constantIndex(0), stride: 1, count: LANES },
    w.op('fma', w.float(2), w.float(3), w.float(5)),
  );
  const result = heap.allocate(LANES);
  try {
    const trial = link(heap, { kernels: [], entry: w.finish(1), threads: 1 }, [result], fusedMultiplyAdd);
    trial.run();
    trial.close();
    return new Float32Array(result.buffer, result.byteOffset, 1)[0] === 11;
  } catch {
    return false;
  } finally {
    result.free();
  }
}

/** Whether the smallest module compiles. If not, something forbids it, whatever the engine could do. */
function mayCompile(): boolean {
  try {
    return Boolean(new WebAssembly.Module(Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0)));
  } catch {
    return false;
  }
}

/** WebAssembly SIMD, generated in this process with no toolchain. */
export function openWasm(): Target {
  if (typeof WebAssembly === 'undefined') throw new Unavailable('this engine has no WebAssembly');
  if (!mayCompile()) {
    throw new Unavailable("compiling WebAssembly is forbidden (in a page, add 'wasm-unsafe-eval' to script-src)");
  }
  const heap = new Heap();
  const relaxed = works(heap, true);
  if (!relaxed && !works(heap, false)) throw new Unavailable('this engine does not run WebAssembly SIMD');
  return {
    name: 'wasm',
    description: relaxed ? 'WebAssembly, relaxed SIMD' : 'WebAssembly SIMD',
    machine: MACHINE,
    allocate: (elements) => heap.allocate(elements),
    generate(graph) {
      const { module, ...layout } = lower(graph, MACHINE);
      return { ...layout, link: (pointers) => link(heap, module, pointers, relaxed) };
    },
    link: (module, pointers) => link(heap, module, pointers, relaxed),
    together: (linked) => () => linked.forEach(({ run }) => run()),
  };
}
