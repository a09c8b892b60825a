import fs from 'node:fs';
import { UsageError } from '@rl/tensor';
import { messageOf } from '@rl/tensor/internal';

/** One call of `readSync` or `writeSync` moves less than 2 GiB. */
const CHUNK_BYTES = 2 ** 30;

/** Runs something that writes to `path`, and explains a failure. */
export function writing<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === undefined) throw cause;
    const isFull = code === 'ENOSPC' || code === 'EDQUOT';
    const why = isFull ? 'the disk is full. The stored rows are whole; free some space and go on.' : messageOf(cause);
    throw Object.assign(new Error(`Cannot write ${path}: ${why}`, { cause }), { code });
  }
}

/** An open file that is read and written at given positions. */
export class DataFile {
  readonly path: string;
  readonly descriptor: number;

  /** @param mode - `create` empties a file that is already there. */
  constructor(path: string, mode: 'create' | 'open') {
    this.path = path;
    try {
      this.descriptor = writing(path, () => fs.openSync(path, mode === 'create' ? 'w+' : 'r+'));
    } catch (cause) {
      if (mode === 'open' && (cause as NodeJS.ErrnoException).code === 'ENOENT') throw this.damaged('it is missing');
      throw cause;
    }
  }

  get size(): number {
    return fs.fstatSync(this.descriptor).size;
  }

  damaged(why: string): UsageError {
    return new UsageError(`${this.path} is damaged or is not part of a replay buffer: ${why}.`);
  }

  /** Fills `length` bytes of `bytes`, from `start` on. */
  read(bytes: Uint8Array, position: number, start = 0, length = bytes.length): void {
    for (let done = 0; done < length;) {
      const count = fs.readSync(
        this.descriptor,
        bytes,
        start + done,
        Math.min(length - done, CHUNK_BYTES),
        position + done,
      );
      if (count === 0) throw this.damaged('it is too short');
      done += count;
    }
  }

  write(bytes: Uint8Array, position: number): void {
    writing(this.path, () => {
      for (let done = 0; done < bytes.length;) {
        done += fs.writeSync(this.descriptor, bytes, done, Math.min(bytes.length - done, CHUNK_BYTES), position + done);
      }
    });
  }

  resize(size: number): void {
    writing(this.path, () => fs.ftruncateSync(this.descriptor, size));
  }

  sync(): void {
    writing(this.path, () => fs.fsyncSync(this.descriptor));
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }
}
