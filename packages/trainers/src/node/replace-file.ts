import fs from 'node:fs';
import { dirname } from 'node:path';

/** What the name of a file ends in while it is being written. */
export const DRAFT = '.tmp';

function synced(path: string, flags: string, use: (file: number) => void): void {
  const file = fs.openSync(path, flags);
  try {
    use(file);
    fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}

/** Replaces a file whole or not at all, also if the power fails. The caller must be its only writer. */
export function replaceFile(path: string, fill: (write: (bytes: Uint8Array) => void) => void): void {
  try {
    synced(path + DRAFT, 'w', (file) => fill((bytes) => fs.writeFileSync(file, bytes)));
    fs.renameSync(path + DRAFT, path);
  } finally {
    fs.rmSync(path + DRAFT, { force: true });
  }
  // The new name must be on the device before an older file is deleted. Windows cannot open a folder.
  if (process.platform !== 'win32') synced(dirname(path), 'r', () => {});
}
