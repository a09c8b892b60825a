import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const at = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

const PURELIB = 'import sysconfig; print(sysconfig.get_path("purelib"))';
const python = process.env.RL_PYTHON;
const packages = python && spawnSync(python, ['-c', PURELIB], { encoding: 'utf8' }).stdout?.trim();
const wheel = (path: string): string => join(packages ?? '', 'nvidia', path);

/** NVIDIA's headers and NVRTC for each major version, from the wheels of .ci/requirements-cuda.txt. */
export const TOOLKITS = [
  { major: 12, include: [wheel('cuda_runtime/include'), wheel('cuda_nvrtc/include')], lib: wheel('cuda_nvrtc/lib') },
  { major: 13, include: [wheel('cu13/include')], lib: wheel('cu13/lib') },
];

export const HAS_CUDA_TOOLS =
  TOOLKITS.every(
    ({ include }) => existsSync(join(include[0], 'cuda.h')) && existsSync(join(include.at(-1)!, 'nvrtc.h')),
  ) && spawnSync('g++', ['--version']).status === 0;
export const NO_CUDA_TOOLS = 'no g++, or RL_PYTHON lacks .ci/requirements-cuda.txt';

/** Builds the emulated driver and NVRTC, once, and returns their folder: the value for `RL_CUDA_PATH`. */
export function emulator(): string {
  const sources = at('cuda-emulator');
  const hash = createHash('sha256');
  for (const file of readdirSync(sources)) hash.update(readFileSync(join(sources, file)));
  const folder = at(`../node_modules/.cache/cuda-emulator/${hash.digest('hex').slice(0, 16)}`);
  const build = (library: string, ...files: string[]): void => {
    if (existsSync(join(folder, library))) return;
    const draft = join(folder, `${library}.${process.pid}`);
    const flags = [
      '-std=c++17',
      '-O1',
      '-march=native',
      '-ffp-contract=off',
      '-shared',
      '-fPIC',
      `-DFOLDER="${folder}"`,
    ];
    const include = TOOLKITS[0].include.map((path) => `-I${path}`);
    execFileSync('g++', [...flags, ...include, '-Wl,-z,nodelete', ...files, '-o', draft], { cwd: sources });
    renameSync(draft, join(folder, library));
  };
  mkdirSync(folder, { recursive: true });
  copyFileSync(join(sources, 'kernel.h'), join(folder, `kernel.h.${process.pid}`));
  renameSync(join(folder, `kernel.h.${process.pid}`), join(folder, 'kernel.h'));
  build('libcuda.so.1', 'driver.cpp', 'grid.cpp');
  build('libnvrtc.so.12', 'nvrtc.cpp');
  return folder;
}
