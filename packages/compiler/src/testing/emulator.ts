import { join } from 'node:path';
import { emulator } from '../../../../testing/cuda.js';
import { loadKoffi } from '../native/koffi.js';

/** The functions that steer the emulated driver of this process. */
export function emulatorControls() {
  const library = loadKoffi().load(join(emulator(), 'libcuda.so.1'));
  return {
    reset: library.func('void emulatorReset(const char *failure)'),
    calls: library.func('int emulatorCalls(const char *name)'),
    held: library.func('int emulatorHeld()'),
  };
}
