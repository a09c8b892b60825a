import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { SharedLibrary } from '../native/koffi.js';

/** A call to the driver or to NVRTC failed. */
export class CudaError extends Error {
  override name = 'CudaError';

  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** A library's functions. Each throws a {@link CudaError} unless its status is 0. */
export type Checked<Declarations> = Record<keyof Declarations, (...args: unknown[]) => void>;

export function declare(
  library: SharedLibrary,
  name: string,
  parameters: readonly string[],
): (...args: unknown[]) => number {
  return library.func(`int ${name}(${parameters.join(', ')})`) as (...args: unknown[]) => number;
}

export function bind<Declarations extends Record<string, readonly string[]>>(
  library: SharedLibrary,
  declarations: Declarations,
  explain: (status: number) => string,
): Checked<Declarations> {
  const checked = Object.entries(declarations).map(([name, parameters]) => {
    const call = declare(library, name, parameters);
    const check = (...args: unknown[]): void => {
      const status = call(...args);
      if (status !== 0) throw new CudaError(`${name} failed with ${explain(status)}`, status);
    };
    return [name, check];
  });
  return Object.fromEntries(checked) as Checked<Declarations>;
}

/** What a call writes through one pointer. */
export function result<T = bigint>(call: (out: unknown[]) => void): T {
  const out: unknown[] = [null];
  call(out);
  return out[0] as T;
}

/** The C string that a call writes into a buffer of `size` bytes. */
export function text(size: number, call: (buffer: Buffer) => void): string {
  const buffer = Buffer.alloc(size + 1);
  call(buffer);
  return buffer.toString('utf8', 0, buffer.indexOf(0));
}

/**
 * Where a library may be, best first: in the folders of `RL_CUDA_PATH` alone if it is set and has it; else wherever the
 * system's loader looks, and then in the `usual` folders.
 */
export function candidates(files: readonly string[], usual: readonly string[] = []): string[] {
  const within = (folders: readonly string[]): string[] =>
    folders.flatMap((folder) => files.map((file) => join(folder, file))).filter((path) => existsSync(path));
  const chosen = within(process.env.RL_CUDA_PATH?.split(delimiter).filter(Boolean) ?? []);
  return chosen.length > 0 ? chosen : [...files, ...within(usual)];
}
