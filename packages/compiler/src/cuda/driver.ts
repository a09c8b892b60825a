import { UsageError } from '@rl/tensor';
import { loadKoffi, type SharedLibrary } from '../native/koffi.js';
import { formatSize, Unavailable } from '../target.js';
import { CU, DRIVER } from './declarations.js';
import { bind, candidates, CudaError, declare, result, text, type Checked } from './foreign.js';
import type { Hardware } from './hardware.js';
import { CUDA_MAJORS } from './nvrtc.js';

const FILE = process.platform === 'win32' ? 'nvcuda.dll' : 'libcuda.so.1';

export type DriverApi = Checked<typeof DRIVER>;

/** NVIDIA's driver. */
export interface Driver {
  readonly api: DriverApi;
  readonly path: string;
  /** The newest CUDA that it serves, as in `12.4`. */
  readonly version: string;
  readonly major: number;
}

/** The first GPU that `CUDA_VISIBLE_DEVICES` leaves visible. */
export interface Gpu extends Hardware {
  readonly handle: number;
  readonly name: string;
  readonly description: string;
}

export function openDriver(): Driver {
  const koffi = loadKoffi();
  const [path] = candidates([FILE]);
  let library: SharedLibrary;
  try {
    library = koffi.load(path);
  } catch {
    throw new Unavailable(
      `NVIDIA's driver (${path}) could not be loaded; install the driver, or in a container pass the GPU in`,
    );
  }
  // The version comes first, since an old driver lacks some of the other functions.
  const written = [0];
  const status = declare(library, 'cuDriverGetVersion', DRIVER.cuDriverGetVersion)(written);
  if (status !== 0) {
    throw new Unavailable(`${path} failed with status ${status}, as a toolkit's stub does; install NVIDIA's driver`);
  }
  const [encoded] = written;
  const major = Math.floor(encoded / 1000);
  const version = `${major}.${(encoded % 1000) / 10}`;
  if (major < Math.min(...CUDA_MAJORS)) {
    throw new Unavailable(`NVIDIA's driver serves CUDA ${version}, but 12 or later is needed; update the driver`);
  }
  const describers = (['cuGetErrorName', 'cuGetErrorString'] as const).map((name) =>
    declare(library, name, DRIVER[name]),
  );
  const explain = (status: number): string => {
    const [name, meaning] = describers.map((describe) => result<string | null>((out) => describe(status, out)));
    return name ? `${name} (${meaning})` : `status ${status}`;
  };
  return { api: bind(library, DRIVER, explain), path, version, major };
}

export function findGpu({ api }: Driver): Gpu {
  try {
    api.cuInit(0);
    const handle = result<number>((out) => api.cuDeviceGet(out, 0));
    const attribute = (which: number): number => result((out) => api.cuDeviceGetAttribute(out, which, handle));
    const capability =
      10 * attribute(CU.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
      attribute(CU.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    const name = text(256, (buffer) => api.cuDeviceGetName(buffer, 256, handle));
    const bytes = Number(result((out) => api.cuDeviceTotalMem_v2(out, handle)));
    const multiprocessors = attribute(CU.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    const description = `${name}, sm_${capability}, ${formatSize(bytes / 4)}`;
    return { handle, name, capability, multiprocessors, description };
  } catch (error) {
    if (!(error instanceof CudaError)) throw error;
    throw new Unavailable(
      `the driver has no GPU to offer: ${error.message}; check nvidia-smi and CUDA_VISIBLE_DEVICES`,
    );
  }
}

/** The words of page-locked memory that uploads pass through. */
const STAGING = 2 ** 21;
/** A long upload goes in pieces of this many words, so that one travels while the host copies the next. */
export const PIECE = 2 ** 16;

/** Elements as they lie in device memory. */
export type Words = Float32Array | Int32Array | Uint8Array;
type WordsConstructor = typeof Float32Array | typeof Int32Array;

/** The elements of `data` from `start` to `end`, without a copy where that is possible. */
export function partOf(data: ArrayLike<number>, start: number, end: number): ArrayLike<number> {
  if (start === 0 && end >= data.length) return data;
  return ArrayBuffer.isView(data) ? (data as Words).subarray(start, end) : Array.prototype.slice.call(data, start, end);
}

/** This thread's use of a GPU. All work goes through one stream, in order. */
export class Context {
  readonly stream: bigint;
  private readonly handle: bigint;
  private readonly staging: { readonly address: bigint; readonly buffer: ArrayBuffer };
  /** The words of `staging` that copies may still be reading. */
  private staged = 0;

  constructor(
    private readonly api: DriverApi,
    readonly gpu: Gpu,
  ) {
    // The primary context is the one that other threads and libraries share.
    this.handle = result((out) => api.cuDevicePrimaryCtxRetain(out, gpu.handle));
    this.stream = result((out) => this.enter().cuStreamCreate(out, CU.CU_STREAM_NON_BLOCKING));
    const address = this.allocatePinned(STAGING);
    this.staging = { address, buffer: loadKoffi().view(address, 4 * STAGING) };
  }

  /** The driver, with this context current: another library on the thread may have set its own. */
  enter(): DriverApi {
    this.api.cuCtxSetCurrent(this.handle);
    return this.api;
  }

  /** Device memory for 32-bit elements. Its contents are undefined. */
  allocate(elements: number): bigint {
    const api = this.enter();
    return withRoom(
      () => BigInt(result((out) => api.cuMemAlloc_v2(out, 4 * elements))),
      () => {
        const [free, total] = [[0], [0]];
        api.cuMemGetInfo_v2(free, total);
        const [left, all] = [free, total].map(([bytes]) => formatSize(Number(bytes) / 4));
        return `The GPU is out of memory: ${bytesOf(elements)} were asked for, and ${left} of ${all} are free.`;
      },
    );
  }

  /** Page-locked host memory, which a graph can copy to and from. */
  allocatePinned(elements: number): bigint {
    return withRoom(
      () => result((out) => this.enter().cuMemHostAlloc(out, 4 * elements, 0)),
      () => `The host is out of page-locked memory: ${bytesOf(elements)} were asked for.`,
    );
  }

  /** Sends elements without waiting for them to arrive, unless the staging memory is full. Later work sees them. */
  upload(to: bigint, data: ArrayLike<number>, As: WordsConstructor): void {
    const { address, buffer } = this.staging;
    for (let start = 0; start < data.length; start += PIECE) {
      const piece = partOf(data, start, start + PIECE);
      if (this.staged + piece.length > STAGING) this.wait();
      const at = 4 * this.staged;
      new As(buffer, at, piece.length).set(piece);
      this.enter().cuMemcpyHtoDAsync_v2(to + BigInt(4 * start), address + BigInt(at), 4 * piece.length, this.stream);
      this.staged += piece.length;
    }
  }

  download(to: Words, from: bigint): void {
    if (to.length === 0) return;
    this.enter().cuMemcpyDtoHAsync_v2(to, from, to.byteLength, this.stream);
    this.wait();
  }

  /** Waits for all the work so far. The context must be current. */
  wait(): void {
    this.api.cuStreamSynchronize(this.stream);
    this.staged = 0;
  }

  /** The driver, once no upload is on its way to memory that may be freed. */
  settled(): DriverApi {
    const api = this.enter();
    if (this.staged > 0) this.wait();
    return api;
  }
}

const bytesOf = (elements: number): string => `${4 * elements} bytes (${formatSize(elements)})`;

/** Runs `body`, and turns the driver's lack of memory into advice. */
export function withRoom<T>(body: () => T, describe: () => string): T {
  try {
    return body();
  } catch (cause) {
    if (!(cause instanceof CudaError && cause.status === CU.CUDA_ERROR_OUT_OF_MEMORY)) throw cause;
    throw new UsageError(`${describe()} Use a smaller batch or network, or stop other programs on the GPU.`, { cause });
  }
}
