import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError, type Shape } from '@rl/tensor';
import { formatShape, isShape, sizeOf } from '@rl/tensor/internal';
import type * as H5 from 'h5wasm/node';
import type { ArrayFile } from '../flat-layout.js';
import { isElementType, MAX_COMPRESSION, type Elements, type StoredArray } from '../stored-array.js';
import { damaged } from './damaged.js';

/** HDF5's classes of types. */
const [INTEGER, FLOAT, ENUM, VARIABLE_LENGTH] = [0, 1, 8, 9];
/** Groups can be linked in a circle. */
const MAX_KEYS = 10_000;
const MAX_DEPTH = 16;

let library: Promise<typeof H5> | undefined;

/** The HDF5 library, which is 4 MB of WebAssembly and so is loaded on first use. */
export function loadHdf5(): Promise<typeof H5> {
  return (library ??= import('h5wasm/node').then(async (h5) => {
    // Without this, a read that fails prints a message and returns whatever was in memory.
    (await h5.ready).activate_throwing_error_handler();
    return h5;
  }));
}

/** A dataset whose every row is a string of bytes. */
export interface StoredBlobs {
  readonly name: string;
  readonly count: number;
  read(first: number, count: number): Uint8Array[];
}

/** An HDF5 file, open for reading. */
export class Hdf5File {
  readonly path: string;
  private readonly h5: typeof H5;
  private readonly file: H5.File;
  private readonly size: number;

  private constructor(h5: typeof H5, path: string) {
    this.h5 = h5;
    this.path = path;
    this.size = statSync(path).size;
    this.file = new h5.File(resolve(path), 'r');
  }

  static async open(path: string): Promise<Hdf5File> {
    const h5 = await loadHdf5();
    return guarded(path, () => new Hdf5File(h5, path));
  }

  /** The top level, and everything below these groups, as a file of named arrays. */
  listing(groups: readonly string[]): ArrayFile {
    const keys: string[] = [];
    const visit = (key: string, depth: number): void => {
      if (depth > MAX_DEPTH || keys.length > MAX_KEYS) throw new Error('its groups are too many or too deep');
      const entry = this.file.get(key);
      const names = entry instanceof this.h5.Group ? entry.keys() : [];
      if (names.length === 0) keys.push(key);
      for (const name of names) visit(`${key}/${name}`, depth + 1);
    };
    guarded(this.path, () => {
      for (const key of this.file.keys()) {
        if (groups.includes(key)) visit(key, 1);
        else keys.push(key);
      }
    });
    return { path: this.path, keys, array: (key) => this.array(key), close: () => this.close() };
  }

  array(key: string): StoredArray {
    const { name, dataset, shape } = this.dataset(key);
    const { type: kind, size, signed, enum_type: choices } = dataset.metadata;
    const isBoolean = kind === ENUM && size === 1 && choices?.members.TRUE === 1;
    const family = kind === FLOAT ? 'float' : kind === INTEGER ? (signed ? 'int' : 'uint') : undefined;
    const type = isBoolean ? 'bool' : `${family}${8 * size}`;
    if (!isElementType(type)) {
      throw new UsageError(
        `${name} holds ${family ? type : 'no plain numbers'}. Save it as bool, integers, float32 or float64.`,
      );
    }
    const reader: StoredArray['reader'] = () => {
      let next = 0;
      return {
        read: (rows) =>
          rows * sizeOf(shape) === 0 ? [] : guarded(name, () => dataset.slice([[next, (next += rows)]]) as Elements),
      };
    };
    return { name, shape, type, reader };
  }

  /** The dataset as strings of bytes, if it is a list of them or a matrix of bytes. */
  blobs(key: string): StoredBlobs | undefined {
    const { name, dataset, shape } = this.dataset(key);
    const { type, size, vlen_type: inner } = dataset.metadata;
    const isList = type === VARIABLE_LENGTH && inner?.size === 1 && shape.length === 1;
    if (!isList && !(type === INTEGER && size === 1 && shape.length === 2)) return undefined;
    const read = (first: number, count: number): Uint8Array[] => {
      const data = guarded(name, () => dataset.slice([[first, first + count]]));
      if (isList) return data as Uint8Array[];
      return Array.from({ length: count }, (_, i) => (data as Uint8Array).subarray(i * shape[1], (i + 1) * shape[1]));
    };
    return { name, count: shape[0], read };
  }

  close(): void {
    guarded(this.path, () => this.file.close());
  }

  private dataset(key: string): { name: string; dataset: H5.Dataset; shape: Shape } {
    const name = `${this.path}: "${key}"`;
    return guarded(name, () => {
      const dataset = this.file.get(key);
      if (!(dataset instanceof this.h5.Dataset) || dataset.metadata.virtual_sources) {
        throw new UsageError(`${name} is missing, or is not an array of stored values.`);
      }
      const { shape, size } = dataset.metadata;
      // HDF5 lets an array have any shape without storing it, and makes up the values.
      const bytes = isShape(shape) ? sizeOf(shape) * size : Infinity;
      if (
        !isShape(shape) ||
        (bytes > this.size && (dataset.filters.length === 0 || bytes > this.size * MAX_COMPRESSION))
      ) {
        throw new UsageError(
          `${name} is damaged: it claims the shape ${formatShape(shape ?? [])}, which the file does not hold.`,
        );
      }
      return { name, dataset, shape };
    });
  }
}

function guarded<T>(name: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw damaged(name, error);
  }
}
