import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { createRequire } from 'node:module';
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
      '-fno-semantic-interposition',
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

/** The functions that steer the emulated driver of this process. */
export function emulatorControls() {
  const library = createRequire(at('../packages/compiler/'))('koffi').load(join(emulator(), 'libcuda.so.1'));
  return {
    reset: library.func('void emulatorReset(const char *failure)'),
    calls: library.func('int emulatorCalls(const char *name)'),
    held: library.func('int emulatorHeld()'),
  };
}

/** What the emulated device of this process has done so far. Copies and launches count within graphs too. */
export function trafficSoFar(): Record<'waits' | 'uploads' | 'downloads' | 'graphs' | 'launches', number> {
  const { calls } = emulatorControls();
  return {
    waits: calls('cuStreamSynchronize'),
    uploads: calls('upload'),
    downloads: calls('download'),
    graphs: calls('cuGraphLaunch'),
    launches: calls('launch'),
  };
}

/** What the emulated device does while `body` runs. */
export async function deviceTraffic(body: () => unknown): Promise<ReturnType<typeof trafficSoFar>> {
  emulatorControls().reset('');
  await body();
  return trafficSoFar();
}
