/* A game's code in a link: compressed, and in the fragment, which a browser sends to no server. */
import { SOURCE_LIMIT } from '../sandbox/limits.js';

/** The most characters of packed code. Browsers take longer addresses, but many chat and mail programs cut them. */
export const LINK_LIMIT = 16_000;
/** A character of the source takes at most three bytes. */
const MOST_BYTES = 3 * SOURCE_LIMIT;

const TOO_LONG = "The link's code is longer than the playground takes. Ask for the game as a file.";
const DAMAGED = "The link's code is cut short or damaged. Ask for the link again.";

/** The source as base64url of its gzip, whose checksum tells a damaged link. It throws past the limits. */
export async function packCode(source: string): Promise<string> {
  const stream = new Blob([source]).stream().pipeThrough(new CompressionStream('gzip'));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const packed = base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  if (packed.length > LINK_LIMIT || source.length > SOURCE_LIMIT) {
    throw new Error('This game is too long for a link. Download it, and share the file.');
  }
  return packed;
}

/** The text, or `undefined` as soon as it proves too long: a short link can unpack to a thousand times its size. */
async function unzip(packed: string): Promise<string | undefined> {
  const bytes = Uint8Array.from(atob(packed.replaceAll('-', '+').replaceAll('_', '/')), (char) => char.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
    size += read.value.length;
    if (size > MOST_BYTES) return void (await reader.cancel());
  }
  return new Blob(chunks).text();
}

/** The inverse of {@link packCode}. It throws a sentence for the user. */
export async function unpackCode(packed: string): Promise<string> {
  if (packed.length > LINK_LIMIT) throw new Error(TOO_LONG);
  const source = await unzip(packed).catch((cause: unknown) => Promise.reject(new Error(DAMAGED, { cause })));
  if (source === undefined || source.length > SOURCE_LIMIT) throw new Error(TOO_LONG);
  // The editor knows one line ending, and errors are placed by comparing its text with the source that ran.
  return source.replace(/\r\n?/g, '\n');
}
