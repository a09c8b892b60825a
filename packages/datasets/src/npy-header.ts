import { UsageError, type DType, type Shape } from '@rl/tensor';
import { isShape } from '@rl/tensor/internal';
import { isElementType, type ElementType } from './stored-array.js';

const MAGIC = '\x93NUMPY';
/** NumPy's own reader refuses headers over 10,000 bytes. */
const MAX_HEADER_BYTES = 2 ** 16;
const KINDS: Readonly<Record<string, string>> = { f: 'float', i: 'int', u: 'uint' };

/** What the start of an `.npy` file says. */
export interface NpyHeader {
  readonly type: ElementType;
  readonly shape: Shape;
  readonly isBigEndian: boolean;
  /** The position of the first element. */
  readonly end: number;
}

const DESCRIPTIONS: Record<DType, string> = { bool: '|b1', uint8: '|u1', int32: '<i4', float32: '<f4', float64: '<f8' };

/** The start of an `.npy` file of version 1. It is padded so that the elements start at a multiple of 64 bytes. */
export function npyHeader(dtype: DType, shape: Shape): Uint8Array<ArrayBuffer> {
  const text = `{'descr': '${DESCRIPTIONS[dtype]}', 'fortran_order': False, 'shape': (${shape.join(', ')},), }`;
  const before = MAGIC.length + 4;
  const length = 64 * Math.ceil((before + text.length + 1) / 64) - before;
  const header = `${MAGIC}\x01\x00${String.fromCharCode(length & 255, length >> 8)}${text.padEnd(length - 1)}\n`;
  return Uint8Array.from(header, (character) => character.charCodeAt(0));
}

/**
 * Reads versions 1 to 3 of the format that `numpy.lib.format` describes: the magic text, a version, a length, and a
 * Python dictionary. The dictionary is matched, never evaluated.
 *
 * @param next - Gives the next bytes of the file.
 */
export async function readNpyHeader(name: string, next: (length: number) => Promise<Uint8Array>): Promise<NpyHeader> {
  const refuse = (why: string): never => {
    throw new UsageError(`${name} ${why}.`);
  };
  const start = await next(8);
  if (String.fromCharCode(...start.subarray(0, 6)) !== MAGIC) refuse('is not a NumPy array');
  if (start[6] < 1 || start[6] > 3) refuse(`has the unknown format version ${start[6]}`);
  const lengthBytes = await next(start[6] === 1 ? 2 : 4);
  const length = lengthBytes.reduceRight((sum, byte) => sum * 256 + byte, 0);
  if (length > MAX_HEADER_BYTES) refuse(`is damaged: its header claims ${length} bytes`);
  const text = new TextDecoder().decode(await next(length));

  const [, description, order, kind, size] = /'descr': *'(([<>|=])(\w)(\d*)[^']*)'/.exec(text) ?? [];
  const type = kind === 'b' && size === '1' ? 'bool' : `${KINDS[kind]}${8 * Number(size)}`;
  if (!isElementType(type)) {
    return refuse(`has the dtype ${description ?? 'of a record'}. Save it as bool, integers, float32 or float64`);
  }
  const lengths = /'shape': *\(([\d, L]*)\)/.exec(text)?.[1];
  const shape = lengths?.match(/\d+/g)?.map(Number) ?? [];
  const isFortran = /'fortran_order': *(True|False)/.exec(text)?.[1];
  if (lengths === undefined || !isFortran || !isShape(shape)) refuse('is damaged: its header cannot be read');
  if (isFortran === 'True' && shape.filter((axis) => axis > 1).length > 1) {
    refuse('is in Fortran order, so it cannot be read row by row. Save numpy.ascontiguousarray() of it');
  }
  return { type, shape, isBigEndian: order === '>', end: start.length + lengthBytes.length + length };
}
