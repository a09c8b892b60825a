import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { threadId } from 'node:worker_threads';
import { UsageError, type State } from '@rl/tensor';
import { checkFormatVersion, isRecord, messageOf } from '@rl/tensor/internal';
import { writing } from './data-file.js';

const FORMAT = 'rl.buffer';
const VERSION = 1;
const MANIFEST = 'manifest.json';
const LOCK = 'lock';
const MAX_JSON_BYTES = 2 ** 24;

/** The folders that this thread has open. */
const held = new Set<string>();

/** The folder of a buffer on disk, which one thread of one process holds at a time. */
export class Folder {
  readonly path: string;
  /** What `create` was given. */
  readonly manifest: State;
  private readonly realPath: string;

  private constructor(path: string, manifest: State) {
    this.path = path;
    this.manifest = manifest;
    this.realPath = fs.realpathSync.native(path);
    this.lock();
  }

  /** Makes the folder. One that holds anything is refused. */
  static create(given: string, manifest: State): Folder {
    const path = resolve(given);
    try {
      fs.mkdirSync(path, { recursive: true });
    } catch (cause) {
      throw new UsageError(`onDisk: cannot make the folder ${path}: ${messageOf(cause)}`, { cause });
    }
    const names = fs.readdirSync(path);
    if (names.length > 0) {
      const advice = names.includes(MANIFEST) ? 'Pass resume: true to go on with that buffer, or choose' : 'Choose';
      throw new UsageError(`onDisk: ${path} is not empty. ${advice} a new folder.`);
    }
    const folder = new Folder(path, manifest);
    try {
      folder.writeJson(MANIFEST, { format: FORMAT, version: VERSION, ...manifest });
    } catch (error) {
      folder.remove();
      throw error;
    }
    return folder;
  }

  static open(given: string): Folder {
    const path = resolve(given);
    const file = join(path, MANIFEST);
    const saved = readJson(file);
    if (!saved) throw new UsageError(`onDisk: there is no buffer to resume, since ${file} does not exist.`);
    const { format, version, ...manifest } = saved;
    if (format !== FORMAT) throw new UsageError(`${file} is not the manifest of a replay buffer.`);
    checkFormatVersion(file, version, VERSION);
    return new Folder(path, manifest);
  }

  get freeBytes(): number {
    const { bavail, bsize, blocks } = fs.statfsSync(this.path);
    // Some network and in-memory file systems report no size at all.
    return blocks === 0 ? Infinity : bavail * bsize;
  }

  file(name: string): string {
    return join(this.path, name);
  }

  /** Undefined if there is no such file. */
  readJson(name: string): State | undefined {
    return readJson(this.file(name));
  }

  /** The file appears whole or not at all. */
  writeJson(name: string, value: State): void {
    const path = this.file(name);
    writing(path, () => {
      fs.writeFileSync(`${path}.tmp`, `${JSON.stringify(value)}\n`);
      fs.renameSync(`${path}.tmp`, path);
    });
  }

  /** Waits until these files, the manifest and the folder's list of names are on the device. */
  sync(names: readonly string[]): void {
    // Windows cannot open a folder, and has no need to.
    const paths = [
      ...[MANIFEST, ...names].map((name) => this.file(name)),
      ...(process.platform === 'win32' ? [] : [this.path]),
    ];
    for (const path of paths) {
      const descriptor = fs.openSync(path, path === this.path ? 'r' : 'r+');
      try {
        writing(path, () => fs.fsyncSync(descriptor));
      } finally {
        fs.closeSync(descriptor);
      }
    }
  }

  close(): void {
    held.delete(this.realPath);
    fs.rmSync(this.file(LOCK), { force: true });
  }

  /** Undoes `create`, which leaves the folder empty. */
  remove(): void {
    for (const name of fs.readdirSync(this.path)) fs.rmSync(this.file(name));
    this.close();
  }

  private lock(): void {
    const path = this.file(LOCK);
    if (fs.existsSync(path)) {
      const [pid, thread] = fs.readFileSync(path, 'utf8').split(' ').map(Number);
      // A restarted container can have the same process number as the one that was killed.
      const isOurs = pid === process.pid && thread === threadId;
      if (isOurs ? held.has(this.realPath) : isRunning(pid)) {
        throw new UsageError(
          `onDisk: process ${pid} has ${this.path} open. Close that buffer, or if there is none, delete ${path}.`,
        );
      }
      fs.rmSync(path, { force: true });
    }
    writing(path, () => fs.writeFileSync(path, `${process.pid} ${threadId}`, { flag: 'wx' }));
    held.add(this.realPath);
  }
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function readJson(path: string): State | undefined {
  if (!fs.existsSync(path)) return undefined;
  try {
    const value: unknown = fs.statSync(path).size > MAX_JSON_BYTES ? null : JSON.parse(fs.readFileSync(path, 'utf8'));
    if (isRecord(value)) return value as State;
    throw new Error('it is not a small record');
  } catch (cause) {
    throw new UsageError(`${path} is damaged or is not part of a replay buffer: ${messageOf(cause)}.`, { cause });
  }
}
