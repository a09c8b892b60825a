import { existsSync, readdirSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { messageOf } from '@rl/tensor/internal';
import { loadKoffi, type SharedLibrary } from '../native/koffi.js';
import { Unavailable } from '../target.js';
import { NVRTC } from './declarations.js';
import { bind, candidates, CudaError, result, text, type Checked } from './foreign.js';

/** Newest first. */
export const CUDA_MAJORS: readonly number[] = [13, 12];

/** NVRTC 13 dropped the GPUs before this one, such as the V100. A driver for CUDA 13 still runs them. */
const OLDEST_IN_13 = 75;

const fileOf = (major: number): string =>
  process.platform === 'win32' ? `nvrtc64_${major}0_0.dll` : `libnvrtc.so.${major}`;

/** The library folders of a CUDA toolkit, a conda environment, and NVIDIA's wheels in a Python environment. */
function usualFolders(): string[] {
  const { CUDA_HOME, CUDA_PATH, CONDA_PREFIX, VIRTUAL_ENV } = process.env;
  return [CUDA_HOME, CUDA_PATH, CONDA_PREFIX, VIRTUAL_ENV, '/usr/local/cuda'].flatMap((root) => {
    if (!root) return [];
    const lib = join(root, 'lib');
    const pythons = existsSync(lib) ? readdirSync(lib).filter((name) => name.startsWith('python3')) : [];
    const wheels = pythons.flatMap((python) =>
      ['cu13', 'cuda_nvrtc'].map((wheel) => join(lib, python, 'site-packages/nvidia', wheel, 'lib')),
    );
    const onWindows = ['cu13/bin/x86_64', 'cuda_nvrtc/bin'].map((bin) => join(root, 'Lib/site-packages/nvidia', bin));
    return [join(root, 'lib64'), lib, join(root, 'bin'), join(root, 'bin/x64'), ...wheels, ...onWindows];
  });
}

/** NVIDIA's compiler of CUDA source. It needs no GPU. */
export class Nvrtc {
  /** As in `12.9`. */
  readonly version: string;
  /** What it can build for: 90 is sm_90. */
  readonly architectures: readonly number[];
  private readonly api: Checked<typeof NVRTC>;
  /** Kept so that they stay loaded. */
  private readonly companions: SharedLibrary[] = [];

  constructor(readonly path: string) {
    const koffi = loadKoffi();
    const library = koffi.load(path);
    const explain = library.func('const char *nvrtcGetErrorString(int)') as (status: unknown) => string;
    const api = (this.api = bind(library, NVRTC, explain));
    const [major, minor] = [[0], [0]];
    api.nvrtcVersion(major, minor);
    this.version = `${major}.${minor}`;
    const architectures = new Int32Array(result<number>(api.nvrtcGetNumSupportedArchs));
    api.nvrtcGetSupportedArchs(architectures);
    this.architectures = [...architectures];
    // NVRTC opens this by name when it first compiles, and not every build of it looks in its own folder.
    const builtins = join(
      dirname(path),
      process.platform === 'win32' ? `nvrtc-builtins64_${major}${minor}.dll` : `libnvrtc-builtins.so.${this.version}`,
    );
    if (isAbsolute(path) && existsSync(builtins)) this.companions.push(koffi.load(builtins));
  }

  /** Denormals are zero, as on the native runtime. */
  static options(architecture: number): string[] {
    return [`--gpu-architecture=sm_${architecture}`, '--std=c++17', '--ftz=true', '--fmad=false'];
  }

  /** Machine code and not PTX, so that a driver older than this NVRTC can still load it. */
  compile(source: string, architecture: number): Uint8Array {
    const { api } = this;
    const program = result((out) => api.nvrtcCreateProgram(out, source, 'step.cu', 0, null, null));
    const sizeFrom = (call: (...args: unknown[]) => void): number => Number(result((out) => call(program, out)));
    try {
      const options = Nvrtc.options(architecture);
      api.nvrtcCompileProgram(program, options.length, options);
      const cubin = new Uint8Array(sizeFrom(api.nvrtcGetCUBINSize));
      api.nvrtcGetCUBIN(program, cubin);
      return cubin;
    } catch (error) {
      if (!(error instanceof CudaError)) throw error;
      const log = text(sizeFrom(api.nvrtcGetProgramLogSize), (buffer) => api.nvrtcGetProgramLog(program, buffer));
      throw new CudaError(`${error.message}: ${log.trim().split('\n').slice(0, 5).join('\n')}`, error.status);
    } finally {
      api.nvrtcDestroyProgram([program]);
    }
  }

  /** Machine code runs on GPUs of its own major version, from its minor version up. */
  architectureFor(capability: number): number | undefined {
    const runs = (built: number): boolean =>
      built <= capability && Math.floor(built / 10) === Math.floor(capability / 10);
    return this.architectures.filter(runs).sort((a, b) => b - a)[0];
  }
}

/** The first NVRTC that suits a driver and a GPU. With neither given, any that loads. */
export function findNvrtc(driverMajor = Infinity, capability?: number): Nvrtc {
  const needs12 = capability !== undefined && capability < OLDEST_IN_13;
  const majors = CUDA_MAJORS.filter((major) => major <= (needs12 ? 12 : driverMajor));
  const rejected: string[] = [];
  for (const path of candidates(majors.map(fileOf), usualFolders())) {
    try {
      const nvrtc = new Nvrtc(path);
      if (capability === undefined || nvrtc.architectureFor(capability)) return nvrtc;
      rejected.push(`${path} is NVRTC ${nvrtc.version}, which cannot build for sm_${capability}`);
    } catch (error) {
      if (error instanceof Unavailable) throw error;
      if (isAbsolute(path)) rejected.push(`${path}: ${messageOf(error)}`);
    }
  }
  const wheel = majors[0] === 12 ? 'nvidia-cuda-nvrtc-cu12' : 'nvidia-cuda-nvrtc';
  const why = needs12 ? `NVRTC 13 cannot build for sm_${capability}, so ` : '';
  throw new Unavailable(
    `no usable NVRTC was found (${rejected.join('; ') || `tried ${majors.map(fileOf).join(' and ')}`}); ` +
      `${why}install the CUDA ${majors[0]} toolkit or "pip install ${wheel}", ` +
      'and set RL_CUDA_PATH to the folder of its libraries',
  );
}
