import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf } from '@rl/tensor/internal';
import { ignoringFileErrors, withFiles } from '@rl/tensor/internal/node';
import { Unavailable } from '../target.js';
import type { Builder } from './builder.js';

const EXTENSION = process.platform === 'win32' ? 'dll' : process.platform === 'darwin' ? 'dylib' : 'so';

const KEPT_MS = 30 * 24 * 3600 * 1000;
/** The folder may be the user's choice, so nothing goes but a library, a note or a draft, by the names that they get here. */
const OWN_FILE = /^(?:([0-9a-f]{64})|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.(?:so|dylib|dll|cubin|units|note)$/;
const swept = new Set<string>();

const sha256 = (data: string | Uint8Array): string => createHash('sha256').update(data).digest('hex');

function defaultDirectory(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'rl', 'cache');
  return join(XDG_CACHE_HOME || join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache'), 'rl');
}

/** The folder of compiled libraries. They get run, so nobody but this user may be able to write there. */
export function openCache(): string {
  const directory = resolve(process.env.RL_CACHE_DIR || defaultDirectory());
  try {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    const { uid, mode } = statSync(directory);
    if (process.getuid && (uid !== process.getuid() || (mode & 0o022) !== 0)) throw new Error('others can write to it');
    const trial = join(directory, `${randomUUID()}.tmp`);
    writeFileSync(trial, '');
    rmSync(trial);
  } catch (error) {
    throw new Unavailable(
      `the cache ${directory} cannot be used (${messageOf(error)}); set RL_CACHE_DIR to a private folder`,
    );
  }
  return directory;
}

/** Deletes what has not been used for a month, and the drafts that killed processes left that long ago. */
function sweep(directory: string): void {
  swept.add(directory);
  for (const name of readdirSync(directory)) {
    const [own, stem] = OWN_FILE.exec(name) ?? [];
    try {
      if (!own || Date.now() - statSync(join(directory, name)).mtimeMs < KEPT_MS) continue;
      rmSync(join(directory, name), { recursive: name.endsWith('.units') });
      if (stem) rmSync(join(directory, `${stem}.sha256`));
    } catch {
      // Another process was faster, or has the library open on Windows.
    }
  }
}

const checksumPath = (path: string): string => path.replace(/\w+$/, 'sha256');

/** A file's content, if it is there and whole. Its time of change becomes that of this use, to within a day. */
function claim(path: string): Buffer | undefined {
  try {
    const now = new Date();
    if (now.getTime() - statSync(path).mtimeMs > KEPT_MS / 30) utimesSync(path, now, now);
    const content = readFileSync(path);
    return readFileSync(checksumPath(path), 'utf8') === sha256(content) ? content : undefined;
  } catch {
    return undefined;
  }
}

/** The path of a library that was built before, if it is still whole. */
export function findLibrary(directory: string, name: string): string | undefined {
  const path = join(directory, name);
  return claim(path) && path;
}

/** The text that {@link writeNote} has kept under a SHA-256 hash, if it is still whole. */
export function readNote(directory: string, hash: string): string | undefined {
  return claim(join(directory, `${hash}.note`))?.toString();
}

/** Keeps some text if it can. Whoever finds it missing or half-written only does the work again. */
export function writeNote(directory: string, hash: string, text: string): void {
  const path = join(directory, `${hash}.note`);
  ignoringFileErrors(() => {
    if (!swept.has(directory)) sweep(directory);
    writeFileSync(path, text);
    writeFileSync(checksumPath(path), sha256(text));
  });
}

/** The path of the library for this source. One that is missing, or that differs from its checksum, is built. */
export function cachedLibrary(directory: string, builder: Builder, source: string, extension = EXTENSION): string {
  const library = join(directory, `${sha256(`${builder.identity}\n${source}`)}.${extension}`);
  if (claim(library)) return library;
  const draft = join(directory, `${randomUUID()}.${extension}`);
  const digest = withFiles(`write to the cache ${directory}`, () => {
    try {
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      if (!swept.has(directory)) sweep(directory);
      builder.build(source, draft);
      return sha256(readFileSync(draft));
    } catch (error) {
      ignoringFileErrors(() => rmSync(draft, { force: true }));
      throw error;
    }
  });
  try {
    renameSync(draft, library);
  } catch {
    // Windows cannot replace a library that another process has loaded. The draft serves as well, until it is swept.
    return draft;
  }
  // Whoever finds it missing or half-written only builds the library again.
  ignoringFileErrors(() => writeFileSync(checksumPath(library), digest));
  return library;
}
