import type { Runtime } from '@rl/runtime';

/**
 * Where single instances run, whatever the current runtime is. Every thread, machine and page has it, so all give the
 * same bits, and none waits for a C compiler.
 */
export const PORTABLE_RUNTIME: Runtime = { name: 'wasm', compiled: true, description: 'WebAssembly' };
