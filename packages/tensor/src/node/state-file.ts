import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, fsyncSync, openSync, readSync, renameSync, rmSync, writeSync } from 'node:fs';
import { messageOf, UsageError } from '../errors.js';
import { stateFromSource, statePieces } from '../state/codec.js';
import type { State } from '../state/state.js';

/** One call of `readSync` or `writeSync` moves less than 2 GiB. */
const CHUNK_BYTES = 2 ** 30;

/** Writes a snapshot in the format of `encodeState`. The file is replaced whole or not at all. */
export function writeStateFile(path: string, state: State): void {
  const pieces = statePieces(state);
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    const file = openSync(draft, 'wx');
    try {
      for (const piece of pieces) {
        for (let at = 0; at < piece.length;) at += writeSync(file, piece, at, Math.min(piece.length - at, CHUNK_BYTES));
      }
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Reads what {@link writeStateFile} wrote. A file that is missing, truncated or foreign is refused by name. */
export function readStateFile(path: string): State {
  let file: number;
  try {
    file = openSync(path, 'r');
  } catch (error) {
    throw new UsageError(`Cannot open ${path}: ${messageOf(error)}`, { cause: error });
  }
  const read = (into: Uint8Array, position: number): void => {
    for (let at = 0; at < into.length;) {
      const count = readSync(file, into, at, Math.min(into.length - at, CHUNK_BYTES), position + at);
      if (count === 0) throw new UsageError(`${path} was shortened while it was being read.`);
      at += count;
    }
  };
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) throw new UsageError(`${path} is not a file.`);
    return stateFromSource({ size: stats.size, read }, path);
  } finally {
    closeSync(file);
  }
}
