import { bytesPerElement } from '../dtype.js';
import { checkFormatVersion, UsageError } from '../errors.js';
import { describeArray, isNdArray, type NdArray } from '../ndarray.js';
import { sizeOf } from '../shape.js';
import { formatPath, isRecord, type Path } from '../tree.js';
import { joinPieces, readSafetensors, safetensorsPieces, sourceOf, type ByteSource } from './safetensors.js';
import type { State, StateValue } from './state.js';

/*
 * A state file is a safetensors file. Its arrays are named by their JSON Pointers, and the metadata entry "manifest"
 * holds { format, version, state } as JSON. In `state` an array is { $array: name }, a number that JSON lacks is
 * { $number: text }, and a key that starts with "$" has another one put before it.
 */

const FORMAT = 'rl.state';
const VERSION = 1;
const MAX_DEPTH = 100;

const pointerTo = (path: Path): string =>
  path.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

function isPlain(value: unknown): value is State {
  // Compared by depth, not identity, since each realm has its own Object.prototype.
  return isRecord(value) && Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
}

/** `path` is one stack for the whole walk, since a program's graph has thousands of small values. */
function pack(value: StateValue, path: string[], arrays: Map<string, NdArray>): unknown {
  if (path.length > MAX_DEPTH) throw new UsageError(`State is nested over ${MAX_DEPTH} deep; does it contain itself?`);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') {
    if (Object.is(value, -0)) return { $number: '-0' };
    return Number.isFinite(value) ? value : { $number: String(value) };
  }
  if (isNdArray(value)) {
    // Such a file could be written, but never read.
    if (value.data.byteLength !== sizeOf(value.shape) * bytesPerElement(value.dtype)) {
      throw new UsageError(`State cannot hold ${formatPath(path)}: its data is not ${describeArray(value)}.`);
    }
    const pointer = pointerTo(path);
    arrays.set(pointer, value);
    return { $array: pointer };
  }
  if (Array.isArray(value)) {
    const list: unknown[] = [];
    for (let i = 0; i < value.length; i++) list.push(packEntry(String(i), value[i], path, arrays));
    return list;
  }
  if (!isPlain(value)) {
    throw new UsageError(
      `State cannot hold ${formatPath(path)}; use numbers, text, booleans, null, NdArrays, lists and plain records.`,
    );
  }
  // The copy has each key as its own, so even "__proto__" is assigned like any other.
  const record: Record<string, unknown> = { ...value };
  const keys = Object.keys(record);
  for (const key of keys) record[key] = packEntry(key, value[key], path, arrays);
  if (!keys.some((key) => key.startsWith('$'))) return record;
  return Object.fromEntries(keys.map((key) => [key.replace(/^\$/, '$$$$'), record[key]]));
}

function packEntry(key: string, value: StateValue, path: string[], arrays: Map<string, NdArray>): unknown {
  path.push(key);
  const packed = pack(value, path, arrays);
  path.pop();
  return packed;
}

/** The bytes of a state file, in pieces that share memory with the state's arrays. */
export function statePieces(state: State): Uint8Array[] {
  const arrays = new Map<string, NdArray>();
  const manifest = JSON.stringify({ format: FORMAT, version: VERSION, state: pack(state, [], arrays) });
  return safetensorsPieces({ arrays, metadata: { manifest } });
}

export function stateFromSource(source: ByteSource, name: string): State {
  const { arrays, metadata } = readSafetensors(source, name);
  const damaged = (why: string): never => {
    throw new UsageError(`${name} is damaged or holds no saved state: ${why}.`);
  };
  let manifest: unknown;
  try {
    manifest = JSON.parse(metadata.manifest);
  } catch {
    damaged('it has no readable manifest');
  }
  if (!isRecord(manifest) || manifest.format !== FORMAT) return damaged('its manifest is of another format');
  checkFormatVersion(name, manifest.version, VERSION);
  const unpack = (value: unknown, depth: number): StateValue => {
    if (depth > MAX_DEPTH) damaged('its manifest is nested too deeply');
    if (Array.isArray(value)) return value.map((entry) => unpack(entry, depth + 1));
    if (!isRecord(value)) return value as StateValue;
    if (typeof value.$number === 'string') return Number(value.$number);
    if (typeof value.$array === 'string') return arrays.get(value.$array) ?? damaged(`it lacks "${value.$array}"`);
    return Object.fromEntries(Object.entries(value).map(([key, v]) => [key.replace(/^\$/, ''), unpack(v, depth + 1)]));
  };
  const state = unpack(manifest.state, 0);
  return isRecord(state) && !isNdArray(state) ? (state as State) : damaged('its state is not a record');
}

/** Encodes a snapshot as a safetensors file whose metadata holds a versioned manifest. */
export function encodeState(state: State): Uint8Array {
  return joinPieces(statePieces(state));
}

/**
 * The inverse of {@link encodeState}. Bytes that are truncated, foreign or from a newer format are refused.
 *
 * @param name - What to call the bytes in an error.
 */
export function decodeState(bytes: Uint8Array, name = 'The data'): State {
  return stateFromSource(sourceOf(bytes), name);
}
