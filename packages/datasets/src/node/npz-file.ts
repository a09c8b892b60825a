import type { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { UsageError } from '@rl/tensor';
import { formatShape, messageOf, sizeOf } from '@rl/tensor/internal';
import yauzl from 'yauzl';
import type { ArrayFile } from '../flat-layout.js';
import { readNpyHeader, type NpyHeader } from '../npy-header.js';
import { decodeSpecs, SPECS_MEMBER, type RecordedSpecs } from '../recorded-specs.js';
import { ELEMENT_TYPES, MAX_COMPRESSION, type StoredArray } from '../stored-array.js';
import { damaged } from './damaged.js';

/** One member of the archive, inflated as it is read. Its checksum is verified with the last byte. */
class Member {
  private readonly name: string;
  private readonly entry: yauzl.Entry;
  private readonly stream: Readable;
  private readonly chunks: AsyncIterator<Uint8Array>;
  private rest: Uint8Array = new Uint8Array(0);
  private checksum = 0;
  private position = 0;

  constructor(name: string, entry: yauzl.Entry, stream: Readable) {
    this.name = name;
    this.entry = entry;
    this.stream = stream;
    this.chunks = stream[Symbol.asyncIterator]();
  }

  async next(length: number): Promise<Uint8Array<ArrayBuffer>> {
    try {
      const bytes = new Uint8Array(length);
      for (let filled = 0; filled < length;) {
        if (this.rest.length === 0) this.rest = (await this.chunks.next()).value ?? fail('it ends too soon');
        const part = this.rest.subarray(0, length - filled);
        bytes.set(part, filled);
        filled += part.length;
        this.checksum = crc32(part, this.checksum);
        this.rest = this.rest.subarray(part.length);
      }
      this.position += length;
      if (this.position === this.entry.uncompressedSize && this.checksum !== this.entry.crc32)
        fail('its checksum is wrong');
      return bytes;
    } catch (error) {
      throw damaged(this.name, error);
    }
  }

  close(): void {
    this.stream.destroy();
  }
}

function fail(why: string): never {
  throw new Error(why);
}

async function readSpecs(path: string, zip: yauzl.ZipFile, entry: yauzl.Entry): Promise<RecordedSpecs> {
  if (entry.uncompressedSize > entry.compressedSize * MAX_COMPRESSION) fail('its specs claim more than the file holds');
  const member = new Member(path, entry, await zip.openReadStreamPromise(entry));
  try {
    return decodeSpecs(await member.next(entry.uncompressedSize));
  } catch (cause) {
    throw new UsageError(`The specs in ${path} cannot be read. ${messageOf(cause)}`, { cause });
  } finally {
    member.close();
  }
}

/** Opens what `numpy.savez` or `savez_compressed` wrote. Only the arrays that are asked for are looked at. */
export async function openNpz(path: string): Promise<ArrayFile> {
  const entries = new Map<string, yauzl.Entry>();
  let opened: yauzl.ZipFile | undefined;
  let specs: RecordedSpecs | undefined;
  try {
    opened = await yauzl.openPromise(path, { autoClose: false });
    for await (const entry of opened.eachEntry()) {
      if (entry.fileName.endsWith('.npy')) entries.set(entry.fileName.slice(0, -'.npy'.length), entry);
      if (entry.fileName === SPECS_MEMBER) specs = await readSpecs(path, opened, entry);
    }
  } catch (error) {
    opened?.close();
    throw damaged(path, error);
  }
  const zip = opened;

  async function array(key: string): Promise<StoredArray> {
    const entry = entries.get(key)!;
    const name = `${path}: "${key}"`;
    const open = async (): Promise<[Member, NpyHeader]> => {
      let member: Member | undefined;
      try {
        member = new Member(name, entry, await zip.openReadStreamPromise(entry));
        return [member, await readNpyHeader(name, member.next.bind(member))];
      } catch (error) {
        member?.close();
        throw damaged(name, error);
      }
    };
    const [first, { type, shape, isBigEndian, end }] = await open();
    first.close();
    const [Elements] = ELEMENT_TYPES[type];
    const size = Elements.BYTES_PER_ELEMENT;
    const claimed = end + sizeOf(shape) * size;
    if (claimed !== entry.uncompressedSize || claimed > entry.compressedSize * MAX_COMPRESSION) {
      throw new UsageError(
        `${name} is damaged: it claims to be ${type} ${formatShape(shape)}, which the file does not hold.`,
      );
    }
    const reader: StoredArray['reader'] = async () => {
      const [member] = await open();
      return {
        async read(rows) {
          const { buffer } = await member.next(rows * sizeOf(shape.slice(1)) * size);
          if (isBigEndian && size > 1) Buffer.from(buffer)[size === 2 ? 'swap16' : size === 4 ? 'swap32' : 'swap64']();
          return new Elements(buffer);
        },
        close: () => member.close(),
      };
    };
    return { name, shape, type, reader };
  }

  return { path, specs, keys: [...entries.keys()], array, close: () => zip.close() };
}
