import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ignoringFileErrors } from '@rl/tensor/internal/node';

/** Several times quicker than the option `recursive`, which asks for the status of every file. */
function namesIn(folder: string, extension: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.name.endsWith(extension)) return entry.name;
    return entry.isFile() ? [] : namesIn(join(folder, entry.name), extension).map((name) => `${entry.name}/${name}`);
  });
}

/**
 * A hash of the files in a folder and below it that have an extension.
 *
 * @param loadedAt - No file was loaded before this time, in milliseconds since 1970. If one has changed since, the
 *   code that runs may not be the code that is there, and there is no hash.
 */
export function hashCode(folder: string, extension: string, loadedAt: number): string | undefined {
  let digest: string | undefined;
  ignoringFileErrors(() => {
    const hash = createHash('sha256');
    for (const name of namesIn(folder, extension).sort()) {
      const code = readFileSync(join(folder, name), 'utf8');
      if (statSync(join(folder, name)).ctimeMs >= loadedAt) return;
      hash.update(`${name} ${code.length}\n`).update(code);
    }
    digest = hash.digest('hex');
  });
  return digest;
}

/** Text that changes with any change to this package's code. There is none in a bundle, whose files are unknown. */
export function ownCodeIdentity(): string | undefined {
  if (!/^file:.*\/(?:dist|src)\/native\/own-code\.[jt]s$/.test(import.meta.url)) return undefined;
  const folder = fileURLToPath(new URL('..', import.meta.url));
  const hash = hashCode(folder, extname(import.meta.url), performance.timeOrigin);
  return hash && `${hash} ${process.versions.v8}`;
}
