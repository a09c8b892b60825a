import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, describe } from '@jest/globals';
import { compilersToTry } from '../packages/compiler/src/native/compilers.js';
import { emulator, HAS_CUDA_TOOLS, NO_CUDA_TOOLS } from './cuda.js';

export const answers = (command: string): boolean => spawnSync(command, ['--version']).status === 0;

export const HAS_C_COMPILER = compilersToTry().some(([program]) => answers(program));

/** A `describe` that is skipped, with the reason in its name, when something is missing. */
export function describeIf(present: boolean, missing: string, name: string, body: () => void): void {
  if (present) describe(name, body);
  else describe.skip(`${name} (skipped: ${missing})`, body);
}

/** `NODE_PATH` has the folder that scripts/build-tfjs-node.sh made. */
export const HAS_BINDING = (process.env.NODE_PATH ?? '')
  .split(delimiter)
  .some((folder) => existsSync(join(folder, '@tensorflow/tfjs-node-gpu/lib')));
export const NO_BINDING = "NODE_PATH lacks TensorFlow's binding; see scripts/build-tfjs-node.sh";

/** With `RL_TEST_GPU` set, `cuda` is the machine's own GPU. Otherwise it is the emulator. */
export const ON_GPU = Boolean(process.env.RL_TEST_GPU);

const NEEDS: Record<string, [present: boolean, missing: string]> = {
  native: [HAS_C_COMPILER, 'no C compiler'],
  cuda: [ON_GPU || HAS_CUDA_TOOLS, NO_CUDA_TOOLS],
  'tfjs-node': [HAS_BINDING, NO_BINDING],
};

/** The same suite on each runtime, for this process and its children. */
export function onRuntimes<Name extends string>(names: readonly Name[], body: (name: Name) => void): void {
  for (const name of names) {
    describeIf(...(NEEDS[name] ?? [true, '']), `on ${name}`, () => {
      if (name === 'cuda' && !ON_GPU) beforeAll(() => void (process.env.RL_CUDA_PATH = emulator()));
      body(name);
    });
  }
}

/** A suite that steers the emulated driver, counts its calls, or needs the NVRTC of .ci/requirements-cuda.txt. */
export function onEmulator(body: (name: 'cuda') => void): void {
  if (ON_GPU) describeIf(false, 'RL_TEST_GPU is set', 'on the emulator', () => body('cuda'));
  else onRuntimes(['cuda'], body);
}
