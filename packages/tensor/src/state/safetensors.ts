import { allocate, bytesOf, bytesPerElement, DTYPES, type DType } from '../dtype.js';
import { UsageError } from '../errors.js';
import type { NdArray } from '../ndarray.js';
import { isShape, sizeOf } from '../shape.js';
import { isRecord } from '../tree.js';

/** The content of a safetensors file: an 8-byte header length, a JSON header, then the arrays' little-endian bytes. */
export interface Safetensors {
  readonly arrays: ReadonlyMap<string, NdArray>;
  readonly metadata: Readonly<Record<string, string>>;
}

/** Bytes that can be read in pieces, so that a file need not fit in one buffer. */
export interface ByteSource {
  readonly size: number;
  read(into: Uint8Array, position: number): void;
}

/** Dtypes that no array here has, by their codes: an element's size, and how to read one. They become float32. */
export type ForeignDTypes = ReadonlyMap<unknown, { readonly bytes: number; read(view: DataView, at: number): number }>;

export function sourceOf(bytes: Uint8Array): ByteSource {
  return { size: bytes.length, read: (into, position) => into.set(bytes.subarray(position, position + into.length)) };
}

export function joinPieces(pieces: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

const CODES: Record<DType, string> = { float32: 'F32', float64: 'F64', int32: 'I32', uint8: 'U8', bool: 'BOOL' };
const METADATA = '__metadata__';
/** The limit of the format's own reader. */
const MAX_HEADER_BYTES = 100_000_000;

/** The file's bytes, in order. The arrays' pieces are not copies. */
export function safetensorsPieces({ arrays, metadata }: Safetensors): Uint8Array[] {
  // Wider types go first, which keeps every array aligned.
  const ordered = [...arrays].sort(([, a], [, b]) => bytesPerElement(b.dtype) - bytesPerElement(a.dtype));
  let end = 0;
  const entries = ordered.map(([name, { dtype, shape, data }]) => {
    return [name, { dtype: CODES[dtype], shape, data_offsets: [end, (end += data.byteLength)] }];
  });
  const json = new TextEncoder().encode(JSON.stringify(Object.fromEntries([[METADATA, metadata], ...entries])));
  if (json.length > MAX_HEADER_BYTES) {
    throw new UsageError('The state has over 100 MB of plain values; keep large data in NdArrays.');
  }
  const header = new Uint8Array(8 + Math.ceil(json.length / 8) * 8).fill(0x20);
  new DataView(header.buffer).setBigUint64(0, BigInt(header.length - 8), true);
  header.set(json, 8);
  return [header, ...ordered.map(([, { data }]) => bytesOf(data))];
}

/** Reads a file. The header is checked against the real size before any array is allocated. */
export function readSafetensors(source: ByteSource, name: string, foreignDTypes?: ForeignDTypes): Safetensors {
  const refuse = (why: string): never => {
    throw new UsageError(`${name} is damaged or is not a safetensors file: ${why}.`);
  };
  const bytesAt = (position: number, length: number): Uint8Array => {
    if (length > MAX_HEADER_BYTES || position + length > source.size) refuse('it is shorter than its header');
    const bytes = new Uint8Array(length);
    source.read(bytes, position);
    return bytes;
  };
  const headerLength = Number(new DataView(bytesAt(0, 8).buffer).getBigUint64(0, true));
  const text = new TextDecoder().decode(bytesAt(8, headerLength));
  let header: unknown;
  try {
    header = JSON.parse(text);
  } catch {
    refuse('its header is not JSON');
  }
  if (!isRecord(header)) return refuse('its header is not a record');

  const { [METADATA]: metadata = {}, ...described } = header;
  if (!isRecord(metadata) || Object.values(metadata).some((value) => typeof value !== 'string')) {
    refuse('its metadata is not text');
  }
  const entries = Object.entries(described).map(([key, entry]) => {
    const { dtype: code, shape, data_offsets: offsets } = isRecord(entry) ? entry : refuse(`"${key}" is no array`);
    const foreign = foreignDTypes?.get(code);
    const dtype =
      DTYPES.find((candidate) => CODES[candidate] === (foreign ? 'F32' : code)) ??
      refuse(`"${key}" has the dtype ${JSON.stringify(code)}`);
    const width = foreign?.bytes ?? bytesPerElement(dtype);
    if (!isShape(shape) || !isShape(offsets) || offsets[1] - offsets[0] !== sizeOf(shape) * width) {
      return refuse(`the shape and the bytes of "${key}" disagree`);
    }
    return { key, dtype, foreign, shape, start: offsets[0], end: offsets[1] };
  });
  let end = 0;
  for (const entry of entries.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (entry.start !== end) refuse(`"${entry.key}" overlaps another array or follows a gap`);
    end = entry.end;
  }
  const dataStart = 8 + headerLength;
  if (dataStart + end !== source.size) refuse(`it has ${source.size} bytes but describes ${dataStart + end}`);

  const arrays = new Map<string, NdArray>();
  for (const { key, dtype, foreign, shape, start } of entries) {
    const data = allocate(dtype, sizeOf(shape));
    const bytes = foreign ? new Uint8Array(data.length * foreign.bytes) : bytesOf(data);
    source.read(bytes, dataStart + start);
    const view = new DataView(bytes.buffer);
    for (let i = 0; foreign && i < data.length; i++) data[i] = foreign.read(view, i * foreign.bytes);
    arrays.set(key, { shape, dtype, data });
  }
  return { arrays, metadata: metadata as Record<string, string> };
}
